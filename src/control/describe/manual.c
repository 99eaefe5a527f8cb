#include "control/describe/describe.h"

#include "control/commands/table.h"
#include "control/settings/option_table.h"

/* So that it stays text, and can be pasted into a shell. */
static void write_text(FILE *page, const char *text)
{
    if (*text == '.')
        fputs("\\&", page);
    for (; *text; text++) {
        if (*text == '\'')
            fputs("\\(aq", page);
        else if (*text == '\\')
            fputs("\\e", page);
        else
            fprintf(page, "%s%c", *text == '-' ? "\\" : "", *text);
    }
}

static void write_in(FILE *page, char font, const char *before, const char *text)
{
    fprintf(page, "\\f%c", font);
    write_text(page, before);
    write_text(page, text);
    fputs("\\fR", page);
}

static void write_line(FILE *page, const char *text)
{
    write_text(page, text);
    fputc('\n', page);
}

bool manual_write_options(FILE *page)
{
    for (const struct option_row *row = option_table; row->name; row++) {
        if (!row->help)
            continue;
        fputs(".TP\n", page);
        if (row->letter)
            fprintf(page, "\\fB\\-%c\\fR, ", row->letter);
        write_in(page, 'B', "--", row->name);
        if (row->value)
            write_in(page, 'I', " ", row->value);
        fputc('\n', page);
        write_line(page, row->help);
    }
    return true;
}

bool manual_write_preset_only(FILE *page)
{
    const char *separator = "";
    for (const struct option_row *row = option_table; row->name; row++) {
        if (row->scope == SCOPE_PRESET) {
            fputs(separator, page);
            write_in(page, 'B', "", row->name);
            separator = ",\n";
        }
    }
    fputs(".\n", page);
    return true;
}

static void write_filter(FILE *page, const struct filter_type *type)
{
    fprintf(page, ".TP 11\n.B %s\n", type->name);
    write_line(page, type->help);
    for (int i = 0; i < filter_parameter_count(type); i++) {
        const struct filter_parameter *parameter = &type->parameters[i];
        fprintf(page, ".RS 11\n.TP 10\n.I %s\n", parameter->name);
        write_line(page, parameter->help);
        fputc('(', page);
        write_text(page, parameter_range(parameter).text);
        if (parameter_has_default(parameter))
            fprintf(page, "; default %s", parameter_format_default(parameter).text);
        fputs(")\n.RE\n", page);
    }
}

bool manual_write_filters(FILE *page)
{
    for (const struct filter_type *const *type = filter_types; *type; type++)
        write_filter(page, *type);
    return true;
}

static void write_entry(FILE *page, const char *name, const char *arguments, const char *help)
{
    fputs(".TP 11\n", page);
    write_in(page, 'B', "", name);
    if (*arguments)
        write_in(page, 'I', " ", arguments);
    fputc('\n', page);
    write_line(page, help);
}

bool manual_write_commands(FILE *page)
{
    for (const struct command *row = command_table; row->run; row++)
        if (row->name)
            write_entry(page, row->name, row->arguments, row->help);
    return true;
}

bool manual_write_keys(FILE *page)
{
    for (const struct command *row = command_table; row->run; row++)
        if (row->label)
            write_entry(page, row->label, "", command_key_help(row));
    write_entry(page, PRESET_KEYS_LABEL, "", PRESET_KEYS_HELP);
    return true;
}

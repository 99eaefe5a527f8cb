#include "describe/describe.h"

#include "app/keys.h"
#include "app/settings/option_table.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { KEY_LABEL_END = 13 }; /* the column at which keys_print() starts the help */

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
        if (parameter_has_preset(parameter))
            fprintf(page, "; default %s", parameter_format(parameter, parameter->preset).text);
        fputs(")\n.RE\n", page);
    }
}

bool manual_write_filters(FILE *page)
{
    for (const struct filter_type *const *type = filter_types; *type; type++)
        write_filter(page, *type);
    return true;
}

bool manual_write_keys(FILE *page)
{
    char *listing;
    size_t bytes;
    FILE *stream = open_memstream(&listing, &bytes);
    if (!stream)
        return false;
    keys_print(stream);
    bool whole = fclose(stream) == 0;
    for (char *rest = listing, *line; whole && (line = strsep(&rest, "\n"));) {
        if (strlen(line) <= KEY_LABEL_END)
            continue;
        char label[KEY_LABEL_END + 1] = "";
        memcpy(label, line, KEY_LABEL_END);
        fputs(".TP 11\n", page);
        write_in(page, 'B', "", text_trim(label));
        fputc('\n', page);
        write_line(page, line + KEY_LABEL_END);
    }
    free(listing);
    return whole;
}

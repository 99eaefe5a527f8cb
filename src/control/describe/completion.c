#include "control/describe/describe.h"

#include "base/numbers.h"
#include "control/commands/table.h"
#include "control/settings/option_table.h"

static void write_options(FILE *script)
{
    fputs("    local options='", script);
    for (const struct option_row *row = option_table; row->name; row++) {
        struct option_name opposite = option_opposite(row);
        if (row->help)
            fprintf(script, " --%s%s%s", row->name, *opposite.text ? " --" : "", opposite.text);
    }
    fputs("'\n    local -A long_names=(", script);
    for (const struct option_row *row = option_table; row->name; row++)
        if (row->letter)
            fprintf(script, " [-%c]=--%s", row->letter, row->name);
    fputs(" )\n    local -A takes_path=(", script);
    for (const struct option_row *row = option_table; row->name; row++)
        if (row->is_path)
            fprintf(script, " [--%s]=1", row->name);
    fputs(" )\n    local -A values=(\n", script);
    for (const struct option_row *row = option_table; row->name; row++)
        if (row->value && row->help && row->task != TASK_SEND)
            fprintf(script, "        [--%s]='%s'\n", row->name, row->usual ? row->usual : "");
    fputs("        [--send]='", script);
    for (const struct command *row = command_table; row->run; row++)
        if (row->name)
            fprintf(script, " %s", row->name);
    fputs("'\n    )\n    local -A forms=(\n", script);
    for (const struct command *row = command_table; row->run; row++)
        if (row->name)
            fprintf(script, "        [%s]='%s'\n", row->name, row->arguments);
    fputs("    )\n", script);
}

static bool has_choices(const struct filter_parameter *parameter)
{
    return parameter->kind == PARAMETER_CHOICE || parameter->kind == PARAMETER_SWITCH ||
           parameter->kind == PARAMETER_COLOUR;
}

static void write_choices(FILE *script, const struct filter_parameter *parameter)
{
    for (int i = 0; has_choices(parameter) && i < COUNT_OF(parameter->words); i++)
        if (parameter->words[i])
            fprintf(script, " %s", parameter->words[i]);
    if (parameter->kind == PARAMETER_SWITCH)
        fputs(" on off", script);
    if (parameter->kind == PARAMETER_COLOUR)
        fputs(" black white green blue", script);
}

/* What may follow a filter's name, and what may follow the name of its parameter. */
static void write_filter(FILE *script, const struct filter_type *type)
{
    fprintf(script, "        [%s]='", type->name);
    write_choices(script, &type->parameters[0]);
    for (int i = 0; i < filter_parameter_count(type); i++)
        fprintf(script, " %s=", type->parameters[i].name);
    fputs("'\n", script);
    for (int i = 0; i < filter_parameter_count(type); i++) {
        if (has_choices(&type->parameters[i])) {
            fprintf(script, "        [%s:%s]='", type->name, type->parameters[i].name);
            write_choices(script, &type->parameters[i]);
            fputs("'\n", script);
        }
    }
}

bool completion_write_tables(FILE *script)
{
    write_options(script);
    fputs("    local filters='none", script);
    for (const struct filter_type *const *type = filter_types; *type; type++)
        fprintf(script, " %s", (*type)->name);
    fputs("'\n    local -A parameters=(\n", script);
    for (const struct filter_type *const *type = filter_types; *type; type++)
        write_filter(script, *type);
    fputs("    )\n", script);
    return true;
}

#include "control/cli/help.h"

#include "control/commands/table.h"

#include <string.h>

void help_print(void)
{
    puts("Usage: camfilter [-i SOURCE] [-f CHAIN] [-o OUTPUT]... [OPTIONS]\n\n"
         "Filters a camera in real time with OpenCL, and shows the result in a window.\n\n"
         "Options:");
    options_print(stdout);
    puts("\nOptions and presets can be kept in ~/.config/camfilter/config.ini. The command line "
         "wins,\n"
         "and a flag's opposite, such as --no-fullscreen or --overlay, undoes it.\n\n"
         "Commands for --send, which also takes the name of any key:");
    for (const struct command *row = command_table; row->run; row++)
        if (row->name)
            printf("  %s %-*s %s\n", row->name, 31 - (int)strlen(row->name), row->arguments,
                   row->help);
    puts("\nKeys in the window:");
    for (const struct command *row = command_table; row->run; row++)
        if (row->label)
            printf("  %-11s%s\n", row->label, command_key_help(row));
    printf("  %-11s%s\n", PRESET_KEYS_LABEL, PRESET_KEYS_HELP);
    puts("\nExit status: 0 done, 1 failure, 2 wrong usage.");
}

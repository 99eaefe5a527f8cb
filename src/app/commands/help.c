#include "app/commands/help.h"

#include "app/keys.h"
#include "app/settings/options.h"

void help_print(void)
{
    puts("Usage: camfilter [-i SOURCE] [-f CHAIN] [-o OUTPUT]... [OPTIONS]\n\n"
         "Filters a camera in real time with OpenCL, and shows the result in a window.\n\n"
         "Options:");
    options_print(stdout);
    puts("\nOptions and presets can be kept in ~/.config/camfilter/config.ini. The command line "
         "wins,\n"
         "and a flag's opposite, such as --no-fullscreen or --overlay, undoes it.\n\nKeys in the "
         "window:");
    keys_print(stdout);
    puts("\nExit status: 0 done, 1 failure, 2 wrong usage.");
}

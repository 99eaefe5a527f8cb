/* What the tables of options, keys and filters contribute to the manual page and to the shell's
 * completion. The build runs this program; it is not installed. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* In man(7)'s markup. False for lack of memory. */
bool manual_write_options(FILE *page);
bool manual_write_filters(FILE *page);
bool manual_write_commands(FILE *page);
bool manual_write_keys(FILE *page);
bool manual_write_preset_only(FILE *page);

/* Variables for bash. */
bool completion_write_tables(FILE *script);

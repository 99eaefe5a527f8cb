/* One line of the configuration file, in the ways that people write it. */
#pragma once

#include "app/settings/config.h"

/* The preset's name in what stands between a heading's brackets, which it edits. NULL if the
 * heading is that of the general part. */
const char *config_line_heading(char *heading);

/* Fills in all but the line. `value` is NULL for a name that stands alone. */
bool config_line_read(struct config_setting *setting, const char *name, const char *value,
                      struct error *error);

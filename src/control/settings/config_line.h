/* One line of the configuration file, in the ways that people write it. */
#pragma once

#include "control/settings/config.h"

/* Whether the text is empty or only a comment. */
bool config_line_is_blank(const char *text);

/* These two take a line without spaces at its ends, and edit it. */

/* For a line that starts with '['. The preset's name lies in the line, and is NULL if the heading
 * is that of the general part. */
bool config_line_heading(const char **name, char *line, struct error *error);
/* Fills in all but the number of the line. */
bool config_line_setting(struct config_setting *setting, char *line, struct error *error);

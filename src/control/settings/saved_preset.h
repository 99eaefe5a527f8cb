/* Writing a preset for the command `save`. Each has a file of its own, so that config.ini is never
 * rewritten. */
#pragma once

#include "control/settings/config.h"

/* `controls` ends with NULL, and may be NULL. Sets the path of the file. */
bool saved_preset_write(const struct config *config, const char *name, const struct chain *chain,
                        const char *const *controls, const struct log *log, struct path *path,
                        struct error *error);

/* Deletes it if `new_name` is NULL. It never replaces another preset. */
bool saved_preset_rename(const struct config *config, const struct config_section *preset,
                         const char *new_name, struct error *error);

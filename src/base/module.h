/* Parts of the program that need large libraries, and are loaded when they are first used.
 * The module NAME is the file camfilter-NAME.so beside the program. */
#pragma once

#include "base/error.h"

/* Marks a module's one public symbol: a table of functions, called camfilter_NAME. */
#define MODULE_TABLE __attribute__((visibility("default")))

/* Gives the module's table, which is valid until the process ends. `purpose` is what needs it, in
 * the plural, as in "cameras". Any thread. */
const void *module_load(const char *name, const char *purpose, struct error *error);

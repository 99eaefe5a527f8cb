/* The names of files. */
#pragma once

#include "base/error.h"

#include <limits.h>

struct path {
    char text[PATH_MAX];
};

bool path_print(struct path *path, struct error *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool path_join(struct path *path, const char *folder, const char *name, struct error *error);

/* These two return pointers into `path`. The extension starts at its dot, and is empty if there is
 * none. */
const char *path_name(const char *path);
const char *path_extension(const char *path);
/* Gives the part of the path before the name, or "." if there is none. */
struct path path_folder(const char *path);

/* `extensions` is like ".jpg .jpeg". Letter case does not matter. */
bool path_has_extension(const char *path, const char *extensions);

bool path_is_url(const char *path);
bool path_is_file(const char *path); /* a regular one */
bool path_is_folder(const char *path);
/* Creates the folder and any of its parents that are missing. */
bool path_make_folder(const char *path, struct error *error);

/* Like strcmp(), but as people count, so that 2 comes before 10, and whatever the letter case. */
int path_compare_naturally(const char *a, const char *b);

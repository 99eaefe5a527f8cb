/* A growing list of copies of paths. */
#pragma once

#include "base/error.h"

/* Starts as zeros. */
struct path_list {
    char **paths;
    int count, capacity;
};

bool path_list_add(struct path_list *list, const char *path, struct error *error);
void path_list_free(struct path_list *list);

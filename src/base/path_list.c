#include "base/path_list.h"

#include <stdlib.h>
#include <string.h>

bool path_list_add(struct path_list *list, const char *path, struct error *error)
{
    if (list->count == list->capacity) {
        int capacity = 2 * list->capacity + 1;
        char **paths = realloc(list->paths, (size_t)capacity * sizeof *paths);
        if (!paths)
            return error_memory(error);
        list->paths = paths;
        list->capacity = capacity;
    }
    char *copy = list->paths[list->count] = error_allocate(strlen(path) + 1, error);
    if (copy)
        memcpy(list->paths[list->count++], path, strlen(path) + 1);
    return copy != NULL;
}

void path_list_free(struct path_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
    *list = (struct path_list){0};
}

/* These replace the C library's functions, for every library in the process.
 *
 * Drivers set variables while they load, as PoCL does HWLOC_PLUGINS_PATH, and other threads are
 * opening the source and the window by then. Adding a variable the usual way frees the list that
 * their getenv() may be reading. Here nothing that has been in the environment is ever freed. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FOR_ALL_LIBRARIES __attribute__((visibility("default")))

struct list {
    struct list *older;
    char *entries[];
};

FOR_ALL_LIBRARIES int putenv(char *string)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct list *newest;
    size_t name_length = strcspn(string, "="), count = 0, place = 0;
    if (!string[name_length])
        return unsetenv(string);
    pthread_mutex_lock(&lock);
    while (environ && environ[count])
        count++;
    while (place < count && strncmp(environ[place], string, name_length + 1) != 0)
        place++;
    struct list *list = calloc(1, sizeof *list + (count + 2) * sizeof(char *));
    if (list) {
        list->older = newest;
        newest = list;
        for (size_t i = 0; i < count; i++)
            list->entries[i] = environ[i];
        list->entries[place] = string;
        __atomic_store_n(&environ, &list->entries[0], __ATOMIC_RELEASE);
    }
    pthread_mutex_unlock(&lock);
    return list ? 0 : -1;
}

FOR_ALL_LIBRARIES int setenv(const char *name, const char *value, int replace)
{
    if (!*name || strchr(name, '=')) {
        errno = EINVAL;
        return -1;
    }
    const char *present = getenv(name);
    if (present && (!replace || strcmp(present, value) == 0))
        return 0;
    char *string;
    if (asprintf(&string, "%s=%s", name, value) < 0)
        return -1;
    int result = putenv(string);
    if (result != 0)
        free(string);
    return result;
}

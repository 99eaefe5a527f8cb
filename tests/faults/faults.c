#include "faults/faults.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 32, MAX_PLACES = 4096 };

static int log_descriptor = -1;
static char doomed[128];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct place {
    uint32_t stack;
    int calls;
} places[MAX_PLACES];

/* Child processes are left alone. */
__attribute__((constructor)) static void read_environment(void)
{
    const char *log = getenv("FAULTS_LOG"), *fail = getenv("FAULTS_FAIL");
    if (log)
        log_descriptor = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
    snprintf(doomed, sizeof doomed, "%s", fail ? fail : "");
    unsetenv("FAULTS_LOG");
}

/* The leak checker would take all that an unloaded driver has kept for lost. */
int dlclose(void *handle)
{
    (void)handle;
    return 0;
}

/* Of the places within each file, since files are loaded at random addresses. */
static uint32_t hash_stack(void)
{
    void *returns[MAX_DEPTH];
    uint32_t hash = 0;
    for (int i = backtrace(returns, MAX_DEPTH); i-- > 0;) {
        Dl_info file = {0};
        dladdr(returns[i], &file);
        hash = hash * 1000003 + (uint32_t)((uintptr_t)returns[i] - (uintptr_t)file.dli_fbase);
    }
    return hash;
}

static int count_call(uint32_t stack)
{
    pthread_mutex_lock(&lock);
    struct place *place = places;
    while (place->calls > 0 && place->stack != stack && place < places + MAX_PLACES - 1)
        place++;
    place->stack = stack;
    int calls = ++place->calls;
    pthread_mutex_unlock(&lock);
    return calls;
}

bool faults_strike(const char *function)
{
    if (log_descriptor < 0 || (*doomed && strncmp(doomed, function, strlen(function)) != 0))
        return false;
    uint32_t stack = hash_stack();
    char name[sizeof doomed];
    snprintf(name, sizeof name, "%s-%08x %d", function, stack, count_call(stack));
    bool due = strcmp(name, doomed) == 0;
    if (due || !*doomed)
        dprintf(log_descriptor, "%s\n", name);
    if (due)
        errno = ENOMEM;
    return due;
}

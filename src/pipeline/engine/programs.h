/* The programs that have been built on one device, found by their source. Any thread. */
#pragma once

#include "filter/filter.h"

#include <pthread.h>

enum { PROGRAMS_CAPACITY = 64 };

/* Starts as zeros but for the lock. */
struct programs {
    pthread_mutex_t lock;

    /* Guarded by `lock`. */
    struct kept_program {
        char *source;
        cl_program program;
        long last_use;
    } kept[PROGRAMS_CAPACITY];
    long uses;
};

/* Tells in `known` whether the filter's source is kept, and gives it its kernels if that has a
 * program. */
bool programs_attach(struct programs *programs, struct filter *filter, bool *known,
                     struct error *error);

/* Takes over the filter's source, and the program. That is NULL for a source that does not build.
 * The one that has been unused for longest makes room. */
void programs_keep(struct programs *programs, struct filter *filter, cl_program program);

void programs_clear(struct programs *programs);

#include "pipeline/engine/programs.h"

#include <stdlib.h>
#include <string.h>

/* The place of `source`, or else the one that has been unused for longest. Under the lock. */
static struct kept_program *place_for(struct programs *programs, const char *source, bool *found)
{
    struct kept_program *place = programs->kept;
    *found = false;
    for (int i = 0; i < PROGRAMS_CAPACITY && !*found; i++) {
        struct kept_program *kept = &programs->kept[i];
        *found = kept->source && strcmp(kept->source, source) == 0;
        if (*found || kept->last_use < place->last_use)
            place = kept;
    }
    if (*found)
        place->last_use = ++programs->uses;
    return place;
}

static void forget(struct kept_program *kept)
{
    if (kept->program)
        clReleaseProgram(kept->program);
    free(kept->source);
    *kept = (struct kept_program){0};
}

bool programs_attach(struct programs *programs, struct filter *filter, bool *known,
                     struct error *error)
{
    pthread_mutex_lock(&programs->lock);
    const struct kept_program *kept = place_for(programs, filter->source, known);
    bool failed = *known && kept->program && !filter_attach(filter, kept->program, error);
    pthread_mutex_unlock(&programs->lock);
    return !failed;
}

void programs_keep(struct programs *programs, struct filter *filter, cl_program program)
{
    pthread_mutex_lock(&programs->lock);
    bool found;
    struct kept_program *place = place_for(programs, filter->source, &found);
    struct kept_program oldest = *place;
    *place = (struct kept_program){filter->source, program, ++programs->uses};
    filter->source = NULL;
    pthread_mutex_unlock(&programs->lock);
    forget(&oldest);
}

void programs_clear(struct programs *programs)
{
    for (int i = 0; i < PROGRAMS_CAPACITY; i++)
        forget(&programs->kept[i]);
}

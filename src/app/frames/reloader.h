/* Watches the files of a chain's own kernels, on a thread that starts with the first of them. A
 * saved file that builds becomes its kernel's newest version, for chain_update() to find. It looks
 * at each path in turn, which unlike a watch follows renames, links and network folders. */
#pragma once

#include "app/frames/engines.h"
#include "base/slot.h"

struct reloader_params {
    struct engines *engines;
    /* Says that there is a new version, or why not. Called on the reloader's thread. */
    void (*tell)(void *context, bool failed, const char *text);
    void *context;
};

struct reloader {
    struct reloader_params params;
    struct thread thread;
    struct slot bell; /* holds no frames; closing it ends the thread */

    pthread_mutex_t lock; /* guards these */
    struct chain chain;
    struct error problems[CHAIN_CAPACITY]; /* of each filter's file; empty for none */
};

void reloader_init(struct reloader *reloader, const struct reloader_params *params);
/* False if a build still runs at `deadline`. Accepts a zeroed one. */
bool reloader_stop(struct reloader *reloader, double deadline);

/* Watches this chain from now on. A zeroed reloader ignores it. */
bool reloader_follow(struct reloader *reloader, const struct chain *chain, struct error *error);

/* Why a file of the chain is not what runs; empty if all are. */
struct error reloader_problem(struct reloader *reloader);

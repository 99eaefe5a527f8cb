/* Watches the files that are values in the chain, on a thread that starts with the first of them.
 * It looks at each path in turn, which unlike a watch follows renames, links and network folders.
 * The main thread makes all calls. */
#pragma once

#include "base/slot.h"
#include "pipeline/engine/engines.h"

struct file_watcher {
    struct engines *engines;
    struct outcome *outcome;
    struct thread thread;
    struct slot bell; /* it holds nothing, and closing it ends the thread */
    pthread_mutex_t lock;

    /* Guarded by `lock`. */
    struct chain chain;
    struct resource *renewed; /* a saved file that has been built, until it is taken */
    struct resource *broken;  /* a file in use whose newest version fails, */
    struct error problem;     /* and why */
};

void file_watcher_init(struct file_watcher *watcher, struct engines *engines,
                       struct outcome *outcome);
/* False if a build still runs at `deadline`. */
bool file_watcher_stop(struct file_watcher *watcher, double deadline);

/* Watches this chain from now on. */
bool file_watcher_follow(struct file_watcher *watcher, const struct chain *chain,
                         struct error *error);

/* A new version of one of the chain's files, for the caller to release; or NULL. */
struct resource *file_watcher_take(struct file_watcher *watcher);

/* Why a file of the chain is not what runs. The text is empty if all are. */
struct error file_watcher_problem(struct file_watcher *watcher);

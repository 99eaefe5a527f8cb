/* What the main thread sleeps on: calls from other threads, quit signals and descriptors. */
#pragma once

#include "base/error.h"
#include "base/hangup.h"

#include <poll.h>
#include <stdatomic.h>

enum { WAITER_DESCRIPTORS = 40 };

struct waiter {
    int calls, signals;
    atomic_bool signalled;
    struct hangup hangup;
    struct pollfd watched[WAITER_DESCRIPTORS]; /* during the next wait */
    nfds_t watched_count;
};

/* Takes over SIGINT, SIGTERM, SIGHUP, SIGPIPE and SIGXFSZ. Open it before any thread starts, since
 * threads, the drivers' too, inherit the signal mask. */
bool waiter_open(struct waiter *waiter, struct error *error);
void waiter_close(struct waiter *waiter);

/* Sleeps until a line can be written to `descriptor`. Returns false if it cannot and a signal has
 * asked to quit. Any thread. */
bool waiter_await_room(struct waiter *waiter, int descriptor);

/* Ends the current or next wait. Any thread. */
void waiter_wake(struct waiter *waiter);

/* Has the next wait also end when `descriptor` can be read. For the thread that waits. */
void waiter_watch(struct waiter *waiter, int descriptor);

/* Sleeps until woken, or until `deadline` on the monotonic clock. True if a signal asked to quit,
 * or the terminal has hung up. */
bool waiter_wait(struct waiter *waiter, double deadline);

/* Tells whether someone has sent SIGHUP since the last call. For the thread that waits. */
bool waiter_take_reread(struct waiter *waiter);

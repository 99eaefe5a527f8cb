/* What the main thread sleeps on: calls from other threads, quit signals and one descriptor. */
#pragma once

#include "base/error.h"

#include <stdatomic.h>

struct waiter {
    int calls, signals;
    atomic_bool signalled;
};

/* Takes over SIGINT, SIGTERM, SIGPIPE and SIGXFSZ. Open it before any thread starts, since
 * threads, the drivers' too, inherit the signal mask. */
bool waiter_open(struct waiter *waiter, struct error *error);
void waiter_close(struct waiter *waiter);

/* Sleeps until a line can be written to `descriptor`. False if it cannot and a signal has asked to
 * quit. Any thread. */
bool waiter_await_room(struct waiter *waiter, int descriptor);

/* Ends the current or next wait. Any thread. */
void waiter_wake(struct waiter *waiter);

/* Sleeps until woken, until `descriptor` (-1 for none) can be read, or until `deadline` on the
 * monotonic clock. True if a signal asked to quit. */
bool waiter_wait(struct waiter *waiter, int descriptor, double deadline);

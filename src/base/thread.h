/* Named threads that can be given up on, since drivers and pipes may block for ever. */
#pragma once

#include "base/error.h"

#include <pthread.h>

struct thread {
    pthread_t handle;
    bool running;
};

bool thread_start(struct thread *thread, const char *name, void *(*body)(void *), void *argument,
                  struct error *error);

/* Returns false if the thread still runs at `deadline` on the monotonic clock. Whatever it uses
 * must then stay until the process ends. Accepts a thread that never started. */
bool thread_join(struct thread *thread, double deadline);

/* Waits on the condition until `deadline` on the monotonic clock, which may be INFINITY. Returns
 * false once that has passed. */
bool thread_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double deadline);

/* Makes the thread's select(), poll() or sleep return early. Its other calls carry on. */
void thread_interrupt(pthread_t handle);

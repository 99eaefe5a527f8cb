#include "base/thread.h"

#include "base/clock.h"

#include <math.h>
#include <signal.h>
#include <string.h>

bool thread_start(struct thread *thread, const char *name, void *(*body)(void *), void *argument,
                  struct error *error)
{
    int code = pthread_create(&thread->handle, NULL, body, argument);
    if (code != 0)
        return error_fail(error, "cannot start the %s thread: %s; check `ulimit -u`", name,
                          strerror(code));
    pthread_setname_np(thread->handle, name);
    thread->running = true;
    return true;
}

bool thread_join(struct thread *thread, double deadline)
{
    if (!thread->running)
        return true;
    /* ThreadSanitizer knows pthread_timedjoin_np(), but not the join with a monotonic clock. */
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct timespec until = clock_timespec((double)now.tv_sec + (double)now.tv_nsec * 1e-9 +
                                           fmin(fmax(deadline - clock_now(), 0), 1e9));
    thread->running = pthread_timedjoin_np(thread->handle, NULL, &until) != 0;
    return !thread->running;
}

bool thread_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double deadline)
{
    if (deadline <= clock_now())
        return false;
    if (isinf(deadline))
        return pthread_cond_wait(condition, lock) == 0;
    struct timespec until = clock_timespec(deadline);
    return pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &until) == 0;
}

static void on_interrupt(int number)
{
    (void)number;
}

/* Nothing else here uses SIGURG, and LLVM leaves its handler alone. */
void thread_interrupt(pthread_t handle)
{
    sigaction(SIGURG, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART},
              NULL);
    pthread_kill(handle, SIGURG);
}

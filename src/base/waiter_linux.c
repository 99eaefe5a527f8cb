#include "base/waiter.h"

#include "base/clock.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <unistd.h>

bool waiter_open(struct waiter *waiter, struct error *error)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    waiter->signals = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    waiter->calls = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (!hangup_open(&waiter->hangup) || waiter->signals < 0 || waiter->calls < 0)
        return error_fail(error, "cannot wait for events: %s; check `ulimit -n`", strerror(errno));

    /* These are blocked, not ignored, since LLVM in the drivers installs its own handlers. */
    sigaddset(&signals, SIGHUP);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return true;
}

void waiter_close(struct waiter *waiter)
{
    close(waiter->calls);
    close(waiter->signals);
    hangup_close(&waiter->hangup);
}

void waiter_wake(struct waiter *waiter)
{
    eventfd_write(waiter->calls, 1);
}

void waiter_watch(struct waiter *waiter, int descriptor)
{
    if (waiter->watched_count < WAITER_DESCRIPTORS)
        waiter->watched[waiter->watched_count++] = (struct pollfd){descriptor, POLLIN, 0};
}

bool waiter_wait(struct waiter *waiter, double deadline)
{
    struct pollfd watched[3 + WAITER_DESCRIPTORS] = {
        {.fd = waiter->calls, .events = POLLIN},
        {.fd = waiter->signals, .events = POLLIN},
        {.fd = waiter->hangup.descriptor, .events = POLLIN},
    };
    memcpy(&watched[3], waiter->watched, sizeof waiter->watched);
    deadline = fmin(deadline, hangup_deadline(&waiter->hangup));
    struct timespec timeout = clock_timespec(fmin(fmax(deadline - clock_now(), 0), 3600));
    ppoll(watched, 3 + waiter->watched_count, &timeout, NULL);
    waiter->watched_count = 0;

    eventfd_t calls;
    if (watched[0].revents)
        eventfd_read(waiter->calls, &calls);
    struct signalfd_siginfo received;
    bool quit = watched[1].revents && read(waiter->signals, &received, sizeof received) > 0;
    quit |= hangup_check(&waiter->hangup, watched[2].revents);
    if (quit)
        atomic_store(&waiter->signalled, true);
    return quit;
}

bool waiter_take_reread(struct waiter *waiter)
{
    bool wanted = waiter->hangup.wants_reread;
    waiter->hangup.wants_reread = false;
    return wanted;
}

bool waiter_await_room(struct waiter *waiter, int descriptor)
{
    struct pollfd watched[] = {{.fd = descriptor, .events = POLLOUT},
                               {.fd = waiter->signals, .events = POLLIN}};
    /* The main thread may take the signal first, hence the timeout. */
    while (poll(watched, 2, atomic_load(&waiter->signalled) ? 0 : 100) <= 0)
        if (atomic_load(&waiter->signalled))
            return false;
    return watched[0].revents != 0;
}

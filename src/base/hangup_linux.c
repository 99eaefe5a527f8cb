#include "base/hangup.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

static const double look_seconds = 0.5, together_seconds = 2;

/* The terminal is closed again, or its window or SSH session could not close. */
static bool has_terminal(void)
{
    int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (terminal < 0)
        return errno == EMFILE || errno == ENFILE;
    close(terminal);
    return true;
}

/* Printing to a terminal that has gone would fail the run, so output goes to /dev/null then. */
static void leave_dead_terminal(void)
{
    if (isatty(STDOUT_FILENO) || errno != EIO)
        return;
    int nothing = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nothing >= 0) {
        dup2(nothing, STDOUT_FILENO);
        close(nothing);
    }
}

bool hangup_open(struct hangup *hangup)
{
    struct sigaction inherited;
    sigaction(SIGHUP, NULL, &inherited);
    *hangup = (struct hangup){.watching = inherited.sa_handler != SIG_IGN && has_terminal(),
                              .signalled = NAN,
                              .ended = NAN};
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGHUP);
    hangup->descriptor = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    return hangup->descriptor >= 0;
}

void hangup_close(struct hangup *hangup)
{
    close(hangup->descriptor);
}

bool hangup_check(struct hangup *hangup, bool readable)
{
    double now = clock_now();
    struct signalfd_siginfo received;
    bool signalled = readable && read(hangup->descriptor, &received, sizeof received) > 0;
    bool from_kernel = signalled && received.ssi_code == SI_KERNEL;
    if (signalled)
        hangup->signalled = now;
    if (hangup->watching && (signalled || now >= hangup_deadline(hangup))) {
        hangup->looked = now;
        hangup->watching = !from_kernel && has_terminal();
        hangup->ended = hangup->watching ? NAN : now;
    }
    if (signalled || hangup->ended == now)
        leave_dead_terminal();
    bool hung_up = fabs(hangup->signalled - hangup->ended) < together_seconds;
    if (hung_up)
        hangup->ended = NAN;
    hangup->wants_reread |= signalled && !hung_up && !from_kernel;
    return hung_up;
}

double hangup_deadline(const struct hangup *hangup)
{
    return hangup->watching ? hangup->looked + look_seconds : INFINITY;
}

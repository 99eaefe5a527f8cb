#include "base/clock.h"

#include <errno.h>

static double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double clock_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

double clock_thread_seconds(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

double clock_ms_since(double start)
{
    return (clock_now() - start) * 1e3;
}

struct timespec clock_timespec(double time)
{
    time_t seconds = (time_t)time;
    return (struct timespec){.tv_sec = seconds, .tv_nsec = (long)((time - (double)seconds) * 1e9)};
}

void clock_sleep_until(double time)
{
    struct timespec until = clock_timespec(time);
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
        continue;
}

double clock_capture_time(double stamp, double arrived)
{
    return stamp <= arrived && stamp > arrived - 1 ? stamp : arrived;
}

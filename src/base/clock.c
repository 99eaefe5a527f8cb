#include "base/clock.h"

#include <errno.h>

double clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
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

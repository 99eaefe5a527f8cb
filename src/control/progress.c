#include "control/progress.h"

#include "base/clock.h"

#include <unistd.h>

struct progress progress_begin(const struct options *options, long total)
{
    bool shown = isatty(STDERR_FILENO) && !options->quiet && !options->print_latency;
    return (struct progress){.shown = shown, .total = total, .started = clock_now()};
}

void progress_update(const struct progress *progress, long frames)
{
    static const char full[] = "##############################";
    if (!progress->shown || frames == 0)
        return;
    double rate = (double)frames / (clock_now() - progress->started);
    int width = sizeof full - 1;
    /* The cursor goes back to the start, so that a message replaces the bar. */
    if (progress->total >= frames)
        fprintf(stderr, "[%-*.*s] %ld of %ld frames, %.0f a second\033[K\r", width,
                (int)(width * frames / progress->total), full, frames, progress->total, rate);
    else
        fprintf(stderr, "%ld frames, %.0f a second\033[K\r", frames, rate);
}

void progress_end(const struct progress *progress)
{
    if (progress->shown)
        fputs("\033[K", stderr);
}

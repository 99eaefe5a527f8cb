#include "app/loop.h"

#include "app/settings/presets.h"
#include "app/steering.h"
#include "app/timing/progress.h"
#include "app/tour.h"
#include "app/viewer.h"
#include "base/clock.h"

#include <math.h>
#include <stdlib.h>

static const double tick_seconds = 0.05;

static void serve(struct run *run)
{
    struct progress progress = {0};
    if (!run->live && !run->window)
        progress = progress_begin(run->options, run_expected_frames(run));
    while (!atomic_load(&run->outcome.ending)) {
        double deadline;
        run->seen = presence_look(&run->stream.capture.presence, &deadline);
        if (!run->source->real_time)
            deadline = INFINITY;
        steering_update(run);
        if (run->touring)
            tour_advance(run);
        progress_update(&progress, atomic_load(&run->stream.delivery.delivered));
        if (run->touring || progress.shown)
            deadline = clock_now() + tick_seconds;
        int events = run->window ? viewer_serve(run, &deadline) : -1;
        if (waiter_wait(&run->outcome.waiter, events, deadline))
            run_quit(run);
    }
    if (run->window)
        viewer_draw(run);
    progress_end(&progress);
    if (run->touring)
        tour_cut_short(run);
}

enum exit_status loop_run(const struct options *options)
{
    struct run run;
    struct error error;
    if (run_open(&run, options, &error))
        serve(&run);
    else
        outcome_fail(&run.outcome, &error);
    bool finished = run_finish(&run);
    enum exit_status status = (enum exit_status)atomic_load(&run.outcome.status);
    if (status != EXIT_DONE && !run.interrupted)
        presets_explain_failure(options);
    /* All output is flushed. exit() would tear the drivers down under the stuck thread. */
    if (!finished)
        _Exit((int)status);
    run_close(&run);
    return status;
}

#include "app/loop.h"

#include "app/keys.h"
#include "app/notices.h"
#include "app/progress.h"
#include "app/run.h"
#include "app/tour.h"
#include "base/clock.h"

#include <math.h>
#include <stdlib.h>

static const double tick_seconds = 0.05;

/* Whether there was a frame. */
static bool draw_newest(struct run *run)
{
    struct frame *frame;
    if (!run->window || slot_take(&run->stream.preview, 0, &frame) != SLOT_OK)
        return false;
    double start = clock_now();
    struct error error;
    if (window_show(run->window, frame, &error))
        report_drawn(&run->report, frame, clock_ms_since(start));
    else
        outcome_fail(&run->outcome, &error);
    keypoints_offer(&run->keypoints, frame);
    frame_release(&frame);
    return true;
}

static void serve(struct run *run)
{
    struct progress progress = {0};
    if (!run->live && !run->window)
        progress = progress_begin(run->options, run_expected_frames(run));
    bool anticipated = false;
    while (!atomic_load(&run->outcome.ending)) {
        /* The keys' filters are built once the first frame is up, so as not to delay it. */
        if (draw_newest(run) && !anticipated) {
            struct chain filters = keys_filters();
            builder_anticipate(&run->builder, &filters);
            anticipated = true;
        }
        if (run->touring)
            tour_advance(run);
        progress_update(&progress, atomic_load(&run->stream.delivered));
        run_update_kernels(run);
        struct error error;
        if (!keypoints_update(&run->keypoints, run->window, &error))
            notices_tell(run, LOG_ERROR, error.text);

        double deadline = notices_update(run);
        int events = run->window ? window_handle_events(run->window) : -1;
        if (run->window)
            deadline = fmin(deadline, window_deadline(run->window));
        if (run->touring || progress.shown)
            deadline = clock_now() + tick_seconds;
        if (waiter_wait(&run->outcome.waiter, events, deadline))
            run_quit(run);
    }
    draw_newest(run);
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
    bool closed = run_close(&run);
    enum exit_status status = (enum exit_status)atomic_load(&run.outcome.status);
    /* All output is flushed. exit() would tear the drivers down under the stuck thread. */
    if (!closed)
        _Exit((int)status);
    return status;
}

#include "app/notices.h"

#include "base/clock.h"

#include <math.h>
#include <string.h>

static const double announcement_seconds = 6;

double notices_update(struct run *run)
{
    double again;
    struct presence_view view = presence_look(&run->stream.capture.presence, &again);
    if (!run->source->real_time)
        again = INFINITY;
    bool recording = album_is_recording(&run->album);
    if (strcmp(view.name, run->source_name) != 0 || recording != run->recording) {
        run->recording = recording;
        memcpy(run->source_name, view.name, SOURCE_NAME);
        run_update_title(run);
    }
    struct error problem = reloader_problem(&run->reloader);
    pthread_mutex_lock(&run->announcing);
    const char *text = *view.absence ? view.absence
                       : recording   ? "recording; r stops it"
                                     : run->keypoints.caption;
    if (clock_now() < run->announced_until) {
        text = *view.absence ? view.absence : run->announcement;
        again = fmin(again, run->announced_until);
    }
    if (*problem.text && !*view.absence)
        text = problem.text;
    if (run->window && !run->options->no_overlay)
        window_set_notice(run->window, text);
    pthread_mutex_unlock(&run->announcing);
    return again;
}

void notices_announce(struct run *run, const char *text)
{
    notices_tell(run, LOG_NOTICE, text);
}

void notices_tell(struct run *run, enum log_level level, const char *text)
{
    log_write(&run->options->log, level, "%s", text);
    pthread_mutex_lock(&run->announcing);
    snprintf(run->announcement, sizeof run->announcement, "%s", text);
    run->announced_until = clock_now() + announcement_seconds;
    pthread_mutex_unlock(&run->announcing);
    waiter_wake(&run->outcome.waiter);
}

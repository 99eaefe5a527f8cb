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
    if (strcmp(view.name, run->source_name) != 0) {
        memcpy(run->source_name, view.name, SOURCE_NAME);
        run_update_title(run);
    }
    bool announcing = clock_now() < run->announced_until;
    if (run->window && !run->options->no_overlay)
        window_set_notice(run->window,
                          announcing && !*view.absence ? run->announcement : view.absence);
    return announcing ? fmin(again, run->announced_until) : again;
}

void notices_announce(struct run *run, const char *text)
{
    log_write(&run->options->log, LOG_NOTICE, "%s", text);
    snprintf(run->announcement, sizeof run->announcement, "%s", text);
    run->announced_until = clock_now() + announcement_seconds;
    waiter_wake(&run->outcome.waiter);
}

#include "app/notices.h"

#include "base/clock.h"
#include "base/text.h"

#include <math.h>

static const double announcement_seconds = 6, flash_seconds = 2;

double notices_update(struct run *run)
{
    struct error problem = reloader_problem(&run->reloader);
    pthread_mutex_lock(&run->announcing);
    bool announced = clock_now() < run->announced_until;
    double again = announced ? run->announced_until : INFINITY;
    window_set_text(run->window, OVERLAY_NOTICE,
                    announced && run->answers_key ? run->announcement
                    : *run->seen.absence          ? run->seen.absence
                    : *problem.text               ? problem.text
                    : announced                   ? run->announcement
                                                  : run->keypoints.caption);
    pthread_mutex_unlock(&run->announcing);
    return again;
}

enum kind { NEWS, FLASH, HINT };

static void show(struct run *run, const char *text, enum kind kind)
{
    pthread_mutex_lock(&run->announcing);
    if (kind != HINT || clock_now() >= run->announced_until)
        run->announcement[0] = '\0';
    text_append(run->announcement, sizeof run->announcement, "%s%s",
                *run->announcement ? " · " : "", text);
    run->announced_until = clock_now() + (kind == FLASH ? flash_seconds : announcement_seconds);
    run->answers_key = kind == FLASH;
    pthread_mutex_unlock(&run->announcing);
    waiter_wake(&run->outcome.waiter);
}

void notices_tell(struct run *run, enum log_level level, const char *text)
{
    log_write(&run->options->log, level, "%s", text);
    show(run, text, NEWS);
}

void notices_relay(void *run, enum log_level level, const char *text)
{
    notices_tell(run, level, text);
}

void notices_announce(struct run *run, const char *text)
{
    notices_tell(run, LOG_NOTICE, text);
}

void notices_flash(struct run *run, const char *text)
{
    show(run, text, FLASH);
}

void notices_hint(struct run *run, const char *text)
{
    show(run, text, HINT);
}

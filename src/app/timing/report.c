#include "app/timing/report.h"

#include "base/clock.h"

#include <errno.h>
#include <string.h>

bool report_open(struct report *report, const struct options *options, bool on_screen,
                 struct outcome *outcome, struct error *error)
{
    bool has_lines = options->print_latency || (options->stats && !strcmp(options->stats, "-"));
    *report = (struct report){
        .text = options->video_on_stdout ? stderr : stdout,
        .aside = options->video_on_stdout || has_lines ? stderr : stdout,
        .on_screen = on_screen,
        .outcome = outcome,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .print_all = options->print_latency,
    };
    return !options->stats ||
           stats_open(&report->stats, options->stats, options->overwrite, report->text, error);
}

static void flush_text(const struct report *report)
{
    if (fflush(report->text) == 0 && !ferror(report->text))
        return;
    struct error error;
    error_set(&error, EXIT_FAILED, "cannot print: %s; check what reads camfilter's output",
              strerror(errno));
    outcome_fail(report->outcome, &error);
}

/* A reader that has stopped must not keep a signal from ending the run. */
static bool has_room(const struct report *report, FILE *file)
{
    return file && waiter_await_room(&report->outcome->waiter, fileno(file));
}

static void print_line(const struct report *report, bool typical)
{
    if (!has_room(report, report->text))
        return;
    history_print(&report->history, typical, report->on_screen, report->text);
    flush_text(report);
}

static struct timing *oldest_waiting(struct report *report)
{
    return report->completed < report->added ? &report->waiting[report->completed % REPORT_WAITING]
                                             : NULL;
}

static void complete_oldest(struct report *report)
{
    const struct timing *timing = oldest_waiting(report);
    report->completed++;
    history_add(&report->history, timing);
    if (timing->repeated)
        return;
    summary_add(&report->summary, timing);
    struct error error;
    if (has_room(report, report->stats.file) && !stats_write(&report->stats, timing, &error))
        outcome_fail(report->outcome, &error);
    if (report->print_all || report->print_next)
        print_line(report, false);
    report->print_next = false;
}

void report_close(struct report *report, bool summarise)
{
    while (oldest_waiting(report))
        complete_oldest(report);
    stats_close(&report->stats);
    if (summarise && report->completed > 0 && has_room(report, report->aside)) {
        summary_print(&report->summary, report->on_screen, report->aside);
        fflush(report->aside);
    }
    summary_free(&report->summary);
}

bool report_seize(struct report *report)
{
    return pthread_mutex_trylock(&report->lock) == 0;
}

void report_filtered(struct report *report, const struct timing *timing)
{
    pthread_mutex_lock(&report->lock);
    struct timing *waiting = &report->waiting[report->added++ % REPORT_WAITING];
    *waiting = *timing;
    waiting->unseen = report->on_screen;
    if (!report->on_screen || report->added - report->completed == REPORT_WAITING)
        complete_oldest(report);
    pthread_mutex_unlock(&report->lock);
}

void report_drawn(struct report *report, const struct frame *frame, double draw_ms)
{
    double total_ms = clock_ms_since(frame->captured);
    pthread_mutex_lock(&report->lock);
    for (struct timing *timing;
         (timing = oldest_waiting(report)) && timing->sequence <= frame->sequence;) {
        bool drawn = timing->captured == frame->captured;
        if (drawn) {
            timing->unseen = false;
            timing->ms[STAGE_DRAW] = draw_ms;
            timing->ms[STAGE_TOTAL] = total_ms;
        }
        complete_oldest(report);
        if (drawn)
            break;
    }
    pthread_mutex_unlock(&report->lock);
}

void report_print_latency(struct report *report)
{
    pthread_mutex_lock(&report->lock);
    if (report->completed > 0)
        print_line(report, false);
    else
        report->print_next = true;
    pthread_mutex_unlock(&report->lock);
}

bool report_toggle_latency(struct report *report)
{
    pthread_mutex_lock(&report->lock);
    bool on = report->print_all = !report->print_all;
    pthread_mutex_unlock(&report->lock);
    return on;
}

bool report_print_typical(struct report *report, const struct chain *chain, double seconds)
{
    pthread_mutex_lock(&report->lock);
    const struct history *history = &report->history;
    bool due = history->count > 0 && chain_equal(&history->last.chain, chain) &&
               clock_now() - history->started >= seconds;
    if (due)
        print_line(report, true);
    pthread_mutex_unlock(&report->lock);
    return due;
}

void report_print_chain(struct report *report, const struct chain *chain)
{
    pthread_mutex_lock(&report->lock);
    fprintf(report->text, "Filter: %s (-f %s)\n", chain_title(chain).text,
            chain_format(chain).text);
    flush_text(report);
    pthread_mutex_unlock(&report->lock);
}

void report_fill_gauge(struct report *report, struct gauge *gauge)
{
    pthread_mutex_lock(&report->lock);
    history_fill_gauge(&report->history, gauge);
    pthread_mutex_unlock(&report->lock);
}

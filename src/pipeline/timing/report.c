#include "pipeline/timing/report.h"

#include "base/clock.h"
#include "base/line_stream.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bool report_open(struct report *report, const struct report_params *params, struct error *error)
{
    *report = (struct report){.params = *params,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .stats.path = params->stats,
                              .print_all = params->print_all};
    report->text = line_stream_open(params->video_on_stdout ? STDERR_FILENO : STDOUT_FILENO,
                                    !params->live, params->outcome, error);
    if (!report->text || !params->stats)
        return report->text != NULL;
    if (strcmp(params->stats, "-") == 0)
        report->stats.file = report->text;
    else if ((report->stats_descriptor = stats_create(params->stats, params->overwrite, error)) > 0)
        report->stats.file =
            line_stream_open(report->stats_descriptor, !params->live, params->outcome, error);
    return report->stats.file && stats_begin(&report->stats, error);
}

static void fail_to_print(const struct report *report)
{
    struct error error;
    error_set(&error, EXIT_FAILED, "cannot print: %s; check what reads camfilter's output",
              strerror(errno));
    outcome_fail(report->params.outcome, &error);
}

static void print_line(const struct report *report, bool typical)
{
    history_print(&report->history, typical, report->on_screen, report->text);
    if (fflush(report->text) != 0)
        fail_to_print(report);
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
    if (report->stats.file && !stats_write(&report->stats, timing, &error))
        outcome_fail(report->params.outcome, &error);
    if (report->print_all || report->print_next)
        print_line(report, false);
    report->print_next = false;
}

void report_close(struct report *report, bool summarise)
{
    while (oldest_waiting(report))
        complete_oldest(report);
    /* Where a program may be reading lines or rows, the summary stands aside. */
    bool aside = report->params.print_all || report->stats.file == report->text;
    if (summarise && report->completed > 0 &&
        (!aside || waiter_await_room(&report->params.outcome->waiter, STDERR_FILENO)))
        summary_print(&report->summary, report->on_screen, aside ? stderr : report->text);
    if (report->stats.file && report->stats.file != report->text && fclose(report->stats.file) != 0)
        fail_to_print(report);
    if (report->stats_descriptor > 0)
        close(report->stats_descriptor);
    if (report->text && fclose(report->text) != 0 && report->params.print_all)
        fail_to_print(report);
    report->text = report->stats.file = NULL;
    summary_free(&report->summary);
}

bool report_seize(struct report *report)
{
    return pthread_mutex_trylock(&report->lock) == 0;
}

void report_set_on_screen(struct report *report, bool on_screen)
{
    pthread_mutex_lock(&report->lock);
    while (oldest_waiting(report))
        complete_oldest(report);
    report->on_screen = on_screen;
    pthread_mutex_unlock(&report->lock);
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

bool report_print_typical(struct report *report, const struct chain *chain, double seconds)
{
    pthread_mutex_lock(&report->lock);
    const struct history *history = &report->history;
    bool due = history->count > 0 &&
               strcmp(history->last.filters.text, chain_format(chain).text) == 0 &&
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
    if (fflush(report->text) != 0)
        fail_to_print(report);
    pthread_mutex_unlock(&report->lock);
}

double report_measured(struct report *report, const struct chain *chain, int index)
{
    struct chain_text text = chain_format(chain);
    pthread_mutex_lock(&report->lock);
    const struct timing *last = &report->history.last;
    double measured = strcmp(last->filters.text, text.text) == 0 ? last->measured[index] : 0;
    pthread_mutex_unlock(&report->lock);
    return measured;
}

void report_fill_hud(struct report *report, struct hud *hud)
{
    pthread_mutex_lock(&report->lock);
    history_fill_hud(&report->history, hud);
    pthread_mutex_unlock(&report->lock);
}

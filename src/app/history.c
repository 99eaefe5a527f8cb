#include "app/history.h"

#include "base/numbers.h"
#include "base/text.h"

#include <string.h>

void history_add(struct history *history, const struct timing *timing)
{
    if (history->count == 0 || !chain_equal(&history->last.chain, &timing->chain)) {
        history->count = 0;
        history->started = timing->captured;
    }
    long place = history->count++ % HISTORY_FRAMES;
    memcpy(history->ms[place], timing->ms, sizeof timing->ms);
    history->captured[place] = timing->captured;
    history->sequences[place] = timing->sequence;
    history->dropped += timing->dropped;
    history->last = *timing;
}

static int kept(const struct history *history)
{
    return history->count < HISTORY_FRAMES ? (int)history->count : HISTORY_FRAMES;
}

static double percentile(const struct history *history, enum stage stage, double fraction)
{
    double values[HISTORY_FRAMES];
    for (int i = 0; i < kept(history); i++)
        values[i] = history->ms[i][stage];
    return numbers_percentile(values, kept(history), fraction);
}

/* Frames a second. The source's own rate tells a slow camera from a slow filter. */
struct rates {
    double filtered, captured;
};

static struct rates rates_of(const struct history *history)
{
    int frames = min_int(kept(history), 60);
    long first = (history->count - frames) % HISTORY_FRAMES;
    double seconds = history->last.captured - history->captured[first];
    if (seconds <= 0)
        return (struct rates){0};
    return (struct rates){(frames - 1) / seconds,
                          (double)(history->last.sequence - history->sequences[first]) / seconds};
}

void history_print(const struct history *history, bool typical, bool on_screen, FILE *stream)
{
    struct rates rates = rates_of(history);
    double ms[STAGES];
    for (enum stage stage = 0; stage < STAGES; stage++)
        ms[stage] = typical ? percentile(history, stage, 0.5) : history->last.ms[stage];
    char each[CHAIN_CAPACITY * 16] = "";
    for (int i = 0; !typical && history->last.chain.count > 1 && i < history->last.chain.count; i++)
        text_append(each, sizeof each, " %c %.3f", i ? '+' : '=', history->last.each_ms[i]);
    fprintf(stream,
            "%.3f msec (upload %.3f, filter %.3f%s, download %.3f), decode %.3f, draw %.3f, "
            "capture to %s p50 %.2f p99 %.2f, %.1f fps of %.1f captured, %ld dropped, %s\n",
            ms[STAGE_UPLOAD] + ms[STAGE_FILTER] + ms[STAGE_DOWNLOAD], ms[STAGE_UPLOAD],
            ms[STAGE_FILTER], each, ms[STAGE_DOWNLOAD], ms[STAGE_DECODE], ms[STAGE_DRAW],
            on_screen ? "screen" : "output", percentile(history, STAGE_TOTAL, 0.5),
            percentile(history, STAGE_TOTAL, 0.99), rates.filtered, rates.captured,
            history->dropped, chain_title(&history->last.chain).text);
}

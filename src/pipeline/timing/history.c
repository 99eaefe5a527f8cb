#include "pipeline/timing/history.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

/* A rate is over the frames of this long, but no fewer than two. */
static const double rate_seconds = 2;

void history_add(struct history *history, const struct timing *timing)
{
    if (history->last.device != timing->device ||
        strcmp(history->last.filters.text, timing->filters.text) != 0) {
        history->count = 0;
        history->started = timing->captured;
    }
    history->count++;
    struct sample *sample = &history->samples[history->total++ % HISTORY_FRAMES];
    *sample = (struct sample){
        .captured = timing->captured, .sequence = timing->sequence, .unseen = timing->unseen};
    memcpy(sample->ms, timing->ms, sizeof timing->ms);
    history->dropped += timing->dropped;
    history->last = *timing;
}

/* `age` is 0 for the last. */
static const struct sample *sample_at(const struct history *history, int age)
{
    return &history->samples[(history->total - 1 - age) % HISTORY_FRAMES];
}

static int kept(const struct history *history)
{
    return history->count < HISTORY_FRAMES ? (int)history->count : HISTORY_FRAMES;
}

static double percentile(const struct history *history, enum stage stage, double fraction)
{
    double values[HISTORY_FRAMES];
    int count = 0;
    for (int age = 0; age < kept(history); age++)
        if (!sample_at(history, age)->unseen)
            values[count++] = sample_at(history, age)->ms[stage];
    return numbers_percentile(values, count, fraction);
}

/* Frames a second. The source's own rate tells a slow camera from a slow filter. */
struct rates {
    double filtered, captured, seen;
};

static struct rates rates_of(const struct history *history)
{
    const struct timing *last = &history->last;
    int frames = 0, seen = 0;
    while (
        frames + 1 < kept(history) &&
        (frames == 0 || last->captured - sample_at(history, frames + 1)->captured < rate_seconds))
        seen += !sample_at(history, frames++)->unseen;
    const struct sample *first = sample_at(history, frames);
    double seconds = last->captured - first->captured;
    if (seconds <= 0)
        return (struct rates){0};
    return (struct rates){frames / seconds, (double)(last->sequence - first->sequence) / seconds,
                          seen / seconds};
}

void history_print(const struct history *history, bool typical, bool on_screen, FILE *stream)
{
    struct rates rates = rates_of(history);
    double ms[STAGES];
    for (enum stage stage = 0; stage < STAGES; stage++)
        ms[stage] = typical ? percentile(history, stage, 0.5) : history->last.ms[stage];
    char each[CHAIN_CAPACITY * 16] = "";
    for (int i = 0; !typical && history->last.filter_count > 1 && i < history->last.filter_count;
         i++)
        text_append(each, sizeof each, " %c %.3f", i ? '+' : '=', history->last.each_ms[i]);
    fprintf(stream,
            "%.3f msec (upload %.3f, filter %.3f%s, download %.3f), decode %.3f, draw %.3f, "
            "capture to %s p50 %.2f p99 %.2f, %.1f fps of %.1f captured, %ld dropped, %s\n",
            stages_on_device(ms), ms[STAGE_UPLOAD], ms[STAGE_FILTER], each, ms[STAGE_DOWNLOAD],
            ms[STAGE_DECODE], ms[STAGE_DRAW], on_screen ? "screen" : "output",
            percentile(history, STAGE_TOTAL, 0.5), percentile(history, STAGE_TOTAL, 0.99),
            rates.filtered, rates.captured, history->dropped, history->last.title.text);
}

/* The HUD's parts are the stages, but with what the others leave of the total in its place. */
static void split_into_parts(const double ms[STAGES], double parts[HUD_PARTS])
{
    _Static_assert((int)HUD_PARTS == (int)STAGES, "a part for each stage");
    memcpy(parts, ms, STAGES * sizeof *ms);
    parts[STAGE_TOTAL] =
        fmax(ms[STAGE_TOTAL] - ms[STAGE_DECODE] - stages_on_device(ms) - ms[STAGE_DRAW], 0);
}

void history_fill_hud(const struct history *history, struct hud *hud)
{
    if (history->total == 0)
        return;
    bool flowing = clock_ms_since(history->last.captured) <
                   history->last.ms[STAGE_TOTAL] + fmax(3 * history->last.budget_ms, 500);
    hud->rate = flowing && !hud->paused && !history->last.repeated ? rates_of(history).seen : 0;
    hud->width = history->last.width;
    hud->height = history->last.height;
    hud->dropped = history->dropped;
    hud->budget_ms = history->last.budget_ms;
    double typical[STAGES];
    for (enum stage stage = 0; stage < STAGES; stage++)
        typical[stage] = percentile(history, stage, 0.5);
    split_into_parts(typical, hud->typical_ms);
    hud->median_ms = typical[STAGE_TOTAL];
    hud->worst_ms = percentile(history, STAGE_TOTAL, 0.99);
    for (int age = 0; age < HUD_FRAMES && age < history->total; age++)
        split_into_parts(sample_at(history, age)->ms, hud->frames[HUD_FRAMES - 1 - age]);
}

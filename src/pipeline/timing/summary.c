#include "pipeline/timing/summary.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each bucket of a histogram is this much above the one before, up to 100 s. The first is for 0. */
static const double least_ms = 0.001, bucket_ratio = 1.01;
enum { BUCKETS = 1852 };

struct histogram {
    long count;
    unsigned buckets[BUCKETS];
};

struct tally {
    const char *device;
    struct chain_text filters, title;
    long dropped;
    struct histogram on_device, total;
};

static void count_in(struct histogram *histogram, double ms)
{
    int bucket = ms > least_ms ? (int)lround(log(ms / least_ms) / log(bucket_ratio)) : 0;
    histogram->buckets[min_int(bucket, BUCKETS - 1)]++;
    histogram->count++;
}

static double percentile(const struct histogram *histogram, double fraction)
{
    long below = 0;
    int bucket = 0;
    while ((double)(below += histogram->buckets[bucket]) < fraction * (double)histogram->count)
        bucket++;
    return bucket ? least_ms * pow(bucket_ratio, bucket) : 0;
}

static void drop_least_used(struct summary *summary)
{
    int least = 0;
    for (int i = 1; i < summary->count; i++)
        if (summary->tallies[i]->on_device.count < summary->tallies[least]->on_device.count)
            least = i;
    free(summary->tallies[least]);
    for (summary->count--; least < summary->count; least++)
        summary->tallies[least] = summary->tallies[least + 1];
}

/* NULL without the memory. */
static struct tally *tally_for(struct summary *summary, const struct timing *timing)
{
    for (int i = 0; i < summary->count; i++)
        if (summary->tallies[i]->device == timing->device &&
            strcmp(summary->tallies[i]->filters.text, timing->filters.text) == 0)
            return summary->tallies[i];
    if (summary->count == SUMMARY_CAPACITY)
        drop_least_used(summary);
    struct tally *tally = calloc(1, sizeof *tally);
    if (!tally)
        return NULL;
    tally->device = timing->device;
    tally->filters = timing->filters;
    tally->title = timing->title;
    return summary->tallies[summary->count++] = tally;
}

void summary_add(struct summary *summary, const struct timing *timing)
{
    struct tally *tally = tally_for(summary, timing);
    if (!tally)
        return;
    tally->dropped += timing->dropped;
    count_in(&tally->on_device, stages_on_device(timing->ms));
    if (!timing->unseen)
        count_in(&tally->total, timing->ms[STAGE_TOTAL]);
}

static void print_device(const struct summary *summary, const char *device, bool on_screen,
                         FILE *stream)
{
    fprintf(stream, "Latency in ms on %s:\n%8s%9s%13s%9s%12s p50%9s  filter\n", device, "frames",
            "dropped", "device p50", "p99", on_screen ? "to screen" : "to output", "p99");
    for (int i = 0; i < summary->count; i++) {
        const struct tally *tally = summary->tallies[i];
        if (tally->device == device)
            fprintf(stream, "%8ld%9ld%13.3f%9.3f%16.2f%9.2f  %s\n", tally->on_device.count,
                    tally->dropped, percentile(&tally->on_device, 0.5),
                    percentile(&tally->on_device, 0.99), percentile(&tally->total, 0.5),
                    percentile(&tally->total, 0.99), tally->title.text);
    }
}

void summary_print(const struct summary *summary, bool on_screen, FILE *stream)
{
    for (int i = 0; i < summary->count; i++) {
        int first = 0;
        while (summary->tallies[first]->device != summary->tallies[i]->device)
            first++;
        if (first == i)
            print_device(summary, summary->tallies[i]->device, on_screen, stream);
    }
}

void summary_free(struct summary *summary)
{
    while (summary->count > 0)
        free(summary->tallies[--summary->count]);
}

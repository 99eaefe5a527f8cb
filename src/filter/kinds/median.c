#include "base/numbers.h"
#include "embedded.h"
#include "filter/filter.h"
#include "filter/kinds/network_text.h"

#include <string.h>

enum { SIZE };

/* A column's histograms: 17 segments of 16 bytes for each channel. */
enum { COLUMN_BYTES = 4 * 17 * 16 };

/* How many exchanges in five are fastest in the second way of kernels/lanes_order.cl. */
static int second_turns(const struct compute *compute)
{
    if (compute->lanes != LANES_VECTOR)
        return 2;
    return strstr(compute->device.vendor, "Intel") ? 5 : 0;
}

static bool write_network_source(struct filter *filter, const struct compute *compute,
                                 struct tiling tiling, int size, FILE *source)
{
    bool descends = tiling.method == METHOD_MEDIAN_DESCENDING;
    struct network_shape shape = {size, tiling.tile_width, tiling.tile_height, descends};
    if (!network_write(shape, second_turns(compute), source))
        return false;
    if (tiling.method == METHOD_THREE_BY_THREE)
        return filter_write(filter, tiling, source, embedded_lanes_order_cl,
                            embedded_three_by_three_cl, embedded_median_three_cl);
    return filter_write(filter, tiling, source, embedded_lanes_order_cl,
                        descends ? embedded_median_descending_cl : embedded_median_network_cl);
}

/* Writes the adders that count a window's bits as the macro COUNT, for kernels/median_bits.cl. */
static bool write_bits_source(struct filter *filter, struct tiling tiling, int size, FILE *source)
{
    int digits = 0;
    while (size * size >> digits)
        digits++;
    fprintf(source, "#define RADIUS %d\n#define DIGITS %d\n#define COUNT", size / 2, digits);
    for (int tap = 0; tap < size * size; tap++) {
        fprintf(source, " TAP(%d, %d, %d)", tap, tap % size, tap / size);
        int digit = 0;
        for (; tap >> digit & 1; digit++)
            fprintf(source, " ADD(%d)", digit);
        fprintf(source, " WAIT(%d)", digit);
    }
    fputc('\n', source);
    return filter_write(filter, tiling, source, embedded_median_bits_cl);
}

/* An odd number of cache lines, so that a column's segments do not compete for one cache set. */
static int columns_of(const struct tiling *tiling)
{
    return round_up(tiling->block_width + FILTER_MAX_SIZE, 8) + 4;
}

static bool has_histograms(const struct tiling *tiling)
{
    return tiling->method == METHOD_MEDIAN_SLIDING || tiling->method == METHOD_MEDIAN_COLUMNS;
}

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    int size = (int)filter->spec.values[SIZE].number;
    struct tiling tiling = tiling_for_median(compute, size);
    if (tiling.method == METHOD_MEDIAN_BITS)
        return write_bits_source(filter, tiling, size, source);
    if (tiling.method == METHOD_SAMPLED)
        return filter_write(filter, tiling, source, embedded_median_sampled_cl);
    if (!has_histograms(&tiling))
        return write_network_source(filter, compute, tiling, size, source);
    /* The size is left out, so that one program serves them all. */
    fprintf(source, "#define MAX_SIZE %d\n", FILTER_MAX_SIZE);
    if (tiling.method == METHOD_MEDIAN_SLIDING)
        return filter_write(filter, tiling, source, embedded_median_sliding_cl);
    fprintf(source, "#define COLUMNS %d\n", columns_of(&tiling));
    return filter_write(filter, tiling, source, embedded_lanes_count_cl,
                        embedded_median_columns_cl);
}

static bool enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    const struct tiling *tiling = &filter->tiling;
    if (!has_histograms(tiling) && tiling->method != METHOD_MEDIAN_DESCENDING)
        return filter_enqueue_blocks(filter, frame, error);

    int size = (int)filter->spec.values[SIZE].number,
        strips = divide_up(frame->from->width, tiling->block_width);
    int band = tiling_band(tiling, frame->queue->compute, strips, frame->from->height, size);
    if (tiling->method == METHOD_MEDIAN_DESCENDING) {
        /* Equal bands of whole tiles, and none taller than a block. */
        int bands = divide_up(frame->from->height, min_int(band, tiling->block_height));
        band = round_up(divide_up(frame->from->height, bands), tiling->tile_height);
    }
    struct launch launch = {
        .kernel = filter->kernels[0],
        .memory = {frame->from->memory, frame->to->memory},
        .values = {frame->from->width, frame->from->height, size, band},
        .value_count = 4,
        .groups = {strips, divide_up(frame->from->height, band)},
    };
    if (tiling->method == METHOD_MEDIAN_COLUMNS) {
        /* Strips of equal width, in whole chunks. */
        launch_add(&launch, round_up(divide_up(frame->from->width, strips), 16));
        size_t columns = (size_t)(launch.groups[0] * launch.groups[1]) * (size_t)columns_of(tiling);
        launch.memory[2] = queue_scratch(frame->queue, columns * COLUMN_BYTES, error);
        if (!launch.memory[2])
            return false;
    }
    return queue_launch(frame->queue, &launch, error);
}

const struct filter_type filter_median = {
    .name = "median",
    .title = "Median",
    .help = "removes specks and keeps edges; the same bytes as cv::medianBlur",
    .parameters = {[SIZE] = {"size", "window width", PARAMETER_WINDOW, 3, FILTER_MAX_SIZE, 3,
                             .step = STEP_LEADS}},
    .write_source = write_source,
    .enqueue = enqueue,
};

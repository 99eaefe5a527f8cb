#include "base/numbers.h"
#include "embedded.h"
#include "filter/filter.h"
#include "filter/kinds/network.h"

enum { SIZE };

/* A column's histograms: 17 segments of 16 bytes for each channel. */
enum { COLUMN_BYTES = 4 * 17 * 16 };

/* Writes the network as the macro NETWORK, for kernels/median_network.cl. */
static void write_network(const struct network *network, FILE *source)
{
    fputs("#define NETWORK", source);
    int exchanges = 0; /* two in five take the second turn, which was fastest */
    for (int i = 0; i < network->count; i++) {
        const struct wire *wire = &network->wires[i];
        if (!wire->used)
            continue;
        if (wire->kind == WIRE_TAP) {
            fprintf(source, " TAP(v%d, %d, %d)", i, wire->a, wire->b);
        } else if (wire->kind == WIRE_MIN && wire[1].used) {
            fprintf(source, " EXCHANGE(v%d, v%d, v%d, v%d, %d)", i, i + 1, wire->a, wire->b,
                    exchanges++ % 5 % 2);
            i++;
        } else {
            fprintf(source, " %s(v%d, v%d, v%d)", wire->kind == WIRE_MIN ? "LOWER" : "HIGHER", i,
                    wire->a, wire->b);
        }
    }
    for (int y = 0; y < network->shape.tile_height; y++)
        for (int x = 0; x < network->shape.tile_width; x++)
            fprintf(source, " MEDIAN(v%d, %d, %d)", network->medians[y][x], x, y);
    fputc('\n', source);
}

static bool write_network_source(struct filter *filter, struct tiling tiling, int size,
                                 FILE *source)
{
    struct network network;
    struct error memory;
    if (!network_generate(
            &network, (struct network_shape){size, tiling.tile_width, tiling.tile_height}, &memory))
        return false;
    write_network(&network, source);
    network_free(&network);
    fprintf(source, "#define RADIUS %d\n", size / 2);
    return filter_write(filter, tiling, source, embedded_lanes_order_cl,
                        embedded_median_network_cl);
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

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    int size = (int)filter->spec.values[SIZE].number;
    struct tiling tiling = tiling_for_median(compute, size);
    if (tiling.method == METHOD_MEDIAN_NETWORK)
        return write_network_source(filter, tiling, size, source);
    if (tiling.method == METHOD_MEDIAN_BITS)
        return write_bits_source(filter, tiling, size, source);
    if (tiling.method == METHOD_SAMPLED)
        return filter_write(filter, tiling, source, embedded_median_sampled_cl);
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
    if (tiling->method != METHOD_MEDIAN_SLIDING && tiling->method != METHOD_MEDIAN_COLUMNS)
        return filter_enqueue_blocks(filter, frame, error);

    int size = (int)filter->spec.values[SIZE].number,
        strips = divide_up(frame->from->width, tiling->block_width);
    int band = tiling_band(tiling, frame->queue->compute, strips, frame->from->height, size);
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

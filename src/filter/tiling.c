/* The rows below were the fastest on two cores with AVX2 or AVX-512 and on an NVIDIA H200, among
 * those that build in well under 3 s. */
#include "filter/tiling.h"

#include "base/frame.h"
#include "base/numbers.h"

#include <limits.h>
#include <stdio.h>

struct row {
    int largest; /* window size */
    struct tiling tiling;
};

/* Tiles are in lanes across and rows down, and blocks in pixels. */
static const struct row vector_medians[] = {
    {5, {METHOD_MEDIAN_DESCENDING, 2, 2, 0, 272, 1, 1}},
    {7, {METHOD_MEDIAN_DESCENDING, 2, 4, 0, 272, 1, 1}},
    {9, {METHOD_MEDIAN_DESCENDING, 2, 2, 0, 272, 1, 1}},
    {21, {METHOD_MEDIAN_DESCENDING, 2, 4, 0, 272, 1, 1}},
    {INT_MAX, {METHOD_MEDIAN_COLUMNS, 1, 1, 1024, 1, 1, 1}},
};

static const struct row packed_medians[] = {
    {3, {METHOD_MEDIAN_NETWORK, 4, 4, 120, 16, 128, 0}},
    {7, {METHOD_MEDIAN_NETWORK, 4, 4, 128, 16, 128, 0}},
    {11, {METHOD_MEDIAN_NETWORK, 2, 4, 64, 32, 256, 0}},
    {INT_MAX, {METHOD_MEDIAN_SLIDING, 1, 1, 16, 1, 128, 6}},
};

static const struct row standard_medians[] = {
    {11, {METHOD_MEDIAN_BITS, 1, 1, 32, 64, 128, 0}},
    {INT_MAX, {METHOD_MEDIAN_SLIDING, 1, 1, 16, 1, 128, 6}},
};

static const struct row vector_gaussians[] = {
    {9, {METHOD_ONLY, 1, 4, 512, 4, 1, 0}},
    {31, {METHOD_ONLY, 1, 4, 2048, 4, 1, 0}},
    {INT_MAX, {METHOD_ONLY, 1, 6, 2048, 6, 1, 0}},
};

/* These widths include the margins, so that every item has as many columns to sum. */
static const struct row scalar_gaussians[] = {
    {9, {METHOD_ONLY, 1, 4, 128, 16, 128, 0}},
    {49, {METHOD_ONLY, 1, 4, 256, 8, 128, 0}},
    {INT_MAX, {METHOD_ONLY, 1, 8, 512, 8, 128, 0}},
};

/* A block and its margins above and below have about as many rows as there are items to sum them.
 */
static const struct row sampled_gaussians[] = {
    {5, {METHOD_SAMPLED, 8, 7, 32, 28, 128, 0}},
    {9, {METHOD_SAMPLED, 8, 6, 32, 24, 128, 0}},
    {17, {METHOD_SAMPLED, 8, 6, 16, 48, 128, 0}},
    {31, {METHOD_SAMPLED, 8, 6, 16, 96, 256, 0}},
};

static bool is_sampled(const struct compute *compute)
{
    return compute->lanes == LANES_STANDARD && compute->memory == MEMORY_IMAGE;
}

static struct tiling look_up(const struct row *row, int size)
{
    while (size > row->largest)
        row++;
    return row->tiling;
}

struct tiling tiling_for_copy(const struct compute *compute)
{
    if (compute->lanes == LANES_VECTOR)
        return (struct tiling){METHOD_ONLY, 1, 8, 8192, 8, 1, 0};
    /* Single pixels reach an image twice as fast from a square of items as from a row. */
    if (is_sampled(compute))
        return (struct tiling){METHOD_ONLY, 1, 1, 32, 16, 128, 0};
    return (struct tiling){METHOD_ONLY, 1, 1, 512, 1, 128, 0};
}

/* A CPU's work-item walks along whole rows. A GPU's takes one chunk of two rows. */
struct tiling tiling_for_conversion(const struct compute *compute)
{
    if (compute->lanes == LANES_VECTOR)
        return (struct tiling){METHOD_ONLY, 1, 1, FRAME_MAX_SIDE, 16, 1, 0};
    if (is_sampled(compute))
        return (struct tiling){METHOD_ONLY, 1, 1, 32, 32, 128, 0};
    return (struct tiling){METHOD_ONLY, 1, 1, 512, 2, 128, 0};
}

struct tiling tiling_for_neighbours(const struct compute *compute)
{
    if (compute->lanes == LANES_VECTOR)
        return (struct tiling){METHOD_ONLY, 1, 1, 256, 16, 1, 0};
    return (struct tiling){METHOD_ONLY, 1, 1, 64, 8, 128, 0};
}

struct tiling tiling_for_resize(const struct compute *compute, int taps)
{
    /* Only interpolation has rows to reuse, which pays for tall blocks. */
    if (compute->lanes == LANES_VECTOR)
        return (struct tiling){METHOD_ONLY, 1, 1, taps == 4 ? 320 : 640, taps > 1 ? 32 : 8, 1, 0};
    return (struct tiling){METHOD_ONLY, 1, 1, 256, max_int(2 * taps - 1, 1), 64, 0};
}

struct tiling tiling_for_gaussian(const struct compute *compute, int size, bool general)
{
    if (compute->lanes == LANES_VECTOR)
        return look_up(vector_gaussians, size);
    if (is_sampled(compute) && size <= sampled_gaussians[COUNT_OF(sampled_gaussians) - 1].largest)
        return look_up(sampled_gaussians, size);
    struct tiling tiling = look_up(scalar_gaussians, size);
    if (general)
        tiling.block_height = tiling.tile_height = 4;
    tiling.block_width -= 2 * round_up(size / 2, 4);
    return tiling;
}

struct tiling tiling_for_three_by_three(void)
{
    return (struct tiling){METHOD_THREE_BY_THREE, 1, 8, FRAME_MAX_SIDE, 32, 1, 0};
}

static int largest_vector_network(const struct compute *compute)
{
    /* Intel's compiler takes 5 s and more over larger ones. */
    if (!device_is_pocl(&compute->device))
        return 11;
    /* Histograms gain nothing from wide vectors, so they catch up later there. */
    return compute->lane_pixels == 16 ? 21 : 15;
}

struct tiling tiling_for_median(const struct compute *compute, int size)
{
    static const struct row *const tables[] = {[LANES_STANDARD] = standard_medians,
                                               [LANES_VECTOR] = vector_medians,
                                               [LANES_PACKED] = packed_medians};
    if (is_sampled(compute) && size == 3)
        return (struct tiling){METHOD_SAMPLED, 1, 8, 32, 32, 128, 0};
    bool is_vector = compute->lanes == LANES_VECTOR;
    if (is_vector && size == 3)
        return tiling_for_three_by_three();
    bool too_large = is_vector && size > largest_vector_network(compute);
    struct tiling tiling = look_up(tables[compute->lanes], too_large ? INT_MAX : size);
    if (tiling.method == METHOD_MEDIAN_DESCENDING) /* four strips of two chunks */
        tiling.block_width = 8 * compute->lane_pixels;
    /* The histograms of 16 columns take 34 KiB. */
    if (tiling.method == METHOD_MEDIAN_SLIDING && compute->device.local_bytes < 40 << 10)
        tiling.block_width /= 2;
    return tiling;
}

int tiling_band(const struct tiling *tiling, const struct compute *compute, int strips, int height,
                int size)
{
    /* More bands fill more of the device, but each starts by taking in a whole window's rows. */
    int at_once = (int)compute->device.compute_units * tiling->resident_groups;
    int best_band = height, least_cost = INT_MAX;
    for (int bands = 1; bands <= min_int(height, at_once); bands++) {
        int band = divide_up(height, bands);
        int cost = divide_up(strips * bands, at_once) * (band + size / 2);
        if (cost < least_cost) {
            least_cost = cost;
            best_band = band;
        }
    }
    return best_band;
}

struct launch tiling_launch(const struct tiling *tiling, cl_kernel kernel,
                            const struct surface *from, const struct surface *to)
{
    return (struct launch){
        .kernel = kernel,
        .memory = {from->memory, to->memory},
        .values = {to->width, to->height},
        .value_count = 2,
        .groups = {divide_up(to->width, tiling->block_width),
                   divide_up(to->height, tiling->block_height)},
    };
}

struct tiling_text tiling_define(const struct tiling *tiling)
{
    struct tiling_text defined;
    snprintf(defined.text, sizeof defined.text,
             "#define TILE_WIDTH %d\n#define TILE_HEIGHT %d\n#define BLOCK_CHUNKS (%d / CHUNK)\n"
             "#define BLOCK_TILES %d\n#define GROUP_ITEMS %d\n",
             tiling->tile_width, tiling->tile_height, tiling->block_width,
             tiling->block_height / tiling->tile_height, tiling->group_items);
    return defined;
}

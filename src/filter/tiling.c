#include "filter/tiling.h"

struct tiling tiling_for_copy(const struct compute *compute)
{
    if (compute->lanes == LANES_VECTOR)
        return (struct tiling){METHOD_COPY, 1, 8, 2048, 8, 1};
    return (struct tiling){METHOD_COPY, 1, 1, 512, 1, 128};
}

struct tiling tiling_for_gaussian(const struct compute *compute, int size)
{
    (void)size;
    if (compute->lanes == LANES_VECTOR)
        return (struct tiling){METHOD_GAUSSIAN, 1, 4, 1024, 4, 1};
    return (struct tiling){METHOD_GAUSSIAN, 1, 4, 128, 8, 128};
}

struct tiling tiling_for_median(const struct compute *compute, int size)
{
    if (compute->lanes == LANES_VECTOR)
        return (struct tiling){METHOD_MEDIAN_NETWORK, size > 5 ? 2 : 1, 8, 512, 8, 1};
    return (struct tiling){METHOD_MEDIAN_NETWORK, 4, 4, 128, 16, 128};
}

void tiling_write(const struct tiling *tiling, FILE *source)
{
    fprintf(source,
            "#define TILE_WIDTH %d\n#define TILE_HEIGHT %d\n#define BLOCK_RUNS (%d / RUN)\n"
            "#define BLOCK_TILES %d\n#define GROUP_ITEMS %d\n",
            tiling->tile_width, tiling->tile_height, tiling->block_width,
            tiling->block_height / tiling->tile_height, tiling->group_items);
}

#include "embedded.h"
#include "filter/filter.h"
#include "filter/network.h"

enum { SIZE };

struct network_writer {
    const struct network *network;
    FILE *source;
};

/* Writes the network as the macro NETWORK, for kernels/median_network.cl. */
static void write_network(const struct network *network, FILE *source)
{
    fputs("#define NETWORK", source);
    int turn = 0;
    for (int i = 0; i < network->count; i++) {
        const struct node *node = &network->nodes[i];
        if (!node->used)
            continue;
        if (node->kind == NODE_TAP) {
            fprintf(source, " TAP(v%d, %d, %d)", i, node->a, node->b);
        } else if (node->kind == NODE_MIN && node[1].used) {
            fprintf(source, " EXCHANGE(v%d, v%d, v%d, v%d, %d)", i, i + 1, node->a, node->b,
                    turn++);
            i++;
        } else {
            fprintf(source, " %s(v%d, v%d, v%d)", node->kind == NODE_MIN ? "LOWER" : "HIGHER", i,
                    node->a, node->b);
        }
    }
    for (int y = 0; y < network->shape.tile_height; y++)
        for (int x = 0; x < network->shape.tile_width; x++)
            fprintf(source, " MEDIAN(v%d, %d, %d)", network->medians[y][x], x, y);
    fputc('\n', source);
}

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source,
                         struct error *error)
{
    int size = (int)filter->spec.values[SIZE];
    filter->tiling = tiling_for_median(compute, size);
    tiling_write(&filter->tiling, source);
    struct network network;
    struct network_shape shape = {size, filter->tiling.tile_width, filter->tiling.tile_height};
    if (!network_generate(&network, shape, error))
        return false;
    write_network(&network, source);
    network_free(&network);
    fprintf(source, "#define RADIUS %d\n%s", size / 2, embedded_median_network_cl);
    return true;
}

const struct filter_type filter_median = {
    .name = "median",
    .title = "Median",
    .help = "removes specks and keeps edges; the same bytes as cv::medianBlur",
    .parameters = {[SIZE] = {"size", PARAMETER_WINDOW, 3, FILTER_MAX_SIZE, 3, "window width"}},
    .write_source = write_source,
    .enqueue = filter_enqueue_blocks,
};

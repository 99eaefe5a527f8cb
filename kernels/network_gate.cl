/* The person network's weights in local memory, and its gates, which scale each channel by a
 * function of all channels' means. */

#define MOST_CHANNELS 128
#define MAY_SKIP_BARRIERS PACKED_LANES /* PoCL miscompiles conditional ones */

/* A CPU takes a SPAN of a matrix's columns at once. A GPU has to wait long for each load, so it
 * starts a BATCH of them together. */
#if VECTOR_LANES
#define SPAN 8
#define BATCH 2
#define for_channels for_rolled
typedef float8 span __attribute__((aligned(4)));
#else
#define SPAN 1
#define BATCH 32
#define for_channels for_unrolled
typedef float span;
#endif

/* CHANNELS channels of one band of a layer's rows. */
struct job {
    struct network_layer layer;
    int channel, band;
};

struct group {
    float window[26 * CHANNELS];
    float matrix[(MOST_CHANNELS + 1) * CHANNELS]; /* the group's columns, with the gate applied */
    float vectors[3][MOST_CHANNELS];
    float partial[MOST_CHANNELS + GROUP_ITEMS * CHANNELS];
};

/* Adds up the rows of a matrix, each times its factor and with the biases, or else just the rows.
 * No result is below `least`. A GPU divides the rows among several items. */
INLINE void multiply(local float *result, global const float *matrix, int rows, int columns,
                     local const float *factors, bool weighted, float least, local float *partial)
{
    int slices = max(GROUP_ITEMS / max(columns, 1), 1);
    for_items (cell, slices * columns, SPAN) {
        int slice = VECTOR_LANES ? 0 : cell / columns, column = cell - slice * columns;
        span sum = weighted && slice == 0 ? *(global span *)(matrix + rows * columns + column) : 0;
        for_rolled (int first = slice; first < rows; first += BATCH / 2 * slices) {
            span values[BATCH / 2];
            for_unrolled (int i = 0; i < BATCH / 2; i++)
                values[i] =
                    *(global span *)(matrix + min(first + i * slices, rows - 1) * columns + column);
            for_unrolled (int i = 0, row = first; i < BATCH / 2; i++, row += slices)
                sum += values[i] * (row >= rows ? 0 : weighted ? factors[row] : 1);
        }
        *(local span *)(partial + cell) = sum;
    }
    group_barrier();
    for_items (column, columns, SPAN) {
        span sum = 0;
        _Pragma("unroll 8") for (int slice = 0; slice < slices; slice++) sum +=
            *(local span *)(partial + slice * columns + column);
        *(local span *)(result + column) = greater(sum, (span)(least));
    }
    group_barrier();
}

/* Scales the rows of the group's matrix. A layer without a gate, or without its first half, has
 * counts of 0 there.  */
INLINE void apply_gate(local struct group *group, global const float *tensors,
                       global const float *weights, const struct network_layer *layer)
{
    if (MAY_SKIP_BARRIERS && !layer->excite) {
        group_barrier();
        return;
    }
    int measured = layer->gate_channels, squeezed = layer->squeezed_channels;
    int gated = layer->excite ? layer->input_channels : 0;
    local float *means = group->vectors[0], *middle = group->vectors[1], *gate = group->vectors[2];
    multiply(means, tensors + layer->gate_shares, layer->gate_rows, measured, means, false,
             -INFINITY, group->partial);
    multiply(middle, weights + layer->squeeze, measured, squeezed, means, true, 0, group->partial);
    multiply(gate, weights + layer->excite, squeezed ? squeezed : measured, gated,
             squeezed ? middle : means, true, -INFINITY, group->partial);
    for_items (i, gated, LANES)
        CELLS_AT(local, gate + i) = logistic(CELLS_AT(local, gate + i));
    group_barrier();
    for_items (i, gated * CHANNELS, SPAN)
        *(local span *)(group->matrix + i) *= gate[(uint)i / CHANNELS];
    group_barrier();
}

/* Copies the work-group's columns of a matrix. */
INLINE void copy_columns(local float *to, global const float *matrix, int rows,
                         const struct job *job)
{
    _Pragma("unroll 3") for_items (i, rows * CHANNELS, SPAN) * (local span *)(to + i) =
        *(global span *)(matrix + (uint)i / CHANNELS * job->layer.channels + job->channel +
                         (uint)i % CHANNELS);
}

/* `sums` has each item's sum of each of the group's channels. */
INLINE void write_shares(local float *partial, global float *tensors, const struct job *job,
                         const float *sums)
{
    const struct network_layer *layer = &job->layer;
    int cell_count = (layer->height << layer->width_shift) / (layer->stride * layer->stride);
    if (MAY_SKIP_BARRIERS && layer->share_channels == 0)
        return;
    for_unrolled (int c = 0; c < CHANNELS; c++)
        partial[c * GROUP_ITEMS + ITEM] = sums[c];
    /* Each of two rounds leaves a sixteenth of the sums. */
    for_unrolled (int left = GROUP_ITEMS / 16, count = 16; left > 0;
                  count = left, left = left > 1) {
        group_barrier();
        if (ITEM < left * CHANNELS) {
            local float *own = partial + ITEM / left * GROUP_ITEMS + ITEM % left;
            float sum = 0;
            for_unrolled (int i = 0; i < count; i++)
                sum += own[i * left];
            *own = sum;
        }
    }
    group_barrier();
    for_items (c, min(CHANNELS, layer->share_channels - job->channel), 1)
        tensors[layer->shares + job->band * layer->share_channels + job->channel + c] =
            partial[c * GROUP_ITEMS] / cell_count;
}

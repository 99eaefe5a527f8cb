/* The person network's layers. A work-group makes CHANNELS channels of one band of rows, and a
 * work-item keeps them in registers for RUN vectors of cells. */

#define RUN (LANES == 16 ? 2 : 1)
#define ROWS (VECTOR_LANES ? 2 : 1) /* that a depthwise window makes at once */
#define MOST_CHANNELS 128
#define FIRST_CHANNEL ((int)get_group_id(0) * CHANNELS)
#define BAND ((int)get_group_id(1))
#define for_block(r, c)                                                                            \
    for_unrolled (int r = 0; r < RUN; r++)                                                         \
        for_unrolled (int c = 0; c < CHANNELS; c++)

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

struct group {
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
 * counts of 0 there. It meets the same barriers, as PoCL miscompiles conditional ones. */
INLINE void apply_gate(local struct group *group, global const float *tensors,
                       global const float *weights, global const struct network_layer *layer)
{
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
INLINE void copy_columns(local float *to, global const float *matrix, int rows, int columns)
{
    _Pragma("unroll 3") for_items (i, rows * CHANNELS, SPAN) * (local span *)(to + i) = *(
        global span *)(matrix + (uint)i / CHANNELS * columns + FIRST_CHANNEL + (uint)i % CHANNELS);
}

INLINE void load_matrix(local struct group *group, global const float *tensors,
                        global const float *weights, global const struct network_layer *layer)
{
    copy_columns(group->matrix, weights + layer->matrix, layer->input_channels + 1,
                 layer->channels);
    apply_gate(group, tensors, weights, layer);
}

/* Where channel 0 of a tensor has the cell with this number, counted along its rows. */
INLINE int place_of(int cell, int channels, int width_shift)
{
    return cell + (cell >> width_shift << width_shift) * (channels - 1);
}

INLINE cells activated(cells value, int activation)
{
    if (activation == ACTIVATION_HARD_SWISH)
        return value * held_to(value * (1.0f / 6) + 0.5f, 0, 1);
    return activation == ACTIVATION_RELU ? at_least(value, 0) : value;
}

/* Each activation gets code of its own, so that nothing is decided for each cell. */
INLINE void activate(cells block[RUN][CHANNELS], int activation)
{
    for_unrolled (int kind = ACTIVATION_RELU; kind <= ACTIVATION_HARD_SWISH; kind++)
        if (kind == activation)
            for_block(r, c) block[r][c] = activated(block[r][c], kind);
}

INLINE void convolve(cells block[RUN][CHANNELS], local const float *matrix,
                     global const float *input, int count, int width_shift, int cell)
{
    global const float *from[RUN];
    for_unrolled (int r = 0; r < RUN; r++)
        from[r] = input + place_of(cell + r * LANES, count, width_shift);
    for_block(r, c) block[r][c] = matrix[count * CHANNELS + c];
    /* The count is a multiple of 8. */
    for_rolled (int first = 0; first < count; first += BATCH) {
        cells values[BATCH][RUN];
        for_unrolled (int i = 0; i < BATCH; i++)
            for_unrolled (int r = 0; r < RUN; r++)
                values[i][r] = first + i / 8 * 8 < count
                                   ? CELLS_AT(global, from[r] + ((first + i) << width_shift))
                                   : 0;
        for_unrolled (int i = 0; i < BATCH; i++)
            if (first + i / 8 * 8 < count)
                for_block(r, c) block[r][c] += values[i][r] * matrix[(first + i) * CHANNELS + c];
    }
}

/* `sums` has each item's sum of each of the group's channels. */
INLINE void write_shares(local float *partial, global float *tensors,
                         global const struct network_layer *layer, const float *sums,
                         int cell_count)
{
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
    for_items (c, min(CHANNELS, layer->share_channels - FIRST_CHANNEL), 1)
        tensors[layer->shares + BAND * layer->share_channels + FIRST_CHANNEL + c] =
            partial[c * GROUP_ITEMS] / cell_count;
}

/* A 3x3 convolution with a stride of 2, of a picture that is twice the layer's size. */
INLINE void convolve_picture(cells block[RUN][CHANNELS], local const float *matrix,
                             global const float *picture, int height, int cell)
{
    int x = cell % (NETWORK_WIDTH / 2) * 2, y = cell / (NETWORK_WIDTH / 2) * 2;
    for_block(r, c) block[r][c] = matrix[27 * CHANNELS + c];
    for_rolled (int row = 0; row < min(3, 2 * height - y); row++) {
        for_unrolled (int column = 0; column < 3; column++) {
            places colours[RUN];
            for_unrolled (int r = 0; r < RUN; r++) {
                int left = x + 2 * r * LANES + column;
                colours[r] =
                    as_places(EVERY_SECOND(global, picture + (y + row) * NETWORK_WIDTH + left));
                if (column == 2)
                    colours[r] =
                        places_from(0) * 2 < NETWORK_WIDTH - left ? colours[r] : (places)(0);
            }
            for_unrolled (int i = 0; i < 3; i++)
                for_block(r, c) block[r][c] += levels_of(colours[r], 2 - i) *
                                               matrix[((row * 3 + column) * 3 + i) * CHANNELS + c];
        }
    }
}

/* The first layer, and those that have only a 1x1 convolution. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void pointwise(global float *tensors, global const float *weights,
                                                 global const struct network_layer *layers,
                                                 int index)
{
    local struct group group;
    const struct network_layer layer = layers[index];
    load_matrix(&group, tensors, weights, layers + index);
    int shift = layer.width_shift, top = BAND * layer.band;
    cells totals[CHANNELS] = {0};
    for_items (i, min(layer.band, layer.height - top) << shift, RUN * LANES) {
        int cell = (top << shift) + i;
        cells block[RUN][CHANNELS];
        if (index == 0)
            convolve_picture(block, group.matrix, tensors + layer.input, layer.height, cell);
        else
            convolve(block, group.matrix, tensors + layer.input, layer.input_channels, shift, cell);
#define OWN(tensor, r, c)                                                                          \
    CELLS_AT(global, tensors + (tensor) + place_of(cell + r * LANES, layer.channels, shift) +      \
                         ((FIRST_CHANNEL + c) << shift))
        if (layer.addend)
            for_block(r, c) block[r][c] += OWN(layer.addend, r, c);
        activate(block, layer.activation);
        for_block(r, c) totals[c] += OWN(layer.output, r, c) = block[r][c];
    }
    float sums[CHANNELS];
    for_unrolled (int c = 0; c < CHANNELS; c++)
        sums[c] = total_of(totals[c]);
    write_shares(group.partial, tensors, layers + index, sums, layer.height << shift);
}

/* A doubled cell lies a quarter of the way from its own to the neighbour on its side. */
INLINE void add_doubled(cells block[RUN][CHANNELS], global const float *tensors,
                        const struct network_layer *layer, int cell)
{
    int shift = layer->width_shift - 1, y = cell >> layer->width_shift;
    int rows[2] = {y / 2, min(max((y - 1) >> 1, 0) + y % 2, layer->height / 2 - 1)};
    for_unrolled (int r = 0; r < RUN; r++) {
        places x = places_from(cell + r * LANES - (y << layer->width_shift));
        places left = places_within((x - 1) >> 1, 1 << shift);
        places right = places_within((x + 1) >> 1, 1 << shift);
        cells share = 0.75f - 0.5f * cells_of(x & 1);
        for_unrolled (int c = 0; c < CHANNELS; c++) {
            for_unrolled (int i = 0; i < 2; i++) {
                global const float *row =
                    tensors + layer->addend +
                    (((2 * rows[i] + 1) * layer->channels + FIRST_CHANNEL + c) << shift);
                float weight = i ? 0.25f : 0.75f;
                block[r][c] += gather_near(row, left) * ((1 - share) * weight);
                block[r][c] += gather_near(row, right) * (share * weight);
            }
        }
    }
}

/* Runs one channel's window over the tile, and gives the sum of its results. `size` and `stride`
 * have to be known at compile time. */
INLINE float slide_window(local const float *tile, global float *tensors, local const float *window,
                          const struct network_layer *layer, int c, int rows, int size, int stride)
{
    int shift = layer->width_shift - (stride - 1), padding = (size - stride) / 2;
    int pitch = CHANNELS * ((1 << layer->width_shift) + TILE_GAP);
    float taps[26];
    for_unrolled (int i = 0; i <= size * size; i++)
        taps[i] = window[i * CHANNELS + c];
    cells total = 0;
    for_items (cell, rows / ROWS << shift, LANES) {
        int y = (cell >> shift) * ROWS, x = cell & ((1 << shift) - 1);
        local const float *corner = tile + y * stride * pitch + x * stride - padding;
        cells sums[ROWS];
        for_unrolled (int i = 0; i < ROWS; i++)
            sums[i] = taps[size * size];
        for_unrolled (int row = 0; row < size + (ROWS - 1) * stride; row++) {
            for_unrolled (int column = 0; column < size; column++) {
                local const float *place = corner + row * pitch + column;
                cells value = stride == 2 ? EVERY_SECOND(local, place) : CELLS_AT(local, place);
                for_unrolled (int i = 0; i < ROWS; i++)
                    if (row >= i * stride && row < i * stride + size)
                        sums[i] += value * taps[(row - i * stride) * size + column];
            }
        }
        for_unrolled (int i = 0; i < ROWS; i++) {
            /* Of the network's windows, the large ones end in a hard swish. */
            cells result = activated(sums[i], size == 5 ? ACTIVATION_HARD_SWISH : ACTIVATION_RELU);
            if (size == 3 && stride == 1 && layer->keeps_input)
                result += CELLS_AT(local, corner + (i + 1) * pitch + 1);
            int row = BAND * layer->band + y + i;
            CELLS_AT(global, tensors + layer->output + x +
                                 ((row * layer->channels + FIRST_CHANNEL + c) << shift)) = result;
            total += result;
        }
    }
    return total_of(total);
}

/* A 1x1 convolution into a tile in local memory, and a depthwise one from there. The tile is laid
 * out like a tensor, but has TILE_GAP zeros before each channel's row and after the last. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void depthwise(global float *tensors, global const float *weights,
                                                 global const struct network_layer *layers,
                                                 int index)
{
    local struct group group;
    local float tile[TILE_CELLS] __attribute__((aligned(64))), window[26 * CHANNELS];
    const struct network_layer layer = layers[index];
    int shift = layer.width_shift, pitch = (1 << shift) + TILE_GAP;
    int rows = min(layer.band, layer.height / layer.stride - BAND * layer.band);
    int top = BAND * layer.band * layer.stride - (layer.size - layer.stride) / 2;
    int tile_rows = (rows - 1) * layer.stride + layer.size;
    int first = max(top, 0), end = min(top + tile_rows, layer.height);

    for_items (i, (tile_rows * CHANNELS + 1) * TILE_GAP, LANES)
        CELLS_AT(local, tile + i / TILE_GAP * pitch + i % TILE_GAP) = 0;
    for_items (i, (first - top) * CHANNELS * pitch, LANES)
        CELLS_AT(local, tile + i) = 0;
    for_items (i, (top + tile_rows - end) * CHANNELS * pitch, LANES)
        CELLS_AT(local, tile + (end - top) * CHANNELS * pitch + i) = 0;
    copy_columns(window, weights + layer.window, layer.size * layer.size + 1, layer.channels);
    load_matrix(&group, tensors, weights, layers + index);

    for_items (i, (end - first) << shift, RUN * LANES) {
        int cell = (first << shift) + i;
        cells block[RUN][CHANNELS];
        convolve(block, group.matrix, tensors + layer.input, layer.input_channels, shift, cell);
        if (layer.addend)
            add_doubled(block, tensors, &layer, cell);
        activate(block, layer.activation);
        for_block(r, c)
        {
            int y = (cell + r * LANES) >> shift, x = cell + r * LANES - (y << shift);
            CELLS_AT(local, tile + ((y - top) * CHANNELS + c) * pitch + TILE_GAP + x) = block[r][c];
        }
    }
    group_barrier();

    float sums[CHANNELS];
    for_unrolled (int kind = 0; kind < 4; kind++) {
        int size = 3 + kind / 2 * 2, stride = 1 + kind % 2;
        if (size == layer.size && stride == layer.stride)
            for_channels (int c = 0; c < CHANNELS; c++)
                sums[c] = slide_window(tile + c * pitch + TILE_GAP, tensors, window, &layer, c,
                                       rows, size, stride);
    }
    write_shares(group.partial, tensors, layers + index, sums,
                 (layer.height << shift) / (layer.stride * layer.stride));
}

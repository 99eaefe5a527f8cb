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

/* A CPU takes eight channels of a matrix at once. */
#if VECTOR_LANES
#define SPAN 8
#define for_channels for_rolled
typedef float8 span __attribute__((aligned(4)));
#else
#define SPAN 1
#define for_channels for_unrolled
typedef float span;
#endif

struct group {
    float matrix[(MOST_CHANNELS + 1) * CHANNELS]; /* the group's columns, with the gate applied */
    float vectors[2][MOST_CHANNELS];
    float partial[MOST_CHANNELS + GROUP_ITEMS * CHANNELS];
};

/* Adds up the rows of a matrix, each times its factor and with the biases, or else just the rows.
 * A GPU divides the rows among several items. */
INLINE void multiply(local float *result, global const float *matrix, int rows, int columns,
                     local const float *factors, bool weighted, local float *partial)
{
    int slices = max(GROUP_ITEMS / columns, 1);
    for_items(cell, slices * columns, SPAN)
    {
        int slice = VECTOR_LANES ? 0 : cell / columns, column = cell - slice * columns;
        span sum = weighted && slice == 0 ? *(global span *)(matrix + rows * columns + column) : 0;
        _Pragma("unroll 4") for (int row = slice; row < rows; row += slices) sum +=
            *(global span *)(matrix + row * columns + column) * (weighted ? factors[row] : 1);
        *(local span *)(partial + cell) = sum;
    }
    group_barrier();
    for_items(column, columns, SPAN)
    {
        span sum = 0;
        for (int slice = 0; slice < slices; slice++)
            sum += *(local span *)(partial + slice * columns + column);
        *(local span *)(result + column) = sum;
    }
    group_barrier();
}

/* Leaves the gate's factors in the first vector. */
LARGE void open_gate(local struct group *group, global const float *tensors,
                     global const float *weights, constant struct network_layer *layer)
{
    local float *first = group->vectors[0], *second = group->vectors[1];
    int count = layer->gate_channels;
    multiply(second, tensors + layer->gate_shares, layer->gate_rows, count, first, false,
             group->partial);
    if (layer->squeeze) {
        multiply(first, weights + layer->squeeze, count, layer->squeezed_channels, second, true,
                 group->partial);
        count = layer->squeezed_channels;
        for_items(i, count, 1) second[i] = first[i] > 0 ? first[i] : 0;
        group_barrier();
    }
    multiply(first, weights + layer->excite, count, layer->input_channels, second, true,
             group->partial);
    for_items(i, layer->input_channels, LANES) CELLS_AT(local, first + i) =
        logistic(CELLS_AT(local, first + i));
    group_barrier();
}

INLINE void load_matrix(local struct group *group, global const float *tensors,
                        global const float *weights, constant struct network_layer *layer)
{
    if (layer->excite)
        open_gate(group, tensors, weights, layer);
    for_items(i, (layer->input_channels + 1) * CHANNELS, SPAN)
    {
        int row = (uint)i / CHANNELS, column = FIRST_CHANNEL + (uint)i % CHANNELS;
        float gate = layer->excite && row < layer->input_channels ? group->vectors[0][row] : 1;
        *(local span *)(group->matrix + i) =
            *(global span *)(weights + layer->matrix + row * layer->channels + column) * gate;
    }
    group_barrier();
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
    /* A GPU waits for eight loads at once. */
    for_rolled (int i = 0; i < count; i += VECTOR_LANES ? 2 : 8)
        for_unrolled (int k = i; k < i + (VECTOR_LANES ? 2 : 8); k++)
            for_block(r, c) block[r][c] +=
                CELLS_AT(global, from[r] + (k << width_shift)) * matrix[k * CHANNELS + c];
}

/* `sums` has each item's sum of each of the group's channels. */
INLINE void write_shares(local float *partial, global float *tensors,
                         constant struct network_layer *layer, const float *sums, int cell_count)
{
    if (layer->share_channels == 0)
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
    for_items(c, min(CHANNELS, layer->share_channels - FIRST_CHANNEL), 1)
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
                                                 constant struct network_layer *layers, int index)
{
    local struct group group;
    const struct network_layer layer = layers[index];
    load_matrix(&group, tensors, weights, layers + index);
    int shift = layer.width_shift, top = BAND * layer.band;
    cells totals[CHANNELS] = {0};
    for_items(i, min(layer.band, layer.height - top) << shift, RUN * LANES)
    {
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
INLINE float slide_window(local const float *tile, global float *tensors,
                          global const float *weights, const struct network_layer *layer, int c,
                          int rows, int size, int stride)
{
    int shift = layer->width_shift - (stride - 1), padding = (size - stride) / 2;
    int pitch = CHANNELS * ((1 << layer->width_shift) + TILE_GAP);
    float taps[26];
    for_unrolled (int i = 0; i <= size * size; i++)
        taps[i] = weights[layer->window + i * layer->channels + FIRST_CHANNEL + c];
    cells total = 0;
    for_items(cell, rows / ROWS << shift, LANES)
    {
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
                                                 constant struct network_layer *layers, int index)
{
    local struct group group;
    local float tile[TILE_CELLS] __attribute__((aligned(64)));
    const struct network_layer layer = layers[index];
    int shift = layer.width_shift, pitch = (1 << shift) + TILE_GAP;
    int rows = min(layer.band, layer.height / layer.stride - BAND * layer.band);
    int top = BAND * layer.band * layer.stride - (layer.size - layer.stride) / 2;
    int tile_rows = (rows - 1) * layer.stride + layer.size;
    int first = max(top, 0), end = min(top + tile_rows, layer.height);

    for_items(i, (tile_rows * CHANNELS + 1) * TILE_GAP, LANES)
        CELLS_AT(local, tile + i / TILE_GAP * pitch + i % TILE_GAP) = 0;
    for_items(i, (first - top) * CHANNELS * pitch, LANES) CELLS_AT(local, tile + i) = 0;
    for_items(i, (top + tile_rows - end) * CHANNELS * pitch, LANES)
        CELLS_AT(local, tile + (end - top) * CHANNELS * pitch + i) = 0;
    load_matrix(&group, tensors, weights, layers + index);

    for_items(i, (end - first) << shift, RUN * LANES)
    {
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
            for_channels(int c = 0; c < CHANNELS; c++) sums[c] = slide_window(
                tile + c * pitch + TILE_GAP, tensors, weights, &layer, c, rows, size, stride);
    }
    write_shares(group.partial, tensors, layers + index, sums,
                 (layer.height << shift) / (layer.stride * layer.stride));
}

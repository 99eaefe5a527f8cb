/* The person network's layers. A work-item keeps a block in registers: RUN vectors of cells, in a
 * PART of the job's channels. Each weight that it loads then serves all of those vectors. */

#define RUN (LANES >= 8 ? 2 : 1)
#define PART (LANES == 8 ? CHANNELS / 2 : CHANNELS)
#define ROWS (VECTOR_LANES ? 2 : 1) /* that a depthwise window makes at once */
#define for_block(r, c)                                                                            \
    for_unrolled (int c = 0; c < PART; c++)                                                        \
        for_unrolled (int r = 0; r < RUN; r++)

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
INLINE void activate(cells block[RUN][PART], int activation)
{
    for_unrolled (int kind = ACTIVATION_RELU; kind <= ACTIVATION_HARD_SWISH; kind++)
        if (kind == activation)
            for_block (r, c)
                block[r][c] = activated(block[r][c], kind);
}

INLINE void convolve(cells block[RUN][PART], local const float *matrix, global const float *input,
                     int count, int width_shift, int cell)
{
    global const float *from[RUN];
    for_unrolled (int r = 0; r < RUN; r++)
        from[r] = input + place_of(cell + r * LANES, count, width_shift);
    for_block (r, c)
        block[r][c] = (matrix + count * CHANNELS)[c];
    /* The count is a multiple of 8. Pointers are moved, as each index costs a CPU instructions. */
    for_rolled (int left = count; left > 0; left -= BATCH, matrix += BATCH * CHANNELS) {
        cells values[BATCH][RUN];
        for_unrolled (int i = 0; i < BATCH; i++)
            for_unrolled (int r = 0; r < RUN; from[r++] += 1 << width_shift)
                values[i][r] = i / 8 * 8 < left ? CELLS_AT(global, from[r]) : 0;
        for_unrolled (int i = 0; i < BATCH; i++)
            if (i / 8 * 8 < left)
                for_block (r, c)
                    block[r][c] += values[i][r] * matrix[i * CHANNELS + c];
    }
}

/* A 3x3 convolution with a stride of 2, of a picture that is twice the layer's size. */
INLINE void convolve_picture(cells block[RUN][PART], local const float *matrix,
                             global const float *picture, int height, int cell)
{
    int x = cell % (NETWORK_WIDTH / 2) * 2, y = cell / (NETWORK_WIDTH / 2) * 2;
    for_block (r, c)
        block[r][c] = matrix[PICTURE_INPUTS * CHANNELS + c];
    picture += y * NETWORK_WIDTH + x;
    for_rolled (int row = 0; row < min(3, 2 * height - y);
                row++, picture += NETWORK_WIDTH, matrix += 9 * CHANNELS) {
        for_unrolled (int column = 0; column < 3; column++) {
            places colours[RUN];
            for_unrolled (int r = 0; r < RUN; r++) {
                int left = 2 * r * LANES + column;
                colours[r] = as_places(EVERY_SECOND(global, picture + left));
                if (column == 2)
                    colours[r] =
                        places_from(0) * 2 < NETWORK_WIDTH - x - left ? colours[r] : (places)(0);
            }
            for_unrolled (int i = 0; i < 3; i++)
                for_block (r, c)
                    block[r][c] +=
                        levels_of(colours[r], 2 - i) * matrix[(column * 3 + i) * CHANNELS + c];
        }
    }
}

/* A doubled cell lies a quarter of the way from its own to the neighbour on its side. */
INLINE void add_doubled(cells block[RUN][PART], global const float *tensors,
                        const struct network_layer *layer, int channel, int cell)
{
    int shift = layer->width_shift - 1, y = cell >> layer->width_shift;
    int rows[2] = {y / 2, min(max((y - 1) >> 1, 0) + y % 2, layer->height / 2 - 1)};
    for_unrolled (int r = 0; r < RUN; r++) {
        places x = places_from(cell + r * LANES - (y << layer->width_shift));
        cells share = 0.75f - 0.5f * cells_of(x & 1);
        for_unrolled (int c = 0; c < PART; c++) {
            for_unrolled (int side = 0; side < 2; side++) {
                /* On a CPU, one load of each row has the cells of both sides. */
                places column = places_within((x - 1 + 2 * side) >> 1, 1 << shift);
                int start = VECTOR_LANES ? max((LANE(x, 0) - 1) >> 1, 0) : LANE(column, 0);
                cells near[2];
                for_unrolled (int i = 0; i < 2; i++)
                    near[i] = CELLS_AT(
                        global, tensors + layer->addend + start +
                                    (((2 * rows[i] + 1) * layer->channels + channel + c) << shift));
                block[r][c] += permuted(blend(near[0], near[1], 0.25f), column - start) *
                               (side ? share : 1 - share);
            }
        }
    }
}

/* In a tensor with the shape of the 1x1 convolution's result. */
INLINE global float *own_cells(global float *tensor, const struct network_layer *layer, int channel,
                               int cell)
{
    return tensor +
           (place_of(cell, layer->channels, layer->width_shift) + (channel << layer->width_shift));
}

/* The 1x1 convolution, its addend and its activation. */
INLINE void make_block(cells block[RUN][PART], local const float *matrix, global float *tensors,
                       const struct network_layer *layer, int channel, int cell)
{
    if (layer->input_channels == PICTURE_INPUTS)
        convolve_picture(block, matrix, tensors + layer->input, layer->height, cell);
    else
        convolve(block, matrix, tensors + layer->input, layer->input_channels, layer->width_shift,
                 cell);
    if (layer->addend && layer->window)
        add_doubled(block, tensors, layer, channel, cell);
    else if (layer->addend)
        for_block (r, c)
            block[r][c] += CELLS_AT(
                global, own_cells(tensors + layer->addend, layer, channel + c, cell + r * LANES));
    activate(block, layer->activation);
}

/* Runs one channel's window over the tile, and gives the sum of its results. `size` and `stride`
 * have to be known at compile time. */
INLINE float slide_window(local const float *tile, global float *tensors, local const float *window,
                          const struct job *job, int c, int rows, int size, int stride)
{
    const struct network_layer *layer = &job->layer;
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
            int row = job->band * layer->band + y + i;
            CELLS_AT(global, tensors + layer->output + x +
                                 ((row * layer->channels + job->channel + c) << shift)) = result;
            total += result;
        }
    }
    return total_of(total);
}

/* Puts zeros into the tile's gaps, and into its rows that are outside the tensor. */
INLINE void clear_margins(local float *tile, int pitch, int rows, int rows_above, int rows_below)
{
    for_items (i, (rows * CHANNELS + 1) * TILE_GAP, LANES)
        CELLS_AT(local, tile + i / TILE_GAP * pitch + i % TILE_GAP) = 0;
    for_items (i, rows_above * CHANNELS * pitch, LANES)
        CELLS_AT(local, tile + i) = 0;
    for_items (i, rows_below * CHANNELS * pitch, LANES)
        CELLS_AT(local, tile + (rows - rows_below) * CHANNELS * pitch + i) = 0;
}

/* The 1x1 convolution goes straight to the output, or else into the tile for the depthwise one. */
INLINE void do_job(local struct group *group, local float *tile, global float *tensors,
                   global const float *weights, const struct job *job)
{
    const struct network_layer *layer = &job->layer;
    int shift = layer->width_shift, pitch = (1 << shift) + TILE_GAP;
    int rows = min(layer->band, layer->height / layer->stride - job->band * layer->band);
    int top = job->band * layer->band * layer->stride - (layer->size - layer->stride) / 2;
    int tile_rows = (rows - 1) * layer->stride + layer->size;
    int first = max(top, 0), end = min(top + tile_rows, layer->height);
    if (layer->window) {
        clear_margins(tile, pitch, tile_rows, first - top, top + tile_rows - end);
        copy_columns(group->window, weights + layer->window, layer->size * layer->size + 1, job);
    }
    copy_columns(group->matrix, weights + layer->matrix, layer->input_channels + 1, job);
    apply_gate(group, tensors, weights, layer);

    cells totals[CHANNELS] = {0};
    for_unrolled (int part = 0; part < CHANNELS; part += PART) {
        for_items (i, (end - first) << shift, RUN * LANES) {
            int cell = (first << shift) + i;
            cells block[RUN][PART];
            make_block(block, group->matrix + part, tensors, layer, job->channel + part, cell);
            for_unrolled (int r = 0; r < RUN; r++, cell += LANES) {
                local float *in_tile = tile + (((cell >> shift) - top) * CHANNELS + part) * pitch +
                                       TILE_GAP + (cell & ((1 << shift) - 1));
                global float *output =
                    own_cells(tensors + layer->output, layer, job->channel + part, cell);
                if (layer->window)
                    for_unrolled (int c = 0; c < PART; c++, in_tile += pitch)
                        CELLS_AT(local, in_tile) = block[r][c];
                else
                    for_unrolled (int c = 0; c < PART; c++, output += 1 << shift)
                        totals[part + c] += CELLS_AT(global, output) = block[r][c];
            }
        }
    }
    group_barrier();

    float sums[CHANNELS];
    for_unrolled (int c = 0; c < CHANNELS; c++)
        sums[c] = total_of(totals[c]);
    for_unrolled (int kind = 0; kind < 4; kind++) {
        int size = 3 + kind / 2 * 2, stride = 1 + kind % 2;
        if (size == layer->size && stride == layer->stride)
            for_channels (int c = 0; c < CHANNELS; c++)
                sums[c] = slide_window(tile + c * pitch + TILE_GAP, tensors, group->window, job, c,
                                       rows, size, stride);
    }
    write_shares(group->partial, tensors, job, sums);
}

/* A launch has a work-group for each job of one layer. On a CPU it may instead have just one, which
 * does all jobs of the layers from `first` to `last`. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void network(global float *tensors, global const float *weights,
                                               global const struct network_layer *layers, int first,
                                               int last)
{
    local struct group group;
    /* It is laid out like a tensor, with TILE_GAP zeros round each channel's row. */
    local float tile[TILE_CELLS] __attribute__((aligned(64)));
    struct job job = {layers[first], get_group_id(0) * CHANNELS, get_group_id(1)};
    do {
        do_job(&group, tile, tensors, weights, &job);
        if (!VECTOR_LANES || get_num_groups(0) * get_num_groups(1) > 1)
            return;
        job.channel = (job.channel + CHANNELS) % job.layer.channels;
        job.band += job.channel == 0;
        if (job.band * job.layer.band * job.layer.stride >= job.layer.height && ++first <= last)
            job = (struct job){layers[first], 0, 0};
    } while (first <= last);
}

/* Blurs the room without the person. `gather` sums colours and their weights in square cells of
 * 1 << shift pixels a side. `blur` smooths both sums, divides them, and writes a backdrop's rows.
 *
 * The filter defines GUIDE, and with it cell_sums(), and may_hold_room() and room_weights() for
 * four rows at once. The host
 * defines GATHER_WIDTH, MAX_COLUMNS and MAX_RADIUS. Each row of cells holds four planes: blue,
 * green and red times the weight, and the weight. */

#define PLANE_LENGTH(columns) ROUND_UP(columns, 16)
#if VECTOR_LANES
typedef floats stored_floats __attribute__((aligned(4)));
#define floats_from(place) (*(local const stored_floats *)(place))
#else
typedef floats stored_floats;
#define floats_from(place) vload4(0, place)
#endif

/* For each quad: the sums of neighbours in `a`, and then those in `b`. */
INLINE floats add_neighbours(floats a, floats b)
{
#if VECTOR_LANES
#define LEFTS(i) i / 4, i / 4 + 2, CHUNK + i / 4, CHUNK + i / 4 + 2
#define RIGHTS(i) LEFTS((i + 4))
    return __builtin_shufflevector(a, b, EACH_QUAD(LEFTS)) +
           __builtin_shufflevector(a, b, EACH_QUAD(RIGHTS));
#else
    return (floats)(a.even + a.odd, b.even + b.odd);
#endif
}

/* Gives the mean colours of four rows, and their least alpha in `least`. */
INLINE colours mean_of_four(SOURCE source, int2 size, int x, int top, chunk *least)
{
    chunk values[4], blue_red = 0, green = 0;
    if (chunk_is_whole(size, x))
        for_unrolled (int i = 0; i < 4; i++)
            values[i] = read_chunk(source, size, x, top + i, true);
    else
        for_unrolled (int i = 0; i < 4; i++)
            values[i] = read_chunk(source, size, x, top + i, false);
#if !IMAGE_FRAMES
    for_unrolled (int i = 0; i < 4; i++)
        expect(ROW_OF(source, size, top + i) + x + 64);
#endif
    *least = values[0];
    for_unrolled (int i = 0; i < 4; i++) {
        blue_red += values[i] & 0xff00ff;
        green += values[i] & 0xff00;
        *least = values[i] < *least ? values[i] : *least;
    }
    return (colours){floats_of(blue_red & 0xffff) * 0.25f, floats_of(green) * (0.25f / 256),
                     floats_of(blue_red >> 16) * 0.25f};
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void gather(SOURCE source, GUIDE guide, global float *cells,
                                              int width, int height, int shift, int columns,
                                              int transparent)
{
    local float4 quads[GATHER_WIDTH / 4] __attribute__((aligned(64)));
    int2 size = (int2)(width, height);
    int left = get_group_id(0) * GATHER_WIDTH, row = get_group_id(1);
    int span = min((columns << shift) - left, GATHER_WIDTH);
    for_rolled (int x = left + ITEM * CHUNK; x < left + span; x += GROUP_ITEMS * CHUNK) {
        colours sums = {0};
        floats total = 0;
        for_rolled (int top = row << shift; top < (row + 1) << shift; top += 4) {
            if (VECTOR_LANES && !may_hold_room(guide, size, x, top))
                continue;
            chunk least;
            colours colour = mean_of_four(source, size, x, top, &least);
            floats weight =
                room_weights(guide, size, x, top, colour) * opacity_of(least, transparent);
            sums = added(sums, weight, colour);
            total += weight;
        }
        *(local floats *)(quads + (x - left) / 4) =
            add_neighbours(add_neighbours(sums.blue, sums.green), add_neighbours(sums.red, total));
    }
    group_barrier();

    int length = PLANE_LENGTH(columns), first = left >> shift;
    bool is_last = left + span == columns << shift;
    global float *out = cells + 4 * row * length + first;
    float per_column = 4.0f / (1 << 2 * shift);
    for_rolled (int i = ITEM; i < (is_last ? length - first : span >> shift); i += GROUP_ITEMS) {
        float4 sums = 0;
        if (first + i < columns) {
            for_rolled (int k = i << (shift - 2); k < (i + 1) << (shift - 2); k++)
                sums += quads[k];
            sums = cell_sums(guide, sums * per_column);
        }
        out[i] = sums.x;
        out[length + i] = sums.y;
        out[2 * length + i] = sums.z;
        out[3 * length + i] = sums.w;
    }
}

INLINE chunk counted_from(int first)
{
    chunk numbers;
    for_unrolled (int i = 0; i < CHUNK; i++)
        WORD(numbers, i) = i;
    return numbers + (uint)first;
}

/* The places rise, and lie within a chunk of the first, so a CPU can pick them by one shuffle. */
INLINE chunk picked(local const uint *words, integers places)
{
    chunk result;
#if VECTOR_LANES
    chunk near = *(local const stored_chunk *)(words + places.x);
    places -= places.x;
    for_unrolled (int i = 0; i < CHUNK; i++)
        result[i] = near[places[i]];
#else
    result = (chunk)(words[places.x], words[places.y], words[places.z], words[places.w]);
#endif
    return result;
}

/* A work-group makes one row. Cells outside the frame weigh nothing. */
kernel GROUP_SIZE(BLUR_ITEMS, 1) void blur(global const float *cells, global uint *rows, int width,
                                           int shift, int columns, int count, int radius,
                                           float sigma)
{
    local float taps[2 * MAX_RADIUS + CHUNK] __attribute__((aligned(64)));
    local float planes[4][MAX_COLUMNS + 2 * MAX_RADIUS] __attribute__((aligned(64)));
    local uint smooth[MAX_COLUMNS + CHUNK] __attribute__((aligned(64)));
    int row = get_group_id(0), length = PLANE_LENGTH(columns);
    int item = BLUR_ITEMS == 1 ? 0 : (int)get_local_id(0);
    for_rolled (int i = item * CHUNK; i <= 2 * radius; i += BLUR_ITEMS * CHUNK) {
        floats distance = floats_of(counted_from(i)) - (float)radius;
        *(local floats *)(taps + i) = exp(distance * distance * (-0.5f / (sigma * sigma)));
    }
    for_rolled (int i = item; i < 4 * MAX_RADIUS; i += BLUR_ITEMS) {
        local float *margin = planes[i / MAX_RADIUS] + i % MAX_RADIUS;
        margin[0] = margin[MAX_RADIUS + length] = 0;
    }
    group_barrier();

    for_rolled (int x = item * CHUNK; x < length; x += BLUR_ITEMS * CHUNK) {
        floats sums[4] = {0};
        for (int y = max(row - radius, 0); y <= min(row + radius, count - 1); y++)
            for_unrolled (int i = 0; i < 4; i++)
                sums[i] += taps[y - row + radius] *
                           *(global const stored_floats *)(cells + (4 * y + i) * length + x);
        for_unrolled (int i = 0; i < 4; i++)
            *(local floats *)(planes[i] + MAX_RADIUS + x) = sums[i];
    }
    group_barrier();

    for_rolled (int x = item * CHUNK; x < length; x += BLUR_ITEMS * CHUNK) {
        floats sums[4] = {0};
        for (int k = -radius; k <= radius; k++)
            for_unrolled (int i = 0; i < 4; i++)
                sums[i] += taps[k + radius] * floats_from(planes[i] + MAX_RADIUS + x + k);
        floats scale = 1 / (sums[3] + 1e-30f);
        *(local chunk *)(smooth + x) = to_colour(sums[0] * scale, sums[1] * scale, sums[2] * scale);
    }
    group_barrier();

    for_rolled (int x = item * CHUNK; x < width; x += BLUR_ITEMS * CHUNK) {
        integers places = (as_integers(2 * counted_from(x) + 1) << 7 >> shift) - 128;
        integers last = (columns - 1) << 8;
        places = places < 0 ? (integers)(0) : places > last ? last : places;
        *(global stored_chunk *)(rows + row * PITCH((int2)(width)) + x) =
            between(picked(smooth, places >> 8), picked(smooth, (places + 255) >> 8),
                    as_chunk(places & 255));
    }
}

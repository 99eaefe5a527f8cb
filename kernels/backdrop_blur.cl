/* Blurs the room without the person. `gather` sums colours and their weights in square cells of
 * 1 << shift pixels a side. `blur` smooths both sums, divides them, and writes a backdrop's rows.
 *
 * The filter defines GUIDE, and with it may_hold_room(), room_weights() and cell_sums(). The host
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

INLINE void store_quad_sums(local float *to, floats sums)
{
#if CHUNK == 4
    *to = sums.x + sums.y + sums.z + sums.w;
#elif CHUNK == 8
    float4 pairs = sums.even + sums.odd;
    *(local float2 *)to = pairs.even + pairs.odd;
#else
    float8 pairs = sums.even + sums.odd;
    *(local float4 *)to = pairs.even + pairs.odd;
#endif
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void gather(SOURCE source, GUIDE guide, global float *cells,
                                              int width, int height, int shift, int columns,
                                              int transparent)
{
    local float quads[4][GATHER_WIDTH / 4] __attribute__((aligned(64)));
    int2 size = (int2)(width, height);
    int left = get_group_id(0) * GATHER_WIDTH, row = get_group_id(1);
    int span = min((columns << shift) - left, GATHER_WIDTH);
    for_rolled (int x = left + ITEM * CHUNK; x < left + span; x += GROUP_ITEMS * CHUNK) {
        colours sums = {0};
        floats total = 0;
        for_rolled (int top = row << shift; top < (row + 1) << shift; top += 4)
            for_unrolled (int y = top; y < top + 4; y++) {
                if (VECTOR_LANES && !may_hold_room(guide, size, x, y))
                    continue;
                chunk value = fetch_chunk(source, size, x, y);
                colours colour = colours_of(value);
                floats weight =
                    room_weights(guide, size, x, y, colour) * opacity_of(value, transparent);
                sums = added(sums, weight, colour);
                total += weight;
            }
        store_quad_sums(quads[0] + (x - left) / 4, sums.blue);
        store_quad_sums(quads[1] + (x - left) / 4, sums.green);
        store_quad_sums(quads[2] + (x - left) / 4, sums.red);
        store_quad_sums(quads[3] + (x - left) / 4, total);
    }
    group_barrier();

    int length = PLANE_LENGTH(columns), first = left >> shift;
    bool is_last = left + span == columns << shift;
    global float *out = cells + 4 * row * length + first;
    float per_pixel = 1.0f / (1 << 2 * shift);
    for_rolled (int i = ITEM; i < (is_last ? length - first : span >> shift); i += GROUP_ITEMS) {
        float4 sums = 0;
        if (first + i < columns) {
            for_rolled (int k = i << (shift - 2); k < (i + 1) << (shift - 2); k++)
                sums += (float4)(quads[0][k], quads[1][k], quads[2][k], quads[3][k]);
            sums = cell_sums(guide, sums * per_pixel);
        }
        out[i] = sums.x;
        out[length + i] = sums.y;
        out[2 * length + i] = sums.z;
        out[3 * length + i] = sums.w;
    }
}

/* A work-group makes one row. Cells outside the frame weigh nothing. */
kernel GROUP_SIZE(BLUR_ITEMS, 1) void blur(global const float *cells, global uint *rows, int width,
                                           int shift, int columns, int count, int radius,
                                           float sigma)
{
    local float taps[2 * MAX_RADIUS + 1];
    local float planes[4][MAX_COLUMNS + 2 * MAX_RADIUS] __attribute__((aligned(64)));
    local uint smooth[MAX_COLUMNS] __attribute__((aligned(64)));
    int row = get_group_id(0), length = PLANE_LENGTH(columns);
    int item = BLUR_ITEMS == 1 ? 0 : (int)get_local_id(0);
    for_rolled (int i = item; i <= 2 * radius; i += BLUR_ITEMS)
        taps[i] = exp((i - radius) * (i - radius) / (-2 * sigma * sigma));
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
        integers places;
        for_unrolled (int i = 0; i < CHUNK; i++)
            WORD(places, i) = 2 * (x + i) + 1;
        places = min(max((places << 7 >> shift) - 128, 0), (columns - 1) << 8);
        integers left = places >> 8, right = (places + 255) >> 8;
        chunk before, after;
        for_unrolled (int i = 0; i < CHUNK; i++) {
            WORD(before, i) = smooth[WORD(left, i)];
            WORD(after, i) = smooth[WORD(right, i)];
        }
        *(global stored_chunk *)(rows + row * PITCH((int2)(width)) + x) =
            between(before, after, as_chunk(places & 255));
    }
}

/* Interpolation on GPUs. A work-group first copies the part of the source that its block needs into
 * local memory, since a GPU fetches single pixels of a frame slowly. */

/* The size of that copy for a block whose places are up to `span` pixels apart. It leaves room for
 * the taps, for rounding and for whole chunks. An odd pitch spreads a column over all banks. */
#define COPY_ROWS(span) ((span) + 6)
#define COPY_CHUNKS(span) DIVIDE_UP((span) + 9, CHUNK)
#define COPY_PITCH(span) (COPY_CHUNKS(span) * CHUNK + 1)

/* Makes the copy, and gives the place in it of the block's first pixel, less one for the first tap.
 * The spans must be known at compile time. */
INLINE float2 copy_block(SOURCE source, const pixel_map *map, int2 corner, int2 block,
                         local uint *copy, int span_across, int span_down, int items)
{
    float2 start = map_place(map, corner.x, corner.y);
    float2 across = map->across * (float)(block.x - 1), down = map->down * (float)(block.y - 1);
    float2 middle = start + (across + down) / 2, reach = (fabs(across) + fabs(down)) / 2;
    int2 first = convert_int2(floor(middle - reach - 1.1f));
    int2 last = convert_int2(floor(middle + reach + 2.1f));
    first.x &= -CHUNK;
    int2 from = (int2)(map->source_width, 0);
    for_unrolled (int turn = 0; turn < COPY_CHUNKS(span_across) * COPY_ROWS(span_down);
                  turn += items) {
        uint cell = turn + get_local_id(0), row = cell / COPY_CHUNKS(span_across);
        int column = cell % COPY_CHUNKS(span_across) * CHUNK;
        int x = first.x + column, y = first.y + row;
        if (x > last.x || y > last.y)
            continue;
        chunk value;
        if (CHUNKS_FIT(from) && x >= map->first.x && x + CHUNK - 1 <= map->last.x)
            value = load_chunk(source, from, x, min(max(y, map->first.y), map->last.y));
        else
            for_unrolled (int i = 0; i < CHUNK; i++)
                WORD(value, i) = read_visible(source, map, x + i, y);
        for_unrolled (int i = 0; i < CHUNK; i++)
            copy[row * COPY_PITCH(span_across) + column + i] = WORD(value, i);
    }
    group_barrier();
    return start - convert_float2(first + 1);
}

/* For a whole number from 0 up. GPUs convert slowly. */
INLINE int index_of(float whole)
{
    return as_int(whole + 0x1p23f) - as_int(0x1p23f);
}

#if PACKED_LANES
PTX_BINARY(first_pairs, "prmt.b32 %0, %1, %2, 0x5140;")
PTX_BINARY(second_pairs, "prmt.b32 %0, %1, %2, 0x7362;")
PTX_BINARY(first_fours, "prmt.b32 %0, %1, %2, 0x5410;")
PTX_BINARY(second_fours, "prmt.b32 %0, %1, %2, 0x7632;")
PTX_BINARY(weigh_four, "dp4a.u32.s32 %0, %1, %2, 0x4b400000;")
#endif

/* The channels of four neighbours, weighed by row_weights(). */
INLINE float4 weigh_along(local const uint *taps, uint weights)
{
#if PACKED_LANES
    uint a = first_pairs(taps[0], taps[1]), b = first_pairs(taps[2], taps[3]);
    uint c = second_pairs(taps[0], taps[1]), d = second_pairs(taps[2], taps[3]);
    return as_float4((uint4)(weigh_four(first_fours(a, b), weights),
                             weigh_four(second_fours(a, b), weights),
                             weigh_four(first_fours(c, d), weights),
                             weigh_four(second_fours(c, d), weights))) -
           ROUNDER;
#else
    /* Two channels share a word. They start high enough never to borrow from each other. */
    const uint start = 0xc000;
    uint2 sums = start * 0x10001;
    for_unrolled (int i = 0; i < 4; i++)
        sums += ((uint2)(taps[i], taps[i] >> 8) & 0xff00ff) * (uint)(char)(weights >> 8 * i);
    return as_float4((uint4)(sums & 0xffff, sums >> 16) | as_uint(0x1p23f)) - (0x1p23f + start);
#endif
}

/* They turn the results of weigh_along() into shares of the highest level. */
INLINE float4 column_weights(float part)
{
    const float unit = 1.0f / (ROW_UNIT * 255);
    float sums[3];
    running_weights(part, unit, sums);
    return (float4)(sums[0], sums[1] - sums[0], sums[2] - sums[1], unit - sums[2]);
}

INLINE uint weigh_down(const float4 rows[4], float4 weights)
{
    float4 total =
        rows[0] * weights.x + rows[1] * weights.y + rows[2] * weights.z + rows[3] * weights.w;
#if PACKED_LANES
    for_unrolled (int i = 0; i < 4; i++)
        __asm__("cvt.sat.f32.f32 %0, %0;" : "+f"(((float *)&total)[i]));
    uint4 levels = as_uint4(total * 255 + 0x1p23f);
    return first_fours(first_pairs(levels.x, levels.y), first_pairs(levels.z, levels.w));
#else
    return as_uint(convert_uchar4(as_uint4(clamp(total, 0.0f, 1.0f) * 255 + 0x1p23f)));
#endif
}

/* Interpolation on GPUs. A work-group first copies the part of the source that its block needs into
 * local memory, since a GPU fetches single pixels of a frame slowly. */

/* The size of that copy for a block whose places are less than `span` pixels apart. It leaves room
 * for the taps, for rounding and for whole chunks. */
#define COPY_ROWS(span) ((span) + 5)
#define COPY_CHUNKS(span) DIVIDE_UP((span) + 8, CHUNK)

/* Makes the copy, in rows of `pitch` chunks. Gives the place in it of the block's first pixel, less
 * one for the first tap. The caller waits for the group. */
INLINE float2 copy_block(SOURCE source, const pixel_map *map, int2 corner, int2 block,
                         local chunk *copy, int pitch, const int most_chunks, const int most_rows,
                         const int items)
{
    float2 start = map_place(map, corner.x, corner.y);
    float2 across = map->across * (float)(block.x - 1), down = map->down * (float)(block.y - 1);
    float2 middle = start + (across + down) * 0.5f, reach = (fabs(across) + fabs(down)) * 0.5f;
    int2 first = convert_int2(floor(middle - reach - 1.1f));
    int2 last = convert_int2(floor(middle + reach + 2.1f));
    first.x &= -CHUNK;

    /* A work-item keeps to one column of chunks. */
    const int rows_at_once = items / most_chunks;
    int column = (uint)get_local_id(0) % most_chunks, top = (uint)get_local_id(0) / most_chunks;
    int x = first.x + column * CHUNK,
        rows = top < rows_at_once && x <= last.x ? last.y - first.y : -1;
    int2 from = (int2)(map->source_width, 0);
    if (CHUNKS_FIT(from) && x >= map->first.x && x + CHUNK - 1 <= map->last.x) {
        /* Loading a row again does no harm, and lets all the loads be under way together. */
        for_unrolled (int turn = 0; rows >= 0 && turn < most_rows; turn += rows_at_once) {
            int row = top + turn, y = min(max(first.y + min(row, rows), map->first.y), map->last.y);
            chunk value = load_chunk(source, from, x, y);
            if (row <= rows)
                copy[row * pitch + column] = value;
        }
    } else {
        for_rolled (int row = top; row <= rows; row += rows_at_once) {
            chunk value;
            for_unrolled (int i = 0; i < CHUNK; i++)
                WORD(value, i) = read_visible(source, map, x + i, first.y + row);
            copy[row * pitch + column] = value;
        }
    }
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
PTX_BINARY(weigh_four, "dp4a.u32.s32 %0, %1, %2, 0x4b40c000;")
#endif

/* The channels of four neighbours, weighed by row_weights(). They count from SUM_ZERO, where a
 * float's low bits are a whole number, so they need no conversion. */
#define SUM_ZERO (ROUNDER + 0xc000)

INLINE float4 weigh_along(local const uint *taps, uint weights)
{
#if PACKED_LANES
    uint a = first_pairs(taps[0], taps[1]), b = first_pairs(taps[2], taps[3]);
    uint c = second_pairs(taps[0], taps[1]), d = second_pairs(taps[2], taps[3]);
    return as_float4(
        (uint4)(weigh_four(first_fours(a, b), weights), weigh_four(second_fours(a, b), weights),
                weigh_four(first_fours(c, d), weights), weigh_four(second_fours(c, d), weights)));
#else
    /* Two channels share a word. They start high enough never to borrow from each other. */
    uint2 sums = 0xc000c000;
    for_unrolled (int i = 0; i < 4; i++)
        sums += ((uint2)(taps[i], taps[i] >> 8) & 0xff00ff) * (uint)(char)(weights >> 8 * i);
    return as_float4((uint4)(sums & 0xffff, sums >> 16) | as_uint(ROUNDER));
#endif
}

/* They turn the results of weigh_along() into shares of the highest level. */
#define COLUMN_UNIT (1.0f / (ROW_UNIT * 255))

INLINE float4 column_weights(float part)
{
    float sums[3];
    running_weights(part, COLUMN_UNIT, sums);
    return (float4)(sums[0], sums[1] - sums[0], sums[2] - sums[1], COLUMN_UNIT - sums[2]);
}

INLINE uint weigh_down(float4 first, float4 second, float4 third, float4 fourth, float4 weights)
{
    float4 total =
        -SUM_ZERO * COLUMN_UNIT + first * weights.x + second * weights.y + third * weights.z;
#if PACKED_LANES
    for_unrolled (int i = 0; i < 4; i++)
        __asm__("fma.rn.sat.f32 %0, %1, %2, %0;"
                : "+f"(((float *)&total)[i])
                : "f"(((float *)&fourth)[i]), "f"(weights.w));
    uint4 levels = as_uint4(total * 255 + 0x1p23f);
    return first_fours(first_pairs(levels.x, levels.y), first_pairs(levels.z, levels.w));
#else
    total = clamp(total + fourth * weights.w, (float4)(0), (float4)(1));
    return as_uint(convert_uchar4(as_uint4(total * 255 + 0x1p23f)));
#endif
}

/* Follows any map. Each pixel has sixteen taps of its own, which are four quads, so a chunk's worth
 * of loads gives a row of taps to one pixel of each of its quads. */

typedef uint4 stored_quad __attribute__((aligned(4)));

#define FOUR_FROM(i) i, i + 1, i + 2, i + 3
#define EIGHT_FROM(i) FOUR_FROM(i), FOUR_FROM(i + 4)
#define FIRST_HALVES(i) EIGHT_FROM(i), EIGHT_FROM(i + SECOND)
#define SECOND_HALVES(i) FIRST_HALVES(i + 8)
#define PAIRED(i) i, i + 4, i + 1, i + 5, i + 2, i + 6, i + 3, i + 7
#define BOTH_PAIRED(i) PAIRED(i), PAIRED(i + 8)

/* In each quad, the bytes that `picks` names. */
INLINE chunk pick_bytes(chunk value, uint4 picks)
{
#define PICKS(quad) picks
    chunk_bytes all = AS(chunk_bytes, value), places = AS(chunk_bytes, CHUNK_OF_QUADS(PICKS));
#ifdef X86
    return AS(chunk, X86(pshufb)(all, places));
#else
    chunk_bytes picked;
    for_unrolled (int i = 0; i < 4 * CHUNK; i++)
        picked[i] = all[(i & ~15) + places[i]];
    return AS(chunk, picked);
#endif
}

typedef struct {
    chunk starts; /* of each pixel's first tap, in the source */
    chunk along, down[4];
} pixel_taps;

INLINE chunk weigh_taps(const uint *pixels, size_t pitch, const pixel_taps *taps)
{
    shorts sums[4];
    for_unrolled (int i = 0; i < 4; i++) {
        uint own = 0x01000100 + 0x04040404 * i;
        chunk weights =
            pick_bytes(taps->along, (uint4)(own, own, own + 0x02020202, own + 0x02020202));
        for_unrolled (int row = 0; row < 4; row++) {
#define TAPS_OF(quad)                                                                              \
    *(const stored_quad *)(pixels + row * pitch + WORD(taps->starts, 4 * quad + i))
            chunk four = CHUNK_OF_QUADS(TAPS_OF);
            shorts sum = weigh_shorts(weigh_levels(SHUFFLE_QUADS(four, four, BOTH_PAIRED), weights),
                                      pick_bytes(taps->down[row], (uint4)(own)));
            sums[i] = row == 0 ? sum : sums[i] + sum;
        }
    }
    shorts halves[2];
    for_unrolled (int i = 0; i < 2; i++)
        halves[i] = AS(shorts, SHUFFLE_QUADS(sums[2 * i], sums[2 * i + 1], FIRST_HALVES)) +
                    AS(shorts, SHUFFLE_QUADS(sums[2 * i], sums[2 * i + 1], SECOND_HALVES)) + 32;
    return chunk_of_halves(halves[0], halves[1]);
}

/* Copies each pixel's taps beside those of the others. */
RARE void copy_taps(SOURCE source, const pixel_map *map, integers columns, integers rows,
                    uint copies[4][4 * CHUNK])
{
    for_rolled (int i = 0; i < CHUNK; i++)
        for_rolled (int row = 0; row < 4; row++)
            for_unrolled (int tap = 0; tap < 4; tap++)
                copies[row][4 * i + tap] =
                    read_visible(source, map, columns[i] + tap, rows[i] + row);
}

/* Finding all the taps first keeps the loads from waiting for their addresses. */
LARGE void warp_row(SOURCE source, TARGET target, const pixel_map *given, int2 size, int left,
                    int y)
{
    pixel_map map = *given;
    int chunks = min(DIVIDE_UP(size.x - left, CHUNK), BLOCK_CHUNKS);
    /* All taps of a chunk may be seen if its first pixel is within `room` of `middle`. */
    float2 middle = convert_float2(map.first + map.last) / 2 - map.across * (0.5f * (CHUNK - 1));
    float2 room = convert_float2(map.last - map.first) / 2 - fabs(map.across) * (CHUNK / 2) - 1.1f;
    pixel_taps taps[BLOCK_CHUNKS];
    uint copies[BLOCK_CHUNKS][4][4 * CHUNK];
    bool copied[BLOCK_CHUNKS];
    for_rolled (int i = 0; i < chunks; i++) {
        float2 start = map_place(&map, 0, y);
        floats x = LANE_NUMBERS + (float)(left + i * CHUNK);
        floats across = start.x + x * map.across.x, down = start.y + x * map.across.y;
        floats columns = pixel_before(across), rows = pixel_before(down);
        integers first_columns = nearest_of(columns) - 1, first_rows = nearest_of(rows) - 1;
        taps[i].starts = as_chunk(first_rows * map.source_width + first_columns);
        taps[i].along = row_weights(across - columns);
        column_weights(down - rows, taps[i].down);
        copied[i] = IMAGE_FRAMES || fabs(across[0] - middle.x) > room.x ||
                    fabs(down[0] - middle.y) > room.y;
        if (copied[i]) {
            copy_taps(source, given, first_columns, first_rows, copies[i]);
            taps[i].starts = as_chunk(nearest_of(LANE_NUMBERS * 4));
        }
    }
    /* This far on lie the new taps of the rows that come soon. */
    int2 ahead = convert_int2(map.down * 6) + 1;
    for_rolled (int i = 0; i < chunks; i++) {
        const uint *pixels = copied[i] ? copies[i][0] : PLAIN_PIXELS(source);
        size_t pitch = copied[i] ? 4 * CHUNK : map.source_width;
        expect(pixels + WORD(taps[i].starts, 0) + ahead.y * map.source_width + ahead.x);
        expect(ROW_OF(target, size, y + 1) + left + i * CHUNK);
        write_chunk(target, size, left + i * CHUNK, y, weigh_taps(pixels, pitch, &taps[i]));
    }
}

kernel GROUP_SIZE(1, 1) void warp(SOURCE source, TARGET target, MAP_ARGUMENTS, int halvings)
{
    pixel_map map = MAP_OF_ARGUMENTS;
    for_rolled (int y = BLOCK_TOP; y < min(BLOCK_TOP + BLOCK_HEIGHT, height); y++)
        warp_row(source, target, &map, (int2)(width, height), BLOCK_LEFT, y);
}

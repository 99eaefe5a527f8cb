/* Enlarges without turning. A work-item weighs along each source row of its block once, keeps the
 * last four rows, and weighs down those. Since the steps are at most a pixel, each tap of a whole
 * chunk comes from one load. */

/* Sums along a row are counted from this level, so that they fit 16 bits. */
#define MIDDLE_LEVEL 128

typedef struct {
    chunk picks;         /* each pixel's first tap, counted from the chunk's */
    chunk weights[2][2]; /* of each pair of taps, for each half of the quads */
} chunk_taps;

/* Gives the column of the chunk's first tap. */
INLINE int find_taps(const pixel_map *map, int x, chunk_taps *taps)
{
    floats places = map->start.x + (LANE_NUMBERS + (float)x) * map->across.x;
    floats before = pixel_before(places);
    float first = lesser(before[0], before[CHUNK - 1]);
    before = lesser(before, (floats)(first + (CHUNK - 1)));
    taps->picks = as_chunk(nearest_of(before - first));
    chunk weights = row_weights(places - before);
#define FOUR_TIMES(i) i, i + 1, i, i + 1, i, i + 1, i, i + 1
#define SPREAD(i) FOUR_TIMES(i), FOUR_TIMES(i + 4)
#define SPREAD_2(i) SPREAD(i + 2)
#define SPREAD_8(i) SPREAD(i + 8)
#define SPREAD_10(i) SPREAD(i + 10)
    taps->weights[0][0] = SHUFFLE_QUADS(weights, weights, SPREAD);
    taps->weights[0][1] = SHUFFLE_QUADS(weights, weights, SPREAD_8);
    taps->weights[1][0] = SHUFFLE_QUADS(weights, weights, SPREAD_2);
    taps->weights[1][1] = SHUFFLE_QUADS(weights, weights, SPREAD_10);
    return (int)first - 1;
}

INLINE chunk pick_pixels(const uint *row, chunk picks)
{
    chunk all = *(const stored_chunk *)row;
#if defined(X86) && LANES > 4
#if LANES == 16
    return AS(chunk, __builtin_ia32_permvarsi512(AS(chunk_ints, all), AS(chunk_ints, picks)));
#else
    return AS(chunk, __builtin_ia32_permvarsi256(AS(chunk_ints, all), AS(chunk_ints, picks)));
#endif
#else
    chunk picked;
    for_unrolled (int i = 0; i < CHUNK; i++)
        picked[i] = all[picks[i]];
    return picked;
#endif
}

INLINE void weigh_along(const uint *row, const chunk_taps *taps, shorts sums[2])
{
#define MINGLED(i)                                                                                 \
    i, i + SECOND, i + 1, i + 1 + SECOND, i + 2, i + 2 + SECOND, i + 3, i + 3 + SECOND
#define FIRST_MINGLED(i) MINGLED(i), MINGLED(i + 4)
#define SECOND_MINGLED(i) FIRST_MINGLED(i + 8)
    shorts first = AS(shorts, (chunk)(-MIDDLE_LEVEL * ROW_UNIT * 0x10001)), second = first;
    for_unrolled (int pair = 0; pair < 2; pair++) {
        chunk a = pick_pixels(row + 2 * pair, taps->picks),
              b = pick_pixels(row + 2 * pair + 1, taps->picks);
        first += weigh_levels(SHUFFLE_QUADS(a, b, FIRST_MINGLED), taps->weights[pair][0]);
        second += weigh_levels(SHUFFLE_QUADS(a, b, SECOND_MINGLED), taps->weights[pair][1]);
    }
    sums[0] = first;
    sums[1] = second;
}

RARE void weigh_along_edge(SOURCE source, const pixel_map *map, int x, int y,
                           const chunk_taps *taps, shorts sums[2])
{
    uint row[CHUNK + 3];
    for_rolled (int i = 0; i < CHUNK + 3; i++)
        row[i] = read_visible(source, map, x + i, y);
    weigh_along(row, taps, sums);
}

LARGE void zoom_block(SOURCE source, TARGET target, const pixel_map *map, int2 size, int left,
                      int top)
{
    int chunks = min(DIVIDE_UP(size.x - left, CHUNK), BLOCK_CHUNKS);
    int rows = min(size.y - top, BLOCK_HEIGHT), columns[BLOCK_CHUNKS];
    int last_whole = IMAGE_FRAMES ? -CHUNK : map->last.x - CHUNK - 2, first_whole = map->first.x;
    chunk_taps taps[BLOCK_CHUNKS];
    for_rolled (int i = 0; i < chunks; i++)
        columns[i] = find_taps(map, left + i * CHUNK, &taps[i]);

    shorts ring[4][BLOCK_CHUNKS][2];
    for_rolled (int count = 0, next = INT_MIN; count < rows; count++) {
        int y = top + (map->down.y > 0 ? count : rows - 1 - count);
        floats place = map->start.y + y * map->down.y, before = pixel_before(place);
        int first = (int)before[0] - 1;
        for (next = max(next, first); next < first + 4; next++) {
            const uint *row = PLAIN_PIXELS(source) +
                              min(max(next, map->first.y), map->last.y) * map->source_width;
            int ahead = 2 * map->source_width;
            for_rolled (int i = 0; i < chunks; i++) {
                expect(row + ahead + columns[i]);
                if (columns[i] >= first_whole && columns[i] <= last_whole)
                    weigh_along(row + columns[i], &taps[i], ring[next & 3][i]);
                else
                    weigh_along_edge(source, map, columns[i], next, &taps[i], ring[next & 3][i]);
            }
        }
        chunk weights[4];
        column_weights(place - before, weights);
        for_unrolled (int tap = 0; tap < 4; tap++)
            weights[tap] = (weights[tap] & 0xffff) | weights[tap] << 16;
        for_rolled (int i = 0; i < chunks; i++) {
            expect(ROW_OF(target, size, y + 1) + left + i * CHUNK);
            shorts totals[2];
            for_unrolled (int part = 0; part < 2; part++) {
                totals[part] = AS(shorts, (chunk)((MIDDLE_LEVEL * 64 + 32) * 0x10001));
                for_unrolled (int tap = 0; tap < 4; tap++)
                    totals[part] += weigh_shorts(ring[first + tap & 3][i][part], weights[tap]);
            }
            write_chunk(target, size, left + i * CHUNK, y, chunk_of_halves(totals[0], totals[1]));
        }
    }
}

kernel GROUP_SIZE(1, 1) void zoom(SOURCE source, TARGET target, MAP_ARGUMENTS)
{
    pixel_map map = MAP_OF_ARGUMENTS;
    zoom_block(source, target, &map, (int2)(width, height), BLOCK_LEFT, BLOCK_TOP);
}

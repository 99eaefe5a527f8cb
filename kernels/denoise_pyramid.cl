/* The pyramid that denoise works on. Level 0 is the frame, in brightness and two colour
 * differences; each further level has the means of the 2x2 cells of the one before. A level's band
 * is what it has beyond the next level, enlarged. Each lane works on one cell.
 *
 * Everything is kept per cell, in planes of floats with a margin of one chunk on each side. */

enum {
    MEANS,               /* 3: the next level */
    CLEANED = MEANS + 3, /* 3: the same, denoised */
    PAST = CLEANED + 3,  /* 6: the band's running mean; for each row, two 16-bit numbers a word */
    DOUBT = PAST + 6,    /* the share of the noise's variance that is left in that mean */
    STIR,                /* how far change exceeds what noise explains */
    SUMS, /* 6: of past * past, past * change and change * change; brightness, colour */
    PLANES = SUMS + 6
};

#if VECTOR_LANES
typedef floats stored_floats __attribute__((aligned(4)));
#define load_floats(place) (*(global const stored_floats *)(place))
#else
#define load_floats(place) vload4(0, place)
#endif

/* The cells of one level. */
typedef struct {
    global float *origin;
    int width, height, pitch;
} grid;

INLINE grid grid_of(global float *memory, int2 size, int level)
{
    grid cells = {memory + CHUNK, ROUND_UP(size.x, CHUNK << LEVELS), size.y, 0};
    for (int i = 0; i <= level; i++) {
        cells.origin += (long)cells.pitch * cells.height * PLANES;
        cells.width /= 2;
        cells.height = (cells.height + 1) / 2;
        cells.pitch = cells.width + 2 * CHUNK;
    }
    return cells;
}

INLINE global float *cell_at(grid cells, int plane, int x, int y)
{
    return cells.origin + (long)(min(max(y, 0), cells.height - 1) * PLANES + plane) * cells.pitch +
           x;
}

#define CELLS(cells, plane, x, y) (*(global floats *)cell_at(cells, plane, x, y))

/* Also for the neighbours of the first and the last cell of a row. */
INLINE void put_with_margin(grid cells, int plane, int x, int y, floats value)
{
    CELLS(cells, plane, x, y) = value;
    if (x == 0)
        *cell_at(cells, plane, -1, y) = value.s0;
    if (x + CHUNK == cells.width)
        *cell_at(cells, plane, x + CHUNK, y) = REVERSED(value).s0;
}

/* A CPU's own prefetching cannot follow this many streams. Asks for the row after the next,
 * and for the pixels of its cells; with `filters`, also for what only that kernel uses. */
INLINE void expect_next_row(SOURCE source, int2 size, grid cells, grid finer, int level, int x,
                            int y, bool filters)
{
    for_unrolled (int plane = 0; plane < PLANES; plane++)
        if (plane != STIR && (filters || !(plane >= CLEANED && plane < PAST) && plane != DOUBT))
            expect(cell_at(cells, 0, x, y + 2) + plane * cells.pitch);
    for_unrolled (int row = 2 * y + 2; row < 2 * y + 4; row++) {
        if (level == 0)
            expect(source + (long)row * size.x + 2 * x);
        for_unrolled (int plane = 0; plane < (filters ? PAST : CLEANED) && level > 0; plane++)
            expect(cell_at(finer, 0, 2 * x, row) + plane * finer.pitch);
    }
}

#define INTERLEAVE(type, left, right, first, second)                                               \
    type first, second;                                                                            \
    first.even = (left).lo, first.odd = (right).lo, second.even = (left).hi, second.odd = (right).hi

/* The transform is orthonormal, so noise that is equal in blue, green and red stays so. */
#define ROOT_THIRD 0.57735027f
#define ROOT_HALF 0.70710678f
#define ROOT_SIXTH 0.40824829f

/* One row of the cells' pixels, by side and channel. */
INLINE void read_fine(SOURCE source, int2 size, grid finer, int level, int x, int y,
                      floats row[2][3])
{
    if (level > 0) {
        for_unrolled (int channel = 0; channel < 3; channel++) {
            floats a = CELLS(finer, MEANS + channel, 2 * x, y),
                   b = CELLS(finer, MEANS + channel, 2 * x + CHUNK, y);
            row[0][channel] = (floats)(a.even, b.even);
            row[1][channel] = (floats)(a.odd, b.odd);
        }
        return;
    }
    chunk a = fetch_chunk(source, size, 2 * x, y), b = fetch_chunk(source, size, 2 * x + CHUNK, y);
    for_unrolled (int side = 0; side < 2; side++) {
        chunk value = side ? (chunk)(a.odd, b.odd) : (chunk)(a.even, b.even);
        floats blue = channel_of(value, 0), green = channel_of(value, 1),
               red = channel_of(value, 2);
        row[side][0] = (blue + red + green) * ROOT_THIRD;
        row[side][1] = (blue - red) * ROOT_HALF;
        row[side][2] = (blue + red - 2 * green) * ROOT_SIXTH;
    }
}

INLINE chunk to_pixels(const floats channels[3])
{
    floats gray = channels[0] * ROOT_THIRD, purple = gray + channels[2] * ROOT_SIXTH;
    return to_colour(purple + channels[1] * ROOT_HALF, gray - channels[2] * (2 * ROOT_SIXTH),
                     purple - channels[1] * ROOT_HALF);
}

INLINE void write_fine(SOURCE source, TARGET target, int2 size, grid finer, int level, int x, int y,
                       floats row[2][3])
{
    if (level == 0) {
        chunk left = to_pixels(row[0]), right = to_pixels(row[1]);
        INTERLEAVE(chunk, left, right, first, second);
        write_chunk(target, size, 2 * x, y, first | (fetch_chunk(source, size, 2 * x, y) & ALPHA));
        write_chunk(target, size, 2 * x + CHUNK, y,
                    second | (fetch_chunk(source, size, 2 * x + CHUNK, y) & ALPHA));
        return;
    }
    for_unrolled (int channel = 0; channel < 3 && y < finer.height; channel++) {
        INTERLEAVE(floats, row[0][channel], row[1][channel], first, second);
        put_with_margin(finer, CLEANED + channel, 2 * x, y, first);
        put_with_margin(finer, CLEANED + channel, 2 * x + CHUNK, y, second);
    }
}

/* Three planes at the places of one row of the cells' pixels, by linear interpolation. */
INLINE void enlarge(grid cells, int plane, int x, int y, int lower, floats row[2][3])
{
    for_unrolled (int channel = 0; channel < 3; channel++) {
        global const float *own = cell_at(cells, plane + channel, x, y);
        global const float *other = cell_at(cells, plane + channel, x, lower ? y + 1 : y - 1);
        floats middle =
            0.5625f * *(global const floats *)own + 0.1875f * *(global const floats *)other;
        for_unrolled (int side = 0; side < 2; side++)
            row[side][channel] = middle + 0.1875f * load_floats(own + 2 * side - 1) +
                                 0.0625f * load_floats(other + 2 * side - 1);
    }
}

/* Makes a level's means. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void reduce(SOURCE source, global float *memory, int width,
                                              int height, int level)
{
    int2 size = (int2)(width, height);
    grid cells = grid_of(memory, size, level), finer = grid_of(memory, size, level - 1);
    for_chunks (x, y, ((int2)(cells.width, cells.height))) {
        floats upper[2][3], lower[2][3];
        read_fine(source, size, finer, level, x, 2 * y, upper);
        read_fine(source, size, finer, level, x, 2 * y + 1, lower);
        for_unrolled (int i = 0; i < 3; i++)
            put_with_margin(cells, MEANS + i, x, y,
                            (upper[0][i] + upper[1][i] + lower[0][i] + lower[1][i]) / 4);
    }
}

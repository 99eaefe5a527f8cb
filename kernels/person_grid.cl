/* The mask is worked out on a grid, whose cells are squares of 1 to 16 pixels. */

enum plane {
    PLANE_COLOUR,                    /* three: brightness, and blue and red less green */
    PLANE_CHANGE = PLANE_COLOUR + 3, /* the square of the colour's change since the last frame */
    PLANE_SEEN,                      /* the network's probability, steadied over time */
    PLANE_MOTION,                    /* from 0, for a cell that stands still, to 1 */
    PLANE_WEIGHED,                   /* the probability once the colours have had their say */
    PLANE_FIT,                       /* four: alpha as a linear function of a pixel's colour */
};

#define CHROMA_WEIGHT 1.5f /* hue tells a person from the room better than brightness does */

#define CHROMA_CHANGE 0.1f /* but it is the noisier one */
#define MOST_SIDE 16

struct grid {
    global float *planes;
    int columns, rows, pitch;
};

/* The parameters with which these kernels end, and what they stand for. */
#define GRID_PARAMETERS int width, int height, int cell_shift
#define GRID grid_of(planes, width, height, cell_shift)

INLINE struct grid grid_of(global float *planes, GRID_PARAMETERS)
{
    int columns = ((width - 1) >> cell_shift) + 1;
    return (struct grid){planes, columns, ((height - 1) >> cell_shift) + 1, ROUND_UP(columns, 16)};
}

/* A row of the buffer has that row of each plane. */
INLINE global float *grid_row(const struct grid *grid, int plane, int y)
{
    return grid->planes + (min(max(y, 0), grid->rows - 1) * GRID_PLANES + plane) * grid->pitch;
}

#define GRID_AT(plane, x, y) CELLS_AT(global, grid_row(&grid, plane, y) + (x))
/* The same for any place. Outside the grid it gives the nearest cell. */
#define GRID_NEAR(plane, x, y)                                                                     \
    gather_near(grid_row(&grid, plane, y), places_within(places_from(x), grid.columns))

/* The cells of the work-group's block, of a grid of this size. */
#define for_block_cells(x, columns, y, rows)                                                       \
    for_rolled (int y = BLOCK_TOP; y < min(BLOCK_TOP + BLOCK_HEIGHT, rows); y++)                   \
        for_rolled (int x = BLOCK_LEFT + ITEM * LANES; x < min(BLOCK_LEFT + BLOCK_WIDTH, columns); \
                    x += GROUP_ITEMS * LANES)

/* Adds up one chunk's columns over the rows of a cell. Blue and red share the first sum, with 16
 * bits each, and green has the second. */
INLINE void add_columns(chunk sums[2], SOURCE source, int2 size, int x, int top, int side)
{
    sums[0] = sums[1] = 0;
    bool whole = chunk_is_whole(size, x) && (VECTOR_LANES || x % CHUNK == 0);
    for_unrolled (int kind = 0; kind < 2; kind++) {
        if (kind != whole)
            continue;
        _Pragma("unroll 4") for (int y = top; y < top + side; y++)
        {
            chunk colours = read_chunk(source, size, x, y, kind);
            sums[0] += colours & 0xff00ff;
            sums[1] += colours >> 8 & 0xff;
        }
    }
}

/* The same two sums for whole cells. */
INLINE void add_cells(pixels totals[2], SOURCE source, int2 size, int x, int y, int side)
{
#if VECTOR_LANES
    chunk sums[MOST_SIDE][2];
    for_rolled (int i = 0; i < side; i++)
        add_columns(sums[i], source, size, x * side + i * CHUNK, y * side, side);
    for_rolled (int count = side / 2; count > 0; count /= 2)
        for_rolled (int i = 0; i < count; i++)
            for_unrolled (int k = 0; k < 2; k++)
                sums[i][k] = (chunk)(sums[2 * i][k].even, sums[2 * i + 1][k].even) +
                             (chunk)(sums[2 * i][k].odd, sums[2 * i + 1][k].odd);
    totals[0] = sums[0][0];
    totals[1] = sums[0][1];
#else
    totals[0] = totals[1] = 0;
    for_rolled (int i = 0; i < side; i += CHUNK) {
        chunk sums[2];
        add_columns(sums, source, size, x * side + i, y * side, side);
        for_unrolled (int k = 0; k < 2 * CHUNK; k++)
            totals[k % 2] += k / 2 < side ? WORD(sums[k % 2], k / 2) : 0;
    }
#endif
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void reduce(SOURCE source, global float *planes, GRID_PARAMETERS)
{
    struct grid grid = GRID;
    float share = 1.0f / (1 << 2 * cell_shift);
    for_block_cells (x, grid.columns, y, grid.rows) {
        pixels totals[2];
        add_cells(totals, source, (int2)(width, height), x, y, 1 << cell_shift);
        cells blue = cells_of(as_places(totals[0] & 0xffff)) * share,
              green = cells_of(as_places(totals[1])) * share,
              red = cells_of(as_places(totals[0] >> 16)) * share, change = 0;
        cells colour[3] = {(blue + red) * 0.25f + green * 0.5f, (blue - green) * CHROMA_WEIGHT,
                           (red - green) * CHROMA_WEIGHT};
        for_unrolled (int i = 0; i < 3; i++) {
            cells step = colour[i] - GRID_AT(PLANE_COLOUR + i, x, y);
            change += step * step * (i == 0 ? 1 : CHROMA_CHANGE);
            GRID_AT(PLANE_COLOUR + i, x, y) = colour[i];
        }
        GRID_AT(PLANE_CHANGE, x, y) = change;
    }
}

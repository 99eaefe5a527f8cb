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

#if VECTOR_LANES
#define ADD_PAIRS(a, b) (pixels)((a).even, (b).even) + (pixels)((a).odd, (b).odd)
#else
#define ADD_PAIRS(a, b) (a) + (b)
#endif

/* The mean blue, green and red of cells. `side` has to be known at compile time. */
INLINE void average_cells(cells levels[3], SOURCE source, int2 size, int x, int y, int side)
{
    /* Even and odd channels apart, so that each has 16 bits. */
    pixels sums[2][16] = {0};
    for_rolled (int row = y * side; row < (y + 1) * side; row++) {
        for_unrolled (int i = 0; i < side; i++) {
            pixels colours = as_pixels(read_lanes(source, size, x * side + i * LANES, row));
            sums[0][i] += colours & 0xff00ff;
            sums[1][i] += colours >> 8 & 0xff;
        }
    }
    for_unrolled (int count = side / 2; count > 0; count /= 2)
        for_unrolled (int i = 0; i < 2 * count; i++)
            sums[i % 2][i / 2] = ADD_PAIRS(sums[i % 2][i / 2 * 2], sums[i % 2][i / 2 * 2 + 1]);
    for_unrolled (int i = 0; i < 3; i++)
        levels[i] = cells_of(as_places(sums[i % 2][0] >> i / 2 * 16 & 0xffff)) / (side * side);
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void reduce(SOURCE source, global float *planes, GRID_PARAMETERS)
{
    struct grid grid = GRID;
    for_unrolled (int shift = 0; shift <= 4; shift++) {
        if (shift != cell_shift)
            continue;
        for_block_cells(x, grid.columns, y, grid.rows)
        {
            cells levels[3], change = 0;
            average_cells(levels, source, (int2)(width, height), x, y, 1 << shift);
            cells colour[3] = {(levels[0] + levels[2]) * 0.25f + levels[1] * 0.5f,
                               (levels[0] - levels[1]) * CHROMA_WEIGHT,
                               (levels[2] - levels[1]) * CHROMA_WEIGHT};
            for_unrolled (int i = 0; i < 3; i++) {
                cells step = colour[i] - GRID_AT(PLANE_COLOUR + i, x, y);
                change += step * step * (i == 0 ? 1 : 0.1f);
                GRID_AT(PLANE_COLOUR + i, x, y) = colour[i];
            }
            GRID_AT(PLANE_CHANGE, x, y) = change;
        }
    }
}

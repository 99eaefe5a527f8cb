/* Makes the mask from the functions of colour that person_edges.cl has fitted to the grid. */

#define CONTRAST 1.5f
#define PLAY 0.15f /* by how much alpha may differ from a still pixel's before that follows */
#define DRAWN (VECTOR_LANES ? 64 : 1) /* the pixels of a row that a work-item takes at once */
#define MASK_AT(x, y) (*(global cell_bytes *)(mask + (y)*pitch + (x)))

/* Whether all cells that reach DRAWN pixels of a band have this constant, which is 0 or 1. */
INLINE bool is_flat(const struct grid *nearby, int x, int band, int cell_shift, float constant_part)
{
    struct grid grid = *nearby;
    int half_side = 1 << cell_shift >> 1, first = (x - half_side) >> cell_shift;
    int last = (x + DRAWN - 1 + half_side) >> cell_shift;
    places differs = constant_part * (1 - constant_part) != 0 ? -1 : 0;
    for_rolled (int column = first; column <= last; column += LANES)
        for_unrolled (int row = band - 1; row <= band; row++)
            differs |=
                GRID_NEAR(PLANE_FIT + 3, min(column, last - LANES + 1), row) != constant_part;
    return !any_lane(differs);
}

/* A still pixel keeps its alpha for as long as that is near enough, so that the sensor's noise does
 * not reach the mask. */
INLINE void draw_edge(SOURCE source, int2 size, const struct grid *grid, global uchar *mask,
                      int pitch, int x, int band, int side)
{
    float step = 1.0f / side;
    cells across = (cells_of(places_from(x)) + 0.5f) * step + 0.5f, ends[2][5];
    places left = places_within(places_of(across) - 1, grid->columns);
    places right = places_within(places_of(across), grid->columns);
    across -= cells_of(places_of(across));
    for_unrolled (int i = 0; i < 10; i++) {
        global const float *row =
            grid_row(grid, i / 2 < 4 ? PLANE_FIT + i / 2 : PLANE_MOTION, band - 1 + i % 2);
        ends[i % 2][i / 2] = blend(gather_near(row, left), gather_near(row, right), across);
    }
    for_rolled (int y = max(band * side - side / 2, 0);
                y < min((band + 1) * side - side / 2, size.y); y++) {
        cells here[5];
        for_unrolled (int c = 0; c < 5; c++)
            here[c] = blend(ends[0][c], ends[1][c], (y + 0.5f) * step + 0.5f - band);
        places colours = read_lanes(source, size, x, y);
        cells alpha = here[3];
        for_unrolled (int c = 0; c < 3; c++)
            alpha += here[c] * levels_of(colours, c);
        alpha = (alpha - 0.5f) * (255 * CONTRAST) + 128;
        cells play = (1 - here[4]) * (255 * CONTRAST * PLAY);
        alpha = at_most(at_least(cells_of(MASK_AT(x, y)), alpha - play), alpha + play);
        MASK_AT(x, y) = bytes_of(places_of(held_to(alpha, 0, 255)));
    }
}

/* Applies the functions to the pixels. A band lies between the centres of two rows of cells. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void draw(SOURCE source, global float *planes, global uchar *mask,
                                            GRID_PARAMETERS, int pitch)
{
    struct grid grid = GRID;
    int side = 1 << cell_shift;
    for_block_cells (place, DIVIDE_UP(width, DRAWN) * LANES, band, grid.rows + 1) {
        int x = place / LANES * DRAWN;
        float constant_part = grid_row(&grid, PLANE_FIT + 3, band)[x >> cell_shift];
        if (!is_flat(&grid, x, band, cell_shift, constant_part)) {
            for_rolled (int i = x; i < min(x + DRAWN, width); i += LANES)
                draw_edge(source, (int2)(width, height), &grid, mask, pitch, i, band, side);
            continue;
        }
        for_rolled (int y = max(band * side - side / 2, 0);
                    y < min((band + 1) * side - side / 2, height); y++)
            for_unrolled (int i = 0; i < DRAWN; i += LANES)
                MASK_AT(x + i, y) = (cell_bytes)(constant_part > 0 ? 255 : 0);
    }
}

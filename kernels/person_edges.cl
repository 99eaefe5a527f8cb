/* From the network's blurred outline to a mask with the picture's own edges. */

#define STILL_RATE 0.2f /* how quickly a still cell follows the network */
#define MOTION_LOW 2.5f /* a change of this many times the noise may be movement */
#define MOTION_HIGH 8.0f
#define UNDECIDED 0.004f /* a probability nearer than this to 0 or 1 is final */
#define COLOUR_SPREAD 10.0f
#define COLOUR_FLOOR 0.013f
#define COLOUR_WEIGHT 1.3f

#define BRIGHTNESS_DAMPING 200.0f
#define CHROMA_DAMPING 50.0f
#define FIT_RADIUS 2
#define WEIGH_RADIUS 3

#define for_window(across, down, radius)                                                           \
    for_rolled (int across = -(radius); across <= (radius); across++)                              \
        for_unrolled (int down = -(radius); down <= (radius); down++)

/* Takes a look's result into the grid. Where the picture stands still it is averaged with earlier
 * ones, and only there, so that the mask is steady and does not lag. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void collect(global const float *tensors, global float *planes,
                                               global const struct tracking *tracking,
                                               GRID_PARAMETERS, int result, int look)
{
    struct grid grid = GRID;
    float2 cell = (float)(1 << cell_shift) / (float2)(width, height);
    for_block_cells (x, grid.columns, y, grid.rows) {
        cells across = at_most((cells_of(places_from(x)) + 0.5f) * cell.x, 0.9999f);
        float down = lesser((y + 0.5f) * cell.y, 0.9999f);
        ulong bits = tracking->kept[(int)(down * REGION_ROWS)];
        places region = places_of(across * REGION_COLUMNS);
        cells kept = cells_of(
            (region < 32 ? (places)((int)bits) : (places)((int)(bits >> 32))) >> (region & 31) & 1);
        cells seen = 0, motion = 1;
        if (any_lane(kept > 0) || look > 0) {
            cells change = 0;
            for_window (i, k, 1)
                change += GRID_NEAR(PLANE_CHANGE, x + i, y + k) * (1.0f / 9);
            motion =
                held_to((change / tracking->noise - MOTION_LOW) * (1 / (MOTION_HIGH - MOTION_LOW)),
                        tracking->unrest, 1);
            cells now = kept * probability_at(tensors + result, NETWORK_WIDTH, tracking->window,
                                              across, down);
            cells before = GRID_AT(PLANE_SEEN, x, y);
            seen = look > 0 ? blend(before, now, 1.0f / (look + 1))
                            : kept * blend(before, now, blend(STILL_RATE, 1, motion));
        }
        GRID_AT(PLANE_SEEN, x, y) = seen;
        GRID_AT(PLANE_MOTION, x, y) = motion;
    }
}

/* How much better a cell's colour matches the person's cells round it than the room's. */
INLINE cells colour_odds(const struct grid *nearby, int x, int y, int spacing)
{
    struct grid grid = *nearby;
    cells own[3], matches[2] = {0}, counts[2] = {0.3f, 0.3f};
    for_unrolled (int c = 0; c < 3; c++)
        own[c] = GRID_AT(PLANE_COLOUR + c, x, y);
    for_window (i, k, WEIGH_RADIUS) {
        int column = x + i * spacing, row = y + k * spacing;
        cells distance = COLOUR_SPREAD * COLOUR_SPREAD;
        for_unrolled (int c = 0; c < 3; c++) {
            cells step = GRID_NEAR(PLANE_COLOUR + c, column, row) - own[c];
            distance += step * step;
        }
        cells likeness = COLOUR_SPREAD * COLOUR_SPREAD / distance;
        cells vote = (2 * GRID_NEAR(PLANE_SEEN, column, row) - 1) * (i == 0 && k == 0 ? 0 : 1.0f);
        for_unrolled (int side = 0; side < 2; side++) {
            cells share = at_least(side ? -vote : vote, 0);
            matches[side] += share * (likeness * likeness);
            counts[side] += share;
        }
    }
    return (matches[0] / counts[0] + COLOUR_FLOOR) / (matches[1] / counts[1] + COLOUR_FLOOR);
}

/* Where the network is not sure, the colours decide. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void weigh(global float *planes, GRID_PARAMETERS, int spacing)
{
    struct grid grid = GRID;
    for_block_cells (x, grid.columns, y, grid.rows) {
        cells seen = GRID_AT(PLANE_SEEN, x, y), weighed = seen > 0.5f ? (cells)(1) : (cells)(0);
        places open = seen * (1 - seen) > UNDECIDED;
        if (any_lane(open)) {
            seen = held_to(seen, UNDECIDED, 1 - UNDECIDED);
            cells odds = logarithm(seen / (1 - seen)) +
                         COLOUR_WEIGHT * logarithm(colour_odds(&grid, x, y, spacing));
            weighed = open ? logistic(odds) : weighed;
        }
        GRID_AT(PLANE_WEIGHED, x, y) = weighed;
    }
}

/* The linear function of colour that best gives the probabilities round a cell: He, Sun and Tang's
 * guided filter. It takes blue, green and red, and then a constant. */
INLINE void fit_function(cells function[4], const struct grid *nearby, int x, int y)
{
    struct grid grid = *nearby;
    /* The fourth value is the probability. Colours count from the cell's own, for precision. */
    cells own[4] = {0}, means[4] = {0}, products[3][4] = {0};
    for_unrolled (int c = 0; c < 3; c++)
        own[c] = GRID_AT(PLANE_COLOUR + c, x, y);
    for_window (i, k, FIT_RADIUS) {
        cells values[4];
        for_unrolled (int c = 0; c < 4; c++)
            means[c] += values[c] =
                GRID_NEAR(c < 3 ? PLANE_COLOUR + c : PLANE_WEIGHED, x + i, y + k) - own[c];
        for_unrolled (int c = 0; c < 3; c++)
            for_unrolled (int d = c; d < 4; d++)
                products[c][d] += values[c] * values[d];
    }
    float share = 1.0f / ((2 * FIT_RADIUS + 1) * (2 * FIT_RADIUS + 1));
    for_unrolled (int c = 0; c < 4; c++)
        means[c] *= share;
    for_unrolled (int c = 0; c < 3; c++) {
        for_unrolled (int d = c; d < 4; d++)
            products[c][d] = products[c][d] * share - means[c] * means[d];
        products[c][c] += c == 0 ? BRIGHTNESS_DAMPING : CHROMA_DAMPING;
    }
    /* Gauss's elimination, on the upper half of a symmetric matrix. */
    cells inverse[3], slopes[3];
    for_unrolled (int c = 0; c < 3; c++) {
        inverse[c] = 1 / products[c][c];
        for_unrolled (int row = c + 1; row < 3; row++)
            for_unrolled (int d = row; d < 4; d++)
                products[row][d] -= products[c][row] * inverse[c] * products[c][d];
    }
    function[3] = means[3];
    for_unrolled (int c = 2; c >= 0; c--) {
        slopes[c] = products[c][3];
        for_unrolled (int d = c + 1; d < 3; d++)
            slopes[c] -= products[c][d] * slopes[d];
        slopes[c] *= inverse[c];
        function[3] -= slopes[c] * (means[c] + own[c]);
    }
    function[0] = 0.25f * slopes[0] + CHROMA_WEIGHT * slopes[1];
    function[1] = 0.5f * slopes[0] - CHROMA_WEIGHT * (slopes[1] + slopes[2]);
    function[2] = 0.25f * slopes[0] + CHROMA_WEIGHT * slopes[2];
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void fit(global float *planes, GRID_PARAMETERS)
{
    struct grid grid = GRID;
    for_block_cells (x, grid.columns, y, grid.rows) {
        cells function[4] = {0, 0, 0, GRID_AT(PLANE_WEIGHED, x, y)}, sum = 0;
        for_unrolled (int i = 0; i < 9; i++)
            sum += GRID_NEAR(PLANE_WEIGHED, x + (i % 3 - 1) * FIT_RADIUS,
                             y + (i / 3 - 1) * FIT_RADIUS);
        places mixed = (sum > 0) & (sum < 9);
        if (any_lane(mixed)) {
            cells fitted[4];
            fit_function(fitted, &grid, x, y);
            for_unrolled (int c = 0; c < 4; c++)
                function[c] = mixed ? fitted[c] : function[c];
        }
        for_unrolled (int c = 0; c < 4; c++)
            GRID_AT(PLANE_FIT + c, x, y) = function[c];
    }
}

/* `enhance` judges a picture by the mean levels of cells, on the grid of the people's map. This
 * file has its memory, and the kernel that fills the cells. Ratios of levels are kept as their
 * natural logarithms, which are called steps. */

#define ROWS PEOPLE_ROWS
#define COLUMNS PEOPLE_COLUMNS
#define GAMMA 2.2f
#define BLOWN 248 /* a cell above this level may have lost light */

enum { BLUE, GREEN, RED };
enum { ROOM, PERSON, PARTS };

/* A row's margins repeat its ends, for cells that look at their neighbours. */
#define SIDE 4
typedef float plane[ROWS][SIDE + COLUMNS + SIDE];

/* What the picture is like, without its flicker. */
typedef struct {
    float warmth, tint; /* of the light; see enhance_judge.cl */
    float white;        /* the steps from 1 to the level of white, once the cast is gone */
    float doubt;        /* the steps by which white may be brighter than anything that is seen */
    float excess;       /* the steps by which highlights exceed white */
    float lift;         /* the steps that the people lack */
    float person_white; /* the steps from white to their brightest parts */
} verdict;

typedef struct {
    plane seen[3], peak, luma, last_luma, people;
    plane steady[3], last_people; /* `steady` is `seen` without flicker and bands */

    /* For each row: the steps above its recent mean, how far to trust those, and the steps that
     * are taken out. */
    float swing[ROWS], swing_weight[ROWS], bands[ROWS];
    float activity;         /* how fast the light has lately changed, in steps a second */
    float last_change;      /* of the whole picture, in steps */
    float2 drift;           /* how far the room has lately moved, in cells */
    float travel;           /* the most that this has lately been */
    float moving_frequency; /* of the bands that are seen to move, or 0 */
    float standing_trust;   /* how clearly standing bands have lately been seen, from 0 to 1 */

    float stir[PARTS][3]; /* the steps by which each channel has lately moved as a whole */
    float calm;           /* the seconds since the light last changed */
    float person_frames;  /* since someone has come into view */
    verdict held;
    float gains[3], knee; /* the result, for all rows */
} memory;

typedef char memory_fits[sizeof(memory) <= MEMORY_BYTES ? 1 : -1];

#define for_each_row(row) for_rolled (int row = 0; row < ROWS; row++)
#define for_columns(x) for_rolled (int x = SIDE; x < SIDE + COLUMNS; x += LANES)
#define for_channels(channel) for_unrolled (int channel = 0; channel < 3; channel++)
#define cells_at(place) CELLS_AT(global, place)
#define where(condition, value) ((condition) ? (cells)(value) : (cells)(0))

/* A CPU's work-group is one item. PoCL 3.1 crashes over local memory in a LARGE function. */
#if VECTOR_LANES
#define in_group private
#define count_up(counter) ++*(counter)
#define meet() (void)0
#else
#define in_group local
#define count_up atomic_inc
#define meet() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

INLINE int row_within(int row)
{
    return min(max(row, 0), ROWS - 1);
}

/* The least of the cells up to `reach` away, in the eight directions, after scaling by `sign`. */
INLINE cells least_around(global const plane *values, int row, int x, int reach, float sign)
{
    cells least = INFINITY;
    for_unrolled (int i = 0; i < 9; i++) {
        global const float *line = (*values)[row_within(row + (i / 3 - 1) * reach)];
        least = at_most(least, sign * cells_at(line + x + (i % 3 - 1) * reach));
    }
    return least;
}

#define most_around(values, row, x, reach) -least_around(values, row, x, reach, -1)

/* Goes smoothly from 0 at `from` to 1 at `to`, in either direction. */
INLINE float ramp(float from, float to, float value)
{
    float share = lesser(greater((value - from) / (to - from), 0.0f), 1.0f);
    return share * share * (3 - 2 * share);
}

LARGE float steps_of(float ratio)
{
    return log(ratio);
}

LARGE float ratio_of(float steps)
{
    return exp(steps);
}

INLINE uint4 read_quad(SOURCE source, int2 size, int x, int y)
{
#if VECTOR_LANES && !IMAGE_FRAMES
    typedef uint4 stored_quad __attribute__((aligned(4)));
    if (size.x >= 4)
        return *(global const stored_quad *)(ROW_OF(source, size, y) + x);
#endif
    return (uint4)(read_pixel(source, size, x, y), read_pixel(source, size, x + 1, y),
                   read_pixel(source, size, x + 2, y), read_pixel(source, size, x + 3, y));
}

/* A work-group takes a row of cells, and 32 pixels of each: two quads in four rows. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void measure(SOURCE source, global memory *restrict state,
                                               global const float *restrict people, int width,
                                               int height, int transparent)
{
    int2 size = (int2)(width, height);
    int row = get_group_id(1);
    for_items (column, COLUMNS, 1) {
        uint4 blue_red = 0, green = 0;
        for_unrolled (int i = 0; i < 8; i++) {
            int x = (uint)((4 * column + 1 + i % 2 * 2) * width) / (4 * COLUMNS) - 2;
            int y = (uint)((8 * row + 1 + i / 2 * 2) * height) / (8 * ROWS);
            uint4 quad = read_quad(source, size, max(min(x, width - 4), 0), y);
            if (transparent)
                quad &= as_uint4(quad >> 24 != 0);
            blue_red += quad & 0xff00ff;
            green += quad & 0xff00;
        }
        uint both = blue_red.x + blue_red.y + blue_red.z + blue_red.w;
        uint sums[3] = {both & 0xffff, (green.x + green.y + green.z + green.w) >> 8, both >> 16};
        int x = SIDE + column;
        for_channels (i)
            state->seen[i][row][x] = sums[i] / 32.0f;
        float peak = max(max(sums[BLUE], sums[GREEN]), sums[RED]) / 32.0f;
        state->last_luma[row][x] = state->luma[row][x];
        state->luma[row][x] =
            peak > BLOWN ? 0 : (sums[BLUE] + 2 * sums[GREEN] + sums[RED]) / 128.0f;
        state->last_people[row][x] = state->people[row][x];
        state->peak[row][x] = peak;
        state->people[row][x] = people[row * COLUMNS + column];
    }
    meet();
    for_items (i, 2 * SIDE, 1) {
        int x = i < SIDE ? i : COLUMNS + i, end = i < SIDE ? SIDE : SIDE + COLUMNS - 1;
        state->peak[row][x] = state->peak[row][end];
        state->people[row][x] = state->people[row][end];
        for_channels (channel)
            state->seen[channel][row][x] = state->seen[channel][row][end];
    }
}

/* `enhance` judges a picture by the mean levels of cells, on the grid of the people's map. This
 * file has its memory, and what its kernels share. Ratios of levels are kept as their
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

/* Sums over cells. Those with three places have one for each channel. */
enum {
    SUM_EDGES,                            /* squared differences of neighbours, for each part */
    SUM_CHANGES = SUM_EDGES + 3 * PARTS,  /* steps since the last frame, for each part */
    SUM_STAYED = SUM_CHANGES + 3 * PARTS, /* cells that were in their part then too */
    SUM_CELLS = SUM_STAYED + PARTS,       /* cells in each part */
    SUM_BLOWN = SUM_CELLS + PARTS,        /* those of them that are blown out */
    SUM_UPSET = SUM_BLOWN + PARTS,        /* cells that changed much */
    SUMS,
    /* These are maxima: of red, two and three cells inside the people's outline. */
    GLINT_NEAR = SUMS,
    GLINT_DEEP,
    FINDINGS
};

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
    plane part;                   /* ROOM or PERSON for a clear cell of those, or else PARTS */
    plane soft;                   /* the people, blurred */
    plane skin;                   /* how much a cell counts if it is in a face */

    /* For each row, what its work-groups have found. See enhance_rows.cl for the first three. */
    float2 since_last[ROWS], to_next[ROWS];
    float4 motion[ROWS];
    float findings[ROWS][FINDINGS];

    /* For each row: the steps above its recent mean, how far to trust those, and the steps that
     * are taken out. */
    float swing[ROWS], swing_weight[ROWS], bands[ROWS];
    float risen;       /* the steps by which the whole picture has got brighter, flicker apart */
    float activity;    /* how fast the light has lately changed, in steps a second */
    float last_change; /* of the whole picture, in steps */
    float2 drift;      /* how far the room has lately moved, in cells */
    float travel;      /* the most that this has lately been */
    float moving_frequency; /* of the bands that are seen to move, or 0 */
    float standing_trust;   /* how clearly standing bands have lately been seen, from 0 to 1 */

    float stir[PARTS][3]; /* the steps by which each channel has lately moved as a whole */
    float calm;           /* the seconds since the light last changed */
    float person_frames;  /* since someone has come into view */
    verdict held;
    float gains[3], knee; /* the result, for all rows */
} memory;

typedef char memory_fits[sizeof(memory) <= MEMORY_BYTES ? 1 : -1];

#define for_columns(x)                                                                             \
    for_rolled (int x = SIDE + ITEM; x < SIDE + COLUMNS; x += GROUP_ITEMS * LANES)
#define for_channels(channel) for_unrolled (int channel = 0; channel < 3; channel++)
#define cells_at(place) CELLS_AT(global, place)
#define where(condition, value) ((condition) ? (cells)(value) : (cells)(0))

/* A CPU's work-group is one item. PoCL 3.1 crashes over local memory in a LARGE function. */
#if VECTOR_LANES
#define in_group private
#define for_each_row(row) for_rolled (int row = 0; row < ROWS; row++)
#define count_up(counter) ++*(counter)
#define meet() (void)0
#else
#define in_group local
#define for_each_row(row) _Pragma("unroll 4") for (int row = 0; row < ROWS; row++)
#define count_up atomic_inc
#define meet() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

/* Room for gather_up(), with a last column for the results. */
typedef float tally[FINDINGS][GROUP_ITEMS + 1];

/* Gives every item the work-group's totals of `count` values, or from `maxima` on their maxima. */
INLINE void gather_up(in_group tally *room, const cells *values, float *results, int count,
                      int maxima)
{
    for_unrolled (int i = 0; i < count; i++) {
        results[i] = i < maxima ? total_of(values[i]) : 0;
        for_unrolled (int lane = 0; i >= maxima && lane < LANES; lane++)
            results[i] = greater(results[i], LANE(values[i], lane));
        (*room)[i][ITEM] = results[i];
    }
#if GROUP_ITEMS > 1
    meet();
    if (ITEM < count) {
        float sum = 0, most = 0;
        for (int item = 0; item < GROUP_ITEMS; item++) {
            sum += (*room)[ITEM][item];
            most = fmax(most, (*room)[ITEM][item]);
        }
        (*room)[ITEM][GROUP_ITEMS] = ITEM < maxima ? sum : most;
    }
    meet();
    for_unrolled (int i = 0; i < count; i++)
        results[i] = (*room)[i][GROUP_ITEMS];
#endif
}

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

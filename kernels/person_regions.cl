/* Decides where the close look goes, and which of its finds are people. Both kernels are one
 * work-group. They work on regions of 2x2 cells of the map of people, and a row of regions is the
 * bits of a word. */

#define HINT 0.2f     /* a probability from which a region may be part of a person */
#define SURE_FAR 0.9f /* from which the look at the whole frame vouches for one */
#define SURE_CLOSE 0.95f
#define SAME_SHAPE 0.6f
#define MARGIN_ACROSS 0.1f
#define MARGIN_DOWN 0.03f
#define LEAST_HEIGHT                                                                               \
    0.4f                 /* of a window, in the frame's shorter side. Closer looks imagine people */
#define LEAST_SHAPE 0.7f /* the window's shorter side over its longer one */
#define SLACK 1.3f       /* a window stays until its area is this much too large */
#define MOST_NOISE 60.0f
#define FLOOD_STEPS 16 /* an even number */
#define WIDER 0.15f

#define REGION_COLUMNS 64
#define REGION_BYTES (REGION_ROWS * 8)

/* What the mask remembers, beside its planes. */
struct tracking {
    float4 window; /* of the current look */
    float noise;   /* the change of a cell of a still picture, from one frame to the next */
    float unrest;  /* from 0 to 1, which is a cut */
    ulong shown[REGION_ROWS]; /* a bit for each region that has a part of someone */
    ulong kept[REGION_ROWS];  /* those, and the ones beside them. All others are hidden */
};

struct regions {
    ulong possible[REGION_ROWS];
    ulong found[2][REGION_ROWS]; /* the first has the seeds, and later all that they reach */
};

/* A row's regions, and those that touch them or those of the rows beside it. */
INLINE ulong widened(local const ulong *rows, int y)
{
    ulong near = rows[max(y - 1, 0)] | rows[y] | rows[min(y + 1, REGION_ROWS - 1)];
    return near | near << 1 | near >> 1;
}

/* Spreads the seeds through the possible regions. */
INLINE void flood(local struct regions *regions)
{
    for_rolled (int round = 0; round < FLOOD_STEPS; round++) {
        group_barrier();
        for_items (y, REGION_ROWS, 1)
            regions->found[~round & 1][y] =
                widened(regions->found[round & 1], y) & regions->possible[y];
    }
    group_barrier();
}

/* The least and the most of the cells of a region. */
INLINE float2 range_in(global const float *people, int x, int y)
{
    global const float *corner = people + 2 * (y * PEOPLE_COLUMNS + x);
    float2 upper = *(global const float2 *)corner,
           lower = *(global const float2 *)(corner + PEOPLE_COLUMNS);
    float2 least = lesser(upper, lower), most = greater(upper, lower);
    return (float2)(lesser(least.x, least.y), greater(most.x, most.y));
}

/* The corners of the regions that were found, in shares of the frame's sides; or the whole frame.
 */
INLINE float4 bounds_of(local const ulong *rows)
{
    ulong columns = 0;
    int top = REGION_ROWS, bottom = 0;
    _Pragma("unroll 12") for (int y = 0; y < REGION_ROWS; y++)
    {
        columns |= rows[y];
        top = rows[y] ? min(top, y) : top;
        bottom = rows[y] ? y + 1 : bottom;
    }
    if (columns == 0)
        return (float4)(0, 0, 1, 1);
    return (float4)(63 - (int)clz(columns & -columns), top, 64 - (int)clz(columns), bottom) /
           (float4)(REGION_COLUMNS, REGION_ROWS, REGION_COLUMNS, REGION_ROWS);
}

INLINE float4 window_round(float4 bounds, float2 frame, float2 margin)
{
    float2 size = (bounds.zw - bounds.xy) * (1 + 2 * margin) * frame;
    size.y = fmax(size.y, LEAST_HEIGHT * fmin(frame.x, frame.y));
    size = fmin(size, frame);
    size = fmin(fmax(size, size.yx * LEAST_SHAPE) / frame, 1);
    return (float4)(fmin(fmax((bounds.xy + bounds.zw - size) / 2, 0), 1 - size), size);
}

/* Each look at the same frame differs from those before it, so that their mistakes do too. A window
 * that still fits stays from frame to frame, and so does what the network makes of a still scene.
 */
INLINE float4 choose_window(float4 bounds, float2 frame, float4 last, int look, bool fresh)
{
    float2 margin = (float2)(MARGIN_ACROSS, MARGIN_DOWN);
    float4 window = window_round(bounds, frame, margin + WIDER * (look / 2));
    float4 needed = window_round(bounds, frame, margin / 3);
    if (look % 2 == 1)
        return (float4)(window.x + window.z, window.y, -window.z, window.w);
    bool holds = all(last.xy <= needed.xy + 1e-4f) &&
                 all(last.xy + last.zw >= needed.xy + needed.zw - 1e-4f);
    return !fresh && holds && last.z * last.w < SLACK * window.z * window.w ? last : window;
}

/* Large changes count only as twice the noise, so movement hardly raises it. */
INLINE void measure_change(local float2 *sums, global struct tracking *tracking,
                           const struct grid *grid, bool fresh)
{
    float noise = fresh ? 2 : tracking->noise;
    for_items (y, REGION_ROWS, 1) {
        global const float *row =
            grid_row(grid, PLANE_CHANGE, (2 * y + 1) * grid->rows / (2 * REGION_ROWS));
        float2 sum = 0;
        _Pragma("unroll 8") for (int x = 0; x < 32; x++)
        {
            float change = row[(2 * x + 1) * grid->columns / 64];
            sum += (float2)(lesser(change, 2 * noise), change > 10 * noise + 20 ? 1 : 0);
        }
        sums[y] = sum / (32 * REGION_ROWS);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (ITEM != 0)
        return;
    float2 means = 0;
    _Pragma("unroll 12") for (int y = 0; y < REGION_ROWS; y++) means += sums[y];
    tracking->unrest = fresh ? 1 : clamp((means.y - 0.2f) / 0.3f, 0.0f, 1.0f);
    tracking->noise = fresh ? noise : clamp(means.x, 0.2f, MOST_NOISE);
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void aim(global const float *people, global float *planes,
                                           global struct tracking *tracking, GRID_PARAMETERS,
                                           int look, int fresh)
{
    local struct regions regions;
    local float2 sums[REGION_ROWS];
    for_items (i, REGION_BYTES, 1) {
        uint possible = 0, seeds = 0;
        for_unrolled (int bit = 0; bit < 8; bit++) {
            float most = range_in(people, i % 8 * 8 + bit, i / 8).y;
            possible |= (most > HINT) << bit;
            seeds |= (most > SURE_FAR) << bit;
        }
        uint before = fresh && look == 0 ? 0 : ((global uchar *)tracking->shown)[i];
        ((global uchar *)tracking->shown)[i] = before;
        ((local uchar *)regions.possible)[i] = possible | before;
        ((local uchar *)regions.found)[i] = seeds | before;
    }
    flood(&regions);
    struct grid grid = GRID;
    measure_change(sums, tracking, &grid, fresh);
    if (ITEM == 0)
        tracking->window = choose_window(bounds_of(regions.found[0]), (float2)(width, height),
                                         tracking->window, look, fresh);
}

/* Whether the close look is sure of much the same regions as were shown a frame ago, and of no
 * others. Furniture does not take the shape of someone who has left. */
INLINE bool has_same_shape(local const ulong *before, local const ulong *sure,
                           local const ulong *hinted)
{
    int both = 0, either = 0;
    _Pragma("unroll 12") for (int y = 0; y < REGION_ROWS; y++)
    {
        both += popcount(before[y] & sure[y]);
        either += popcount(before[y] | hinted[y]);
    }
    return both > SAME_SHAPE * either;
}

/* A close look takes furniture for people. So it is believed only where its finds are joined to a
 * region of which both looks are sure. For someone who was shown a frame ago, a hint from the far
 * look is enough, and so is having kept their shape. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void verify(global const float *people, global const float *close,
                                              global struct tracking *tracking)
{
    local struct regions regions;
    local ulong hinted[REGION_ROWS], sure[REGION_ROWS], before[REGION_ROWS];
    for_items (i, REGION_BYTES, 1) {
        uint shown = ((local uchar *)before)[i] = ((global uchar *)tracking->shown)[i];
        uint hints = 0, sures = 0, seeds = 0, known = tracking->unrest < 1 ? shown : 0;
        for_unrolled (int bit = 0; bit < 8; bit++) {
            float2 far = range_in(people, i % 8 * 8 + bit, i / 8),
                   near = range_in(close, i % 8 * 8 + bit, i / 8);
            hints |= (near.y > HINT) << bit;
            sures |= (near.y > SURE_CLOSE) << bit;
            seeds |= (near.x > SURE_CLOSE && far.x > (known >> bit & 1 ? HINT : SURE_FAR)) << bit;
        }
        ((local uchar *)hinted)[i] = hints;
        ((local uchar *)sure)[i] = sures;
        ((local uchar *)regions.found)[i] = seeds;
    }
    group_barrier();
    bool stays = ITEM < REGION_ROWS && has_same_shape(before, sure, hinted);
    for_items (y, REGION_ROWS, 1) {
        regions.possible[y] = widened(hinted, y);
        regions.found[0][y] |= stays ? before[y] & sure[y] : 0;
    }
    flood(&regions);
    for_items (y, REGION_ROWS, 1) {
        tracking->kept[y] = regions.found[0][y];
        tracking->shown[y] = regions.found[0][y] & hinted[y];
    }
}

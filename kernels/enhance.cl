/* Applies what the other kernels of `enhance` have decided: a curve for each channel of each row,
 * and more light on the people where they are backlit.
 *
 * Light is a level to the power of 2.2, so a factor on light is a factor on levels too. */

/* The grid of ANALYSIS_PEOPLE. */
#define PEOPLE_COLUMNS 128
#define PEOPLE_ROWS 72

/* A gain up to the knee, and from there a straight line to white. */
typedef struct {
    float gain, knee, bend, offset;
} enhance_curve;

INLINE enhance_curve enhance_make_curve(float gain, float knee_output)
{
    float knee = gain > 1 ? knee_output / gain : 148 + 100 * gain;
    float bend = (255 - gain * knee) / (255 - knee) - gain;
    return (enhance_curve){gain, knee, bend, -bend * knee};
}

INLINE floats enhance_follow_curve(enhance_curve curve, floats level)
{
    floats beyond = greater(level, (floats)(curve.knee));
    return beyond * curve.bend + (level * curve.gain + curve.offset);
}

/* Three curves for each row of pixels follow it. After those comes the people's map, with a float
 * for each column of pixels, in PEOPLE_ROWS rows. */
typedef struct {
    enhance_curve lift; /* for the people */
    float person_white; /* the level of their brightest parts before that */
    float unused[3];
} enhance_header;

#define ENHANCE_CURVES(data, y)                                                                    \
    ((global enhance_curve *)((data) + sizeof(enhance_header)) + 3 * (y))
#define ENHANCE_MAP(data, size, row)                                                               \
    ((global float *)ENHANCE_CURVES(data, (size).y) + (row)*ROUND_UP((size).x, 16))

typedef struct {
    enhance_header header;
    global const uchar *data;
} enhance_tables;

INLINE void enhance_load(enhance_tables *tables, global const uchar *data)
{
    *tables = (enhance_tables){*(global const enhance_header *)data, data};
}

/* The map is coarse. So near its outline, only pixels that are as dark as the people count as
 * theirs, and a bright room gets no halo. */
INLINE void enhance_lift(const enhance_tables *tables, floats levels[3], int2 size, int x, int y)
{
    float place = (y + 0.5f) * PEOPLE_ROWS / size.y - 0.5f;
    int row = min((int)place, PEOPLE_ROWS - 2);
    floats upper =
        as_floats(*(global const stored_chunk *)(ENHANCE_MAP(tables->data, size, row) + x));
    floats lower =
        as_floats(*(global const stored_chunk *)(ENHANCE_MAP(tables->data, size, row + 1) + x));
    floats person = (lower - upper) * lesser(greater(place - row, 0.0f), 1.0f) + upper;

    floats brightest = greater(levels[0], levels[1]);
    brightest = greater(brightest, levels[2]);
    floats doubt = kept_between(brightest * (2 / tables->header.person_white) - 1.6f, 0, 0.8f);
    floats share = kept_between(person * 3 - 1.2f - doubt, 0, 1);
    for_unrolled (int i = 0; i < 3; i++)
        levels[i] += (enhance_follow_curve(tables->header.lift, levels[i]) - levels[i]) * share;
}

INLINE chunk enhance_apply(const enhance_tables *tables, chunk value, int2 size, int x, int y)
{
    floats levels[3];
    for_unrolled (int i = 0; i < 3; i++)
        levels[i] = enhance_follow_curve(ENHANCE_CURVES(tables->data, y)[i], channel_of(value, i));
    if (tables->header.lift.gain > 1)
        enhance_lift(tables, levels, size, x, y);
    return to_colour(levels[0], levels[1], levels[2]) | (value & ALPHA);
}

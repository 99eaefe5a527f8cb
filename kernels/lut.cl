/* A colour grade: a curve for each channel, or tetrahedral interpolation in a 3D table.
 *
 * An entry of that table is a word with ten bits for each channel, so that a pixel takes four
 * loads. Where the entries reach far beyond black or white, further layers hold their next bits. */

typedef struct {
    int size;   /* entries along an axis, or 0 if the curves are the whole grade */
    int shaped; /* a level's place along its axis is in `places`, and not on a straight line */
    int layers;
    float strength;
    float scale[3], offset[3]; /* that line */
    float lowest, step;        /* an entry's levels, from the digits of the first layer */
} lut_header;

typedef struct {
    lut_header header;
    float places[3][256];
    uchar curves[3][256];
} lut_file; /* the entries follow it */

typedef struct {
    lut_header header;
    global const lut_file *file;
    levels curves[3];
} lut_tables;

INLINE void lut_load(lut_tables *tables, global const uchar *data)
{
    tables->file = (global const lut_file *)data;
    tables->header = tables->file->header;
    for_unrolled (int i = 0; i < 3; i++)
        levels_load(&tables->curves[i], tables->file->curves[i]);
}

INLINE chunk lut_gather(global const uint *words, chunk index)
{
    for_unrolled (int i = 0; i < CHUNK; i++)
        WORD(index, i) = words[WORD(index, i)];
    return index;
}

/* Gives the entries at the corners of each pixel's tetrahedron, and their weights. */
INLINE void lut_find_corners(const lut_tables *tables, chunk value, chunk corners[4],
                             floats weights[4])
{
    const lut_header *header = &tables->header;
    float last = header->size - 1;
    float strides[3] = {header->size * header->size, header->size, 1};
    floats past[3], first = 0;
    for_unrolled (int i = 0; i < 3; i++) {
        floats place;
        if (header->shaped)
            place = as_floats(
                lut_gather((global const uint *)tables->file->places[i], value >> 8 * i & 0xff));
        else
            place =
                kept_between(channel_of(value, i) * header->scale[i] + header->offset[i], 0, last);
        floats cell = lesser(place - 0.5f, (floats)(last - 1)) + 0x1.8p23f - 0x1.8p23f;
        past[i] = place - cell;
        first += cell * strides[i];
    }

    /* The path to the opposite corner takes the axes in the order of the distances along them. */
    floats most = greater(past[0], past[1]), least = lesser(past[0], past[1]);
    integers blue_leads = past[0] > past[1];
    floats leading = blue_leads ? (floats)(strides[0]) : (floats)(strides[1]);
    floats trailing = blue_leads ? (floats)(strides[1]) : (floats)(strides[0]);
    leading = past[2] > most ? (floats)(1) : leading;
    trailing = past[2] < least ? (floats)(1) : trailing;
    floats middle = greater(least, past[2]);
    middle = lesser(middle, most);
    most = greater(most, past[2]);
    least = lesser(least, past[2]);

    floats opposite = first + (strides[0] + strides[1] + 1);
    corners[0] = as_chunk(nearest_of(first));
    corners[1] = as_chunk(nearest_of(first + leading));
    corners[2] = as_chunk(nearest_of(opposite - trailing));
    corners[3] = as_chunk(nearest_of(opposite));
    weights[0] = 1 - most;
    weights[1] = most - middle;
    weights[2] = middle - least;
    weights[3] = least;
}

INLINE chunk lut_interpolate(const lut_tables *tables, chunk value)
{
    const lut_header *header = &tables->header;
    chunk corners[4];
    floats weights[4], graded[3] = {header->lowest, header->lowest, header->lowest};
    lut_find_corners(tables, value, corners, weights);

    global const uint *entries = (global const uint *)(tables->file + 1);
    float step = header->step;
    for_rolled (int layer = 0; layer < header->layers; layer++) {
        for_unrolled (int corner = 0; corner < 4; corner++) {
            chunk entry = lut_gather(entries, corners[corner]);
            for_unrolled (int i = 0; i < 3; i++)
                graded[i] += floats_of(entry >> 10 * i & 1023) * (weights[corner] * step);
        }
        entries += header->size * header->size * header->size;
        step *= 0x1p-10f;
    }
    for_unrolled (int i = 0; i < 3; i++) {
        floats level = channel_of(value, i);
        graded[i] = (kept_between(graded[i], 0, 255) - level) * header->strength + level;
    }
    return to_colour(graded[0], graded[1], graded[2]);
}

INLINE chunk lut_apply(const lut_tables *tables, chunk value, int2 size, int x, int y)
{
    chunk result = value & ALPHA;
    if (tables->header.size)
        return result | lut_interpolate(tables, value);
    for_unrolled (int i = 0; i < 3; i++)
        result |= look_up(&tables->curves[i], value) & 0xffU << 8 * i;
    return result;
}

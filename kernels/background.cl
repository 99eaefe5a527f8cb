/* Lays the people of a mask over a backdrop. */

#define GUIDE MASK

INLINE bool may_hold_room(MASK mask, int2 size, int x, int top)
{
    covers all = 255;
    for_unrolled (int y = top; y < top + 4; y++) {
        all &= fetch_covers(mask, size, x, y);
        expect(mask + y * PITCH(size) + x + 256);
    }
    return !all_are(all, 255);
}

/* Any pixel that shows some backdrop weighs something, so that its blur always has a colour. */
INLINE floats room_weights(MASK mask, int2 size, int x, int top, colours colour)
{
    chunk sum = 0;
    for_unrolled (int y = top; y < top + 4; y++)
        sum += widened(fetch_covers(mask, size, x, y));
    return fourth_power(floats_of(4 * 255 - sum) * (1.0f / (4 * 255)));
}

/* A cell that touches the person may hold hair that the mask has missed, so it counts for less. */
INLINE float4 cell_sums(MASK mask, float4 means)
{
    return means * (0.02f + means.w * means.w * means.w * means.w);
}

LARGE chunk edge_of(SOURCE source, MASK mask, int2 size, int x, int y, int reach, int transparent,
                    chunk behind, bool has_backdrop)
{
    chunk value = fetch_chunk(source, size, x, y);
    colours own = colours_of(value);
    floats cover = shares_of(covers_at(mask, size, x, y));
    /* The colours under a transparent picture's clear pixels are not its room. */
    if (!transparent) {
        surroundings near = look_around(source, mask, size, x, y, reach, own);
        own = person_in(unmix(own, near.person, near.room, cover, 4), near.person, cover);
    }
    return laid_over(own, cover * opacity_of(value, transparent), behind, has_backdrop);
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, TARGET target, MASK mask, ROWS rows,
                                              int width, int height, int count, int shift,
                                              int reach, int transparent)
{
    int2 size = (int2)(width, height);
    for_chunks (x, y, size) {
        covers cover = covers_at(mask, size, x, y);
        expect(mask + (y + 2) * PITCH(size) + x);
        chunk value;
        if (all_are(cover, 255) && !transparent) {
            value = fetch_chunk(source, size, x, y) | ALPHA;
        } else {
            value = backdrop_at(rows, count, shift, size, x, y);
            if (!all_are(cover, 0))
                value = edge_of(source, mask, size, x, y, reach, transparent, value, count > 0);
        }
        write_chunk(target, size, x, y, value);
    }
}

/* A run is as many covers as a chunk has bytes. */
#define RUN (4 * CHUNK)
#if VECTOR_LANES
typedef uchar run __attribute__((ext_vector_type(RUN)));
typedef run stored_run __attribute__((aligned(1)));
#define load_run(place) (*(global const stored_run *)(place))
#else
typedef uchar16 run, stored_run;
#define load_run(place) vload16(0, place)
#endif

RARE run read_broken_run(MASK mask, int start, int length)
{
    run covers;
    for_rolled (int i = 0; i < RUN; i++)
        ((uchar *)&covers)[i] = mask[min(max(start + i, 0), length - 1)];
    return covers;
}

/* Gives each pixel the most cover within `steps` steps of (across, down) either way, or the least
 * with a `flip` of 255. Four directions in turn grow or shrink a mask by an octagon. What lies
 * outside the frame does not count. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void spread(MASK from, global uchar *to, int width, int height,
                                              int across, int down, int steps, int flip)
{
    int pitch = PITCH((int2)(width)), length = pitch * height;
    run lanes;
    for_unrolled (int i = 0; i < RUN; i++)
        ((uchar *)&lanes)[i] = i;
    for_chunks (word, y, (int2)(DIVIDE_UP(width, 4), height)) {
        run most = 0;
        for_rolled (int i = -steps; i <= steps; i++) {
            int x = 4 * word + i * across, row = y + i * down, start = row * pitch + x;
            if (row < 0 || row >= height)
                continue;
            run cover = start >= 0 && start + RUN <= length ? load_run(from + start)
                                                            : read_broken_run(from, start, length);
            cover ^= (uchar)flip;
            if (x < 0 || x + RUN > width)
                cover = lanes >= (uchar)max(-x, 0) & lanes < (uchar)max(min(width - x, RUN), 0)
                            ? cover
                            : (run)(0);
            most = cover > most ? cover : most;
        }
        *(global stored_run *)(to + y * pitch + 4 * word) = most ^ (uchar)flip;
    }
}

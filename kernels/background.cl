/* Lays the people of a mask over a backdrop. */

#define GUIDE MASK

INLINE bool may_hold_room(MASK mask, int2 size, int x, int y)
{
    return !all_are(fetch_covers(mask, size, x, y), 255);
}

/* Any pixel that shows some backdrop weighs something, so that its blur always has a colour. */
INLINE floats room_weights(MASK mask, int2 size, int x, int y, colours colour)
{
    return fourth_power(shares_of(~fetch_covers(mask, size, x, y)));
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

/* Gives each pixel the most cover within `steps` steps of (across, down) either way, or the least
 * with a `flip` of 255. Four directions in turn grow or shrink a mask by an octagon. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void spread(MASK from, global uchar *to, int width, int height,
                                              int across, int down, int steps, int flip)
{
    int2 size = (int2)(width, height);
    for_chunks (x, y, size) {
        covers most = 0;
        for_rolled (int i = -steps; i <= steps; i++) {
            covers cover = fetch_covers(from, size, x + i * across, y + i * down) ^ (uchar)flip;
            most = cover > most ? cover : most;
        }
        covers_at(to, size, x, y) = most ^ (uchar)flip;
    }
}

/* What `background` and `chromakey` share: reading a mask, taking the old room out of the edge, and
 * laying the person over what is behind. A pixel's cover is how much of it is person. */

#define MASK global const uchar *restrict
#define ROWS global const uint *restrict
#define PITCH(size) ROUND_UP((uint)(size).x, 64)

typedef PASTE(uchar, CHUNK) covers;
#if VECTOR_LANES
typedef covers stored_covers __attribute__((aligned(1)));
#define widened(bytes) __builtin_convertvector(bytes, chunk)
#define narrowed(words) __builtin_convertvector(words, covers)
#else
typedef covers stored_covers;
#define widened convert_uint4
#define narrowed convert_uchar4
#endif

#define covers_at(mask, size, x, y) (*(global stored_covers *)((mask) + (y)*PITCH(size) + (x)))
#define shares_of(cover) (floats_of(widened(cover)) * (1.0f / 255))

RARE covers read_broken_covers(MASK mask, int2 size, int x, int y)
{
    covers cover;
    for_unrolled (int i = 0; i < CHUNK; i++)
        ((uchar *)&cover)[i] = mask[y * PITCH(size) + min(max(x + i, 0), size.x - 1)];
    return cover;
}

/* Outside the frame it gives the nearest pixel's. */
INLINE covers fetch_covers(MASK mask, int2 size, int x, int y)
{
    y = min(max(y, 0), size.y - 1);
    if (chunk_is_inside(size.x, x) && (VECTOR_LANES || x % CHUNK == 0))
        return covers_at(mask, size, x, y);
    return read_broken_covers(mask, size, x, y);
}

INLINE bool all_are(covers cover, uchar level)
{
#if CHUNK == 4
    return as_uint(cover) == level * 0x01010101U;
#else
    ulong *words = (ulong *)&cover, wanted = level * 0x0101010101010101UL;
    return ((words[0] ^ wanted) | (words[CHUNK / 8 - 1] ^ wanted)) == 0;
#endif
}

INLINE floats limited(floats share)
{
    share = greater(share, (floats)(0));
    return lesser(share, (floats)(1));
}

INLINE floats fourth_power(floats value)
{
    return (value * value) * (value * value);
}

typedef struct {
    floats blue, green, red;
} colours;

INLINE colours colours_of(chunk value)
{
    return (colours){channel_of(value, 0), channel_of(value, 1), channel_of(value, 2)};
}

INLINE colours scaled(colours a, floats factor)
{
    return (colours){a.blue * factor, a.green * factor, a.red * factor};
}

/* Gives a + factor * b. */
INLINE colours added(colours a, floats factor, colours b)
{
    return (colours){a.blue + factor * b.blue, a.green + factor * b.green, a.red + factor * b.red};
}

#define minus(a, b) added(a, -1, b)

INLINE floats product(colours a, colours b)
{
    return a.blue * b.blue + a.green * b.green + a.red * b.red;
}

/* Goes `weight` 256ths of the way from each byte of `a` to that of `b`. */
INLINE chunk between(chunk a, chunk b, chunk weight)
{
#if VECTOR_LANES
    typedef ushort halves __attribute__((vector_size(4 * LANES)));
    halves far = AS(halves, weight | weight << 16), near = 256 - far;
    halves first = AS(halves, a), second = AS(halves, b);
    halves even = (first & 0xff) * near + (second & 0xff) * far + 128;
    halves odd = (first >> 8) * near + (second >> 8) * far + 128;
    return AS(chunk, even >> 8 | (odd & 0xff00));
#else
    chunk even = (a & 0xff00ff) * (256 - weight) + (b & 0xff00ff) * weight + 0x800080;
    chunk odd = (a >> 8 & 0xff00ff) * (256 - weight) + (b >> 8 & 0xff00ff) * weight + 0x800080;
    return (even >> 8 & 0xff00ff) | (odd & 0xff00ff00);
#endif
}

/* A backdrop is `count` rows as wide as the mask's, each for the middle of 1 << shift rows of the
 * frame. So a colour is one row, a blur has a few, and a picture has all. A transparent one has no
 * rows. */
INLINE chunk backdrop_at(ROWS rows, int count, int shift, int2 size, int x, int y)
{
    if (count == 0)
        return 0;
    int place = max(((2 * y + 1) << 7 >> shift) - 128, 0);
    int upper = min(place >> 8, count - 1), lower = min(upper + 1, count - 1);
    chunk value = *(global const stored_chunk *)(rows + upper * PITCH(size) + x);
    expect(rows + upper * PITCH(size) + x + 512);
    if (shift > 0)
        value = between(value, *(global const stored_chunk *)(rows + lower * PITCH(size) + x),
                        (chunk)(place & 255));
    return value | ALPHA;
}

/* The colours of the person and of the room near an edge, each from those of four diagonal
 * neighbours that are most surely it. The weights say how sure, from about 0 to 4. */
typedef struct {
    colours person, room;
    floats person_weight, room_weight;
} surroundings;

INLINE surroundings look_around(SOURCE source, MASK mask, int2 size, int x, int y, int reach,
                                colours own)
{
    floats least = 1e-3f;
    surroundings sums = {scaled(own, least), scaled(own, least), least, least};
    for_unrolled (int i = 0; i < 4; i++) {
        int across = x + (i & 1 ? reach : -reach), down = y + (i & 2 ? reach : -reach);
        colours colour = colours_of(fetch_chunk(source, size, across, down));
        floats cover = shares_of(fetch_covers(mask, size, across, down));
        floats person = fourth_power(cover * cover), room = fourth_power(1 - cover);
        sums = (surroundings){added(sums.person, person, colour), added(sums.room, room, colour),
                              sums.person_weight + person, sums.room_weight + room};
    }
    sums.person = scaled(sums.person, 1 / sums.person_weight);
    sums.room = scaled(sums.room, 1 / sums.room_weight);
    return sums;
}

/* A pixel as `room_share` of the way from the person's colour to the room's, and what is left. */
typedef struct {
    floats room_share;
    colours rest;
} mixture;

/* The colours tell the share better than a mask does, unless person and room are alike. It is at
 * most `slack` times what the mask says, so that pixels change less the more they are covered. */
INLINE mixture unmix(colours own, colours person, colours room, floats cover, float slack)
{
    const float alike = 1000;
    colours way = minus(room, person), offset = minus(own, person);
    floats share = (product(offset, way) + alike * (1 - cover)) / (product(way, way) + alike);
    floats most = slack * (1 - cover);
    share = limited(lesser(share, most));
    return (mixture){share, added(offset, -share, way)};
}

/* In a pixel that is mostly room, what is left is mostly the room's detail. */
INLINE colours person_in(mixture mixed, colours person, floats cover)
{
    return added(person, limited(2 * cover), mixed.rest);
}

/* Without a backdrop the result has straight alpha, and is black where that is 0. */
INLINE chunk laid_over(colours person, floats cover, chunk behind, bool has_backdrop)
{
    if (has_backdrop) {
        colours back = colours_of(behind), both = added(back, cover, minus(person, back));
        return to_colour(both.blue, both.green, both.red) | ALPHA;
    }
    chunk alpha = to_channel(255 * cover, 3);
    return (to_colour(person.blue, person.green, person.red) | alpha) & as_chunk(alpha != 0);
}

/* Where a picture is transparent already, nothing of it covers the backdrop. */
INLINE floats opacity_of(chunk value, int transparent)
{
    return transparent ? channel_of(value, 3) * (1.0f / 255) : (floats)(1);
}

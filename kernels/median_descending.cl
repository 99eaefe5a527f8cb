/* Median on a CPU by a generated network that descends a strip, two chunks wide, tile by tile. It
 * sorts only what the newest rows add, and recalls the rest from the tiles above. The host defines
 * RADIUS, the tiling, HISTORY, and NETWORK in terms of the macros below.
 *
 * A work-item takes four strips side by side. Where they are opaque, the colours of the last ride
 * in the alpha of the other three, which saves a quarter of the work. A `rider` is the channel of
 * the last strip that another one carries. */

#define STRIP (2 * CHUNK)
#define SPAN_CHUNKS DIVIDE_UP(STRIP + 2 * RADIUS, CHUNK) /* what a strip's windows cover */
#define EARLY_ROWS ROUND_UP(2 * RADIUS, TILE_HEIGHT)     /* they only fill the history */
#define LINE 16                                          /* the pixels of a cache line */
#define ROWS_AHEAD 8 /* how far a row is asked for before it is needed */
/* Rows that cannot be used in place are copied in batches. A long network needs long ones, since
 * the copying pushes it out of the processor's cache of decoded instructions. */
#define BATCH_ROWS (RADIUS < 5 ? 8 : 32)

#define HAS_RIDERS (RADIUS > 2) /* in smaller windows they cost more than they save */
#define CARRIERS 3
#define NO_RIDER (-1)
#define OPAQUE 0xff000000U

/* A lane holds two neighbouring windows, so the first vector has the even pixels of a strip and the
 * second the odd ones. They stay within their quads, where shuffles are cheapest. */
#define EVEN_PIXELS(i) i / 4, i / 4 + 2, i / 4 + CHUNK, i / 4 + CHUNK + 2
#define ODD_PIXELS(i) EVEN_PIXELS((i + 4))
#define FIRST_PIXELS(i) i / 4, i / 4 + CHUNK, i / 4 + 1, i / 4 + CHUNK + 1
#define SECOND_PIXELS(i) FIRST_PIXELS((i + 8))
#define PICK(which, a, b) __builtin_shufflevector(a, b, EACH_QUAD(which))

#define TAP(name, x, y) samples name = tap(from, soon, x, y - 2 * RADIUS);
#define KEEP(name, place, depth) (history + tile % depth)[place] = name;
#define RECALL(name, place, depth, age)                                                            \
    samples name = (history + (tile + depth - age) % depth)[place];
#define MEDIAN(name, x, y) medians[y][x] = pixels_of(name, 0);

/* Rows of pixels, in a frame or in private memory: a CPU has only one kind. */
typedef struct {
    uint *first;
    long pitch;
} rows;

/* The places in the frames that are needed some rows later. A CPU does not foresee them. */
typedef struct {
    const uint *source, *rider, *target;
    long pitch;
} upcoming;

/* The first taps of a row each ask for a cache line, which spreads the requests over the tile. */
INLINE samples tap(rows from, upcoming soon, int x, int y)
{
    const int source_lines = IMAGE_FRAMES ? 0 : DIVIDE_UP(STRIP + 2 * RADIUS - 1, LINE) + 1;
    long place = y * soon.pitch + x * LINE;
    if (x < source_lines)
        __builtin_prefetch(soon.source + place);
    if (x < source_lines && HAS_RIDERS)
        __builtin_prefetch(soon.rider + place);
    if (x * LINE < STRIP && !IMAGE_FRAMES)
        __builtin_prefetch(soon.target + place);
    const stored_chunk *pair = (const stored_chunk *)(from.first + y * from.pitch + (x & ~1));
    chunk a = pair[0], b = pair[1];
    return samples_of(x % 2 ? PICK(ODD_PIXELS, a, b) : PICK(EVEN_PIXELS, a, b), 0);
}

/* Takes in `count` more rows, and gives as many rows of medians. */
LARGE void descend(rows from, rows to, int count, samples *history, uint tile, upcoming soon)
{
    for_rolled (; count > 0; count -= TILE_HEIGHT, tile++) {
        chunk medians[TILE_HEIGHT][2];
        NETWORK
        for_unrolled (int j = 0; j < TILE_HEIGHT; j++) {
            ((stored_chunk *)to.first)[0] = PICK(FIRST_PIXELS, medians[j][0], medians[j][1]);
            ((stored_chunk *)to.first)[1] = PICK(SECOND_PIXELS, medians[j][0], medians[j][1]);
            to.first += to.pitch;
        }
        from.first += TILE_HEIGHT * from.pitch;
        soon.source += TILE_HEIGHT * soon.pitch;
        soon.rider += TILE_HEIGHT * soon.pitch;
        soon.target += TILE_HEIGHT * soon.pitch;
    }
}

#if IMAGE_FRAMES
#define PLACE_IN(frame, size, x, y) ((uint *)0)
#else
#define PLACE_IN(frame, size, column, row)                                                         \
    ((uint *)(size_t)(frame) + (long)(row) * (size).x + (column))
#endif

/* The strip that carries a channel is this far to the left of the last one. */
INLINE int to_last_strip(int rider)
{
    return rider == NO_RIDER ? 0 : (CARRIERS - rider) * STRIP;
}

/* Copies rows from the frame. False if they should carry a rider, but are not opaque. */
INLINE bool copy_rows(SOURCE source, int2 size, int left, int top, int count, int rider, bool whole,
                      chunk copy[][SPAN_CHUNKS])
{
    chunk common = ~0U;
    for_rolled (int j = 0; j < count; j++)
        for_unrolled (int k = 0; k < SPAN_CHUNKS; k++) {
            int x = left + k * CHUNK, last_x = x + to_last_strip(rider);
            chunk own = read_chunk(source, size, x, top + j, whole || chunk_is_whole(size, x));
            if (rider != NO_RIDER) {
                chunk last = read_chunk(source, size, last_x, top + j,
                                        whole || chunk_is_whole(size, last_x));
                common &= own & last;
                own = (own & ~OPAQUE) | (last << (24 - 8 * rider) & OPAQUE);
            }
            copy[j][k] = own;
        }
    uint bits = ~0U;
    for_unrolled (int i = 0; i < CHUNK; i++)
        bits &= common[i];
    return bits >= OPAQUE;
}

/* Writes rows of medians. `riders` gathers the last strip, which is written once it is complete. */
INLINE void write_rows(TARGET target, int2 size, int left, int top, int count, int rider,
                       chunk medians[][2], chunk riders[][2])
{
    for_rolled (int j = 0; j < count; j++)
        for_unrolled (int k = 0; k < 2; k++) {
            int x = left + k * CHUNK;
            if (rider == NO_RIDER) {
                write_chunk(target, size, x, top + j, medians[j][k]);
                continue;
            }
            store_chunk(target, size, x, top + j, medians[j][k] | OPAQUE);
            chunk gathered = (medians[j][k] & OPAQUE) >> (24 - 8 * rider) |
                             (rider > 0 ? riders[j][k] : (chunk)(OPAQUE));
            if (rider == CARRIERS - 1) {
                write_chunk(target, size, x + STRIP, top + j, gathered);
            } else {
                riders[j][k] = gathered;
                expect(PLACE_IN(target, size, x + to_last_strip(rider), top + j));
            }
        }
}

/* Filters a strip and its rider. False if it gave up at a pixel that is not opaque. */
LARGE bool filter_strip(SOURCE source, TARGET target, int2 size, int left, int top, int bottom,
                        int rider, chunk riders[][2])
{
    samples history[HISTORY];
    chunk copy[BATCH_ROWS][SPAN_CHUNKS], medians[BATCH_ROWS][2];
    int last = left + to_last_strip(rider);
    bool whole = left >= RADIUS && last - RADIUS + SPAN_CHUNKS * CHUNK <= size.x;
    for_rolled (int y = top - EARLY_ROWS, count; y < bottom; y += count) {
        int newest = y + RADIUS, inside = min(bottom, size.y - RADIUS) - y;
        bool in_place =
            !IMAGE_FRAMES && rider == NO_RIDER && whole && y >= top && inside >= TILE_HEIGHT;
        count = in_place ? inside - inside % TILE_HEIGHT
                         : min(BATCH_ROWS, (y < top ? top : bottom) - y);
        int taken = ROUND_UP(count, TILE_HEIGHT);
        rows from = {PLACE_IN(source, size, left - RADIUS, newest), size.x};
        rows to = {PLACE_IN(target, size, left, y), size.x};
        int ahead = in_place ? ROWS_AHEAD : BATCH_ROWS;
        upcoming soon = {PLACE_IN(source, size, left - RADIUS, newest + ahead),
                         PLACE_IN(source, size, last - RADIUS, newest + ahead),
                         PLACE_IN(target, size, left, y + ahead), IMAGE_FRAMES ? 0 : size.x};
        if (!in_place) {
            to = (rows){(uint *)medians, STRIP};
            from = (rows){(uint *)copy, SPAN_CHUNKS * CHUNK};
            if (!(whole && rider != NO_RIDER
                      ? copy_rows(source, size, left - RADIUS, newest, taken, rider, true, copy)
                      : copy_rows(source, size, left - RADIUS, newest, taken, rider, false, copy)))
                return false;
        }
        descend(from, to, taken, history, (y - top + EARLY_ROWS) / TILE_HEIGHT, soon);
        if (!in_place && y >= top)
            write_rows(target, size, left, y, count, rider, medians, riders + y - top);
    }
    return true;
}

/* It has the arguments of the histograms' kernels. `band` is at most BLOCK_HEIGHT. */
kernel GROUP_SIZE(1, 1) void filter(SOURCE source, TARGET target, int width, int height, int window,
                                    int band)
{
    chunk riders[BLOCK_HEIGHT][2];
    int2 size = (int2)(width, height);
    int left = BLOCK_LEFT, top = get_group_id(1) * band, bottom = min(top + band, height);
    int done = 0;
    while (HAS_RIDERS && left + CARRIERS * STRIP < width && done < CARRIERS &&
           filter_strip(source, target, size, left + done * STRIP, top, bottom, done, riders))
        done++;
    if (done == CARRIERS)
        return;
    for_rolled (int x = left + done * STRIP; x < min(left + BLOCK_WIDTH, width); x += STRIP)
        filter_strip(source, target, size, x, top, bottom, NO_RIDER, riders);
}

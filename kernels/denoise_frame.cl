/* From the frame to denoise's planes, and back. Each lane works on 2x2 pixels. */

#define SLOPE 0.11f /* of colour within 2x2 pixels, from the difference between its neighbours */
#define DETAIL_MARGIN 4.0f
/* Most cameras deliver no colour for each pixel. Then its FINE band has less than this share of
 * the noise, and there is nothing finer to average. */
#define FULL_COLOUR 0.3f

#define half_of_words(both, upper)                                                                 \
    CONVERT(floats, (upper) ? high_half(as_integers(both)) : low_half(as_integers(both)))

INLINE int mirrored(int place, int length)
{
    return max(place < 0 ? -1 - place : min(place, 2 * length - 1 - place), 0);
}

RARE chunk read_border_chunk(SOURCE source, int2 size, int x, int y)
{
    chunk value;
    for_unrolled (int i = 0; i < CHUNK; i++)
        WORD(value, i) = read_pixel(source, size, mirrored(x + i, size.x), y);
    return value;
}

/* The left and the right pixels of CHUNK pairs. */
INLINE void read_pairs(SOURCE source, int2 size, int x, int y, chunk sides[2])
{
    chunk both[2];
    y = min(mirrored(y, size.y), size.y - 1);
    for_unrolled (int i = 0; i < 2; i++, x += CHUNK) {
        expect(source + (long)y * size.x + x + 128);
        both[i] = chunk_is_whole(size, x) ? load_chunk(source, size, x, y)
                                          : read_border_chunk(source, size, x, y);
    }
    sides[0] = (chunk)(both[0].even, both[1].even);
    sides[1] = (chunk)(both[0].odd, both[1].odd);
}

#define BY_CHANNEL(blue, green, red)                                                               \
    (integers)((blue)&0xff | ((green)&0xff) << 8 | ((red)&0xff) << 16)
#define first_colour(blue, red) (((blue) - (red)) * (ROOT_HALF * LEVEL))
#define second_colour(blue, green, red) (((blue) + (red)-2 * (green)) * (ROOT_SIXTH * LEVEL))

#if CHUNK == 16
typedef float8 half_of_floats;
#elif CHUNK == 8
typedef float4 half_of_floats;
#else
typedef float2 half_of_floats;
#endif

kernel GROUP_SIZE(GROUP_ITEMS, 1) void split(SOURCE source, PLANES_ARGUMENTS)
{
    planes all = PLANES;
    for_places (x, 2 * CHUNK, all.width, row, all.height / 4) {
        integers totals = 0;
        for_unrolled (int pair = 2 * row; pair < 2 * row + 2; pair++) {
            integers differences[2] = {0};
            for_unrolled (int y = 2 * pair, i = 0; i < 2; i++, y++) {
                chunk sides[2];
                integers grays[2];
                read_pairs(source, (int2)(width, height), x - BORDER, y - BORDER, sides);
                for_unrolled (int side = 0; side < 2; side++) {
                    integers colours = as_integers(sides[side]);
                    totals += grays[side] =
                        sum_of_halves(weigh_bytes(colours, BY_CHANNEL(32, 32, 32)));
                    differences[0] =
                        add_halves(differences[0], weigh_bytes(colours, BY_CHANNEL(1, 0, -1)));
                    differences[1] =
                        add_halves(differences[1], weigh_bytes(colours, BY_CHANNEL(1, -2, 1)));
                }
                expect_ahead(sample_at(all, NOW, 0, x, y), 1);
                *(global integers *)sample_at(all, NOW, 0, x, y) = grays[0] | grays[1] << 16;
            }
            for_unrolled (int i = 0; i < 2; i++) {
                global short *colour = sample_at(all, NOW, 1 + i, x / 2, pair);
                expect_ahead(colour, 1);
                store_shorts(colour, CONVERT(floats, sum_of_halves(differences[i])) *
                                         ((i ? ROOT_SIXTH : ROOT_HALF) * LEVEL / 4));
            }
        }
        floats means = floats_of(as_chunk(totals)) * (1.0f / 16);
        *(global half_of_floats *)number_at(all, MEAN_NOW, x / 4, row) = means.even + means.odd;
    }
}

/* The details of 2x2 values: across, down and diagonal. They have the variance of the mean. */
INLINE void to_details(const floats values[4], floats details[3])
{
    floats upper = values[1] - values[0], lower = values[3] - values[2];
    details[0] = (lower + upper) / 4;
    details[1] = (values[2] + values[3] - values[0] - values[1]) / 4;
    details[2] = (lower - upper) / 4;
}

/* A number of the cells for each lane's 2x2 pixels. */
INLINE floats of_cells(planes all, int plane, int x, int y)
{
    expect(number_at(all, plane, x / 2 + 64, y / 2));
    floats numbers = load_floats(number_at(all, plane, x / 2, y / 2));
    INTERLEAVE(floats, numbers, numbers, doubled, unused);
    return doubled;
}

/* Turns both colours' details into their running mean, and gives the share of the noise that is
 * left in it. FINEST_COLOUR has it in three rows of pairs, and is never moved. */
INLINE floats average_details(planes all, global const noise *estimate, int x, int y,
                              floats variance, floats details[2][3])
{
    global short *first = sample_at(all, FINEST_COLOUR, 0, 2 * x, 3 * y);
    floats changes[2][3], energy = 0;
    for_unrolled (int i = 0; i < 6; i++) {
        chunk both = *(global const stored_chunk *)(first + i / 2 * all.pitch);
        changes[i % 2][i / 2] = details[i % 2][i / 2] - half_of_words(both, i % 2);
        energy += changes[i % 2][i / 2] * changes[i % 2][i / 2];
    }
    floats kept = 1 - of_cells(all, DOUBT, x, y);
    kept /= 1 + kept * greater(energy / (12 * variance) - 1.5f, (floats)(0));
    for_unrolled (int i = 0; i < 3; i++) {
        for_unrolled (int colour = 0; colour < 2; colour++)
            details[colour][i] -= kept * changes[colour][i];
        expect_ahead(first + i * all.pitch, 1);
        *(global stored_chunk *)(first + i * all.pitch) =
            as_chunk(nearest_of(details[0][i]) & 0xffff | nearest_of(details[1][i]) << 16);
    }
    return (1 - kept) / (1 + kept);
}

/* Gives both colours of each of the 2x2 pixels. Clean colour's slopes stand in for its finest
 * detail, except where the frame's own stands well above the noise. */
INLINE void enlarge_colour(planes all, global const noise *estimate, int x, int y,
                           floats colours[2][4])
{
    floats details[2][3], slopes[2][3] = {0}, energy = 1;
    for_unrolled (int colour = 0; colour < 2; colour++)
        to_details(colours[colour], details[colour]);
    float ratio = estimate->by_band[COLOUR + FINE];
    floats variance = ratio * of_cells(all, NOISE_NOW, x, y);
    if (estimate->cut ||
        estimate->deviation > 1 && ratio > FULL_COLOUR * estimate->by_band[COLOUR + COARSE])
        variance *= average_details(all, estimate, x, y, variance, details);

    for_unrolled (int colour = 0; colour < 2; colour++) {
        global const short *clean = sample_at(all, CLEAN, 1 + colour, x, y);
        expect_ahead(clean + all.pitch, 1);
        slopes[colour][0] = SLOPE * (load_shorts(clean + 1) - load_shorts(clean - 1));
        slopes[colour][1] =
            SLOPE * (load_aligned(clean + all.pitch) - load_aligned(clean - all.pitch));
        for_unrolled (int i = 0; i < 3; i++) {
            details[colour][i] -= slopes[colour][i];
            energy += details[colour][i] * details[colour][i];
        }
    }
    floats share = greater(1 - 6 * DETAIL_MARGIN * variance / energy, (floats)(0));
    for_unrolled (int colour = 0; colour < 2; colour++) {
        floats mean = load_aligned(sample_at(all, CLEAN, 1 + colour, x, y));
        floats across = slopes[colour][0] + share * details[colour][0];
        floats down = slopes[colour][1] + share * details[colour][1],
               diagonal = share * details[colour][2];
        colours[colour][0] = (mean - down) - (across - diagonal);
        colours[colour][1] = (mean - down) + (across - diagonal);
        colours[colour][2] = (mean + down) - (across + diagonal);
        colours[colour][3] = (mean + down) + (across + diagonal);
    }
}

INLINE void find_colours(planes all, global const noise *estimate, const chunk square[4], int x,
                         int y, floats colours[2][4])
{
#if VECTOR_LANES
    /* The room that a later filter hides needs no detail. */
    if (!any_lane(of_cells(all, NOISE_LEFT, x, y) > 0)) {
        for_unrolled (int colour = 0; colour < 2; colour++) {
            global const short *clean = sample_at(all, CLEAN, 1 + colour, x, y);
            expect_ahead(clean, 1);
            for_unrolled (int i = 0; i < 4; i++)
                colours[colour][i] = load_aligned(clean);
        }
        return;
    }
#endif
    for_unrolled (int i = 0; i < 4; i++) {
        floats blue = channel_of(square[i], 0), red = channel_of(square[i], 2);
        colours[0][i] = first_colour(blue, red);
        colours[1][i] = second_colour(blue, channel_of(square[i], 1), red);
    }
    enlarge_colour(all, estimate, x, y, colours);
}

INLINE chunk to_pixels(floats brightness, floats first, floats second)
{
    floats gray = brightness * (ROOT_THIRD / LEVEL), purple = gray + second * (ROOT_SIXTH / LEVEL);
    return to_colour(purple + first * (ROOT_HALF / LEVEL), gray - second * (2 * ROOT_SIXTH / LEVEL),
                     purple - first * (ROOT_HALF / LEVEL));
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void merge(SOURCE source, TARGET target, PLANES_ARGUMENTS)
{
    planes all = PLANES;
    int2 size = (int2)(width, height);
    for_places (x, 2 * CHUNK, width, pair, DIVIDE_UP(height, 2)) {
        chunk square[4];
        floats colours[2][4];
        for_unrolled (int i = 0; i < 2; i++)
            read_pairs(source, size, x, 2 * pair + i, square + 2 * i);
        find_colours(all, estimate, square, (x + BORDER) / 2, pair + BORDER / 2, colours);
        for_unrolled (int row = 0, y = 2 * pair; row < 2; row++, y++) {
            global const short *clean = sample_at(all, CLEAN, 0, x + BORDER, y + BORDER);
            expect_ahead(clean, 1);
            for_unrolled (int side = 0, i = 2 * row; side < 2; side++, i++) {
                expect(target + (long)y * width + x + 128 + side * CHUNK);
                floats brightness = half_of_words(*(global const stored_chunk *)clean, side);
                square[i] = square[i] & ALPHA | to_pixels(brightness, colours[0][i], colours[1][i]);
            }
            INTERLEAVE(chunk, square[2 * row], square[2 * row + 1], left, right);
            write_chunk(target, size, x, y, left);
            write_chunk(target, size, x + CHUNK, y, right);
        }
    }
}

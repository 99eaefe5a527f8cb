/* Keys a screen out. The blur of what is surely screen gives its colour in the light of each place:
 * the plate. `key` compares the pixels with that and writes a rough mask. `filter` sharpens its
 * edge, takes the screen's light off the person, and lays them over a backdrop. */

#define GUIDE global const screen *restrict
#define LUMA (float4)(0.114f, 0.587f, 0.299f, 0)

INLINE bool may_hold_room(GUIDE kept, int2 size, int x, int y)
{
    return true;
}

/* Dark pixels count for less, since dark hair takes on the screen's colour. Without a screen, the
 * plate is a blur of everything. */
INLINE floats room_weights(GUIDE kept, int2 size, int x, int y, colours colour)
{
    if (kept->found == 0)
        return 1;
    floats brightness = brightness_of(colour) * (1 / kept->brightness);
    floats pure = strength_of(kept->hue, colour) * (1 / (0.3f * kept->strength)) - 2 * brightness;
    floats weight = greater(pure, (floats)(0));
    weight = lesser(weight, brightness);
    return weight * weight;
}

/* Far from any screen, the plate has the screen's mean colour. */
INLINE float4 cell_sums(GUIDE kept, float4 means)
{
    return means + 2e-3f * kept->found * (float4)(kept->colour.xyz, 1);
}

/* A pixel is screen if it is nearly as strong as the plate, or as pure and not much darker. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void key(SOURCE source, global uchar *mask, GUIDE kept,
                                           ROWS plate, int width, int height, int plate_count,
                                           int plate_shift, float similarity)
{
    int2 size = (int2)(width, height), tiles = (int2)(width, DIVIDE_UP(height, 4));
    hue by = kept->hue;
    float clear = 1 - similarity / 2, steepness = 1 / (0.77f * clear), pure = 0.9f - similarity / 3;
    float full = kept->found != 0 ? 255 : 0, weakest = 0.2f * kept->strength;
    for_chunks (x, tile, tiles) {
        colours lit =
            colours_of(backdrop_at(plate, plate_count, plate_shift, size, x, 4 * tile + 2));
        floats plate_strength = strength_of(by, lit);
        floats per_strength = 1 / greater(plate_strength, (floats)(weakest));
        floats per_brightness = 1 / brightness_of(lit);
        for_unrolled (int y = 4 * tile; y < 4 * tile + 4; y++) {
            colours own = colours_of(fetch_chunk(source, size, x, y));
            floats strength = strength_of(by, own) * per_strength;
            floats weak = (clear - strength) * steepness;
            covers cover = narrowed(as_chunk(weak > 0));
            if (!VECTOR_LANES || !all_are(cover, 0)) {
                floats light = brightness_of(own) * per_brightness;
                floats impure = 3 * (pure - strength / greater(light, (floats)(0.55f)));
                cover = narrowed(as_chunk(nearest_of(full * limited(lesser(weak, impure)))));
            }
            if (y < height)
                covers_at(mask, size, x, y) = cover;
        }
    }
}

/* Takes the screen's hue out of a colour, and gives back some of the brightness that it had. */
INLINE colours without_spill(colours colour, hue by, float4 removal, floats narrowness)
{
    floats strength = strength_within(by, colour, narrowness);
    return added(colour, -greater(strength, (floats)(0)), everywhere(removal));
}

/* Cameras keep colour at half the resolution of brightness, so the rough mask has steps. Where a
 * pixel is a clean mixture of the plate and the person beside it, that tells its cover better. */
LARGE chunk edge_of(SOURCE source, MASK mask, GUIDE kept, int2 size, int x, int y, int reach,
                    int transparent, float4 removal, floats cover, chunk lit, chunk behind,
                    bool has_backdrop)
{
    chunk value = fetch_chunk(source, size, x, y);
    colours own = colours_of(value);
    surroundings near = look_around(source, mask, size, x, y, reach, own);
    mixture mixed = unmix(own, near.person, colours_of(lit), cover, 16);
    floats trust = limited(near.person_weight) * limited(10 * cover) /
                   (1 + product(mixed.rest, mixed.rest) * (1.0f / 2000));
    /* On the edge, hues beside the screen's go too, such as the olive that it makes of skin. */
    floats narrowness = NARROWNESS * limited(8 * cover - 7);
    cover = limited((cover - 0.08f) * (1 / 0.92f)); /* Specks in shadows go. */
    cover += trust * (limited((0.96f - mixed.room_share) * (1 / 0.93f)) - cover);
    colours person =
        without_spill(person_in(mixed, near.person, cover), kept->hue, removal, narrowness);
    return laid_over(person, cover * opacity_of(value, transparent), behind, has_backdrop);
}

INLINE chunk gray_of(chunk value)
{
    return to_channel(product(colours_of(value), everywhere(LUMA)), 0) * 0x010101;
}

/* With a `count` below 0, the backdrop is the plate in gray. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, TARGET target, MASK mask, ROWS rows,
                                              GUIDE kept, ROWS plate, int width, int height,
                                              int count, int shift, int reach, int transparent,
                                              int plate_count, int plate_shift, float spill)
{
    int2 size = (int2)(width, height);
    hue by = kept->hue;
    float4 removal = by.along - min(min(by.along.x, by.along.y), by.along.z);
    removal = spill * (removal - 0.3f * dot(removal, LUMA));
    for_chunks (x, y, size) {
        covers own = fetch_covers(mask, size, x, y), least = own, most = own, beside[4];
        for_unrolled (int i = 0; i < 4; i++) {
            beside[i] = fetch_covers(mask, size, x + (i == 0) - (i == 1), y + (i == 2) - (i == 3));
            least &= beside[i];
            most |= beside[i];
        }
        chunk value;
        if (all_are(least, 255) && !transparent) {
            colours person =
                without_spill(colours_of(fetch_chunk(source, size, x, y)), by, removal, NARROWNESS);
            value = to_colour(person.blue, person.green, person.red) | ALPHA;
        } else {
            value = count < 0
                        ? gray_of(backdrop_at(plate, plate_count, plate_shift, size, x, y)) | ALPHA
                        : backdrop_at(rows, count, shift, size, x, y);
            if (!all_are(most, 0)) {
                chunk sum = 4 * widened(own);
                for_unrolled (int i = 0; i < 4; i++)
                    sum += widened(beside[i]);
                value = edge_of(source, mask, kept, size, x, y, reach, transparent, removal,
                                floats_of(sum) * (1.0f / (8 * 255)),
                                backdrop_at(plate, plate_count, plate_shift, size, x, y), value,
                                count != 0);
            }
        }
        write_chunk(target, size, x, y, value);
    }
}

/* Finds the colour of a green or blue screen, and measures how much a pixel is like it. */

/* A hue, as two directions among colours that are both blind to gray. */
typedef struct {
    float4 along, across;
} hue;

/* What `find` keeps. The host knows its size, and that `found` comes first. */
typedef struct {
    float found;
    float strength, brightness; /* of `colour` */
    float4 colour;
    hue hue;
} screen;

INLINE hue hue_of(float4 colour)
{
    float4 along = (float4)(colour.xyz - (colour.x + colour.y + colour.z) / 3, 0);
    along *= rsqrt(dot(along, along) + 1e-6f);
    return (hue){along, (along.zxyw - along.yzxw) * 0.57735f};
}

INLINE colours everywhere(float4 colour)
{
    return (colours){(floats)(colour.x), (floats)(colour.y), (floats)(colour.z)};
}

/* How far a colour lies within the hues that are near this one. Its `narrowness` is the cotangent
 * of the angle at which that falls to 0. */
INLINE floats strength_within(hue by, colours colour, floats narrowness)
{
    floats aside = as_floats(as_chunk(product(colour, everywhere(by.across))) & 0x7fffffff);
    return product(colour, everywhere(by.along)) - narrowness * aside;
}

/* For pure green, this is in proportion to how far green exceeds both red and blue. */
#define NARROWNESS 0.577f
#define strength_of(by, colour) strength_within(by, colour, NARROWNESS)

/* Strength over brightness is purity, which a shadow hardly changes. The offset keeps the noise of
 * dark pixels from looking pure. */
INLINE floats brightness_of(colours colour)
{
    floats most = greater(colour.blue, colour.green);
    return greater(most, colour.red) + 32;
}

enum { SAMPLES_ACROSS = 32, SAMPLES_DOWN = 16, SAMPLES = SAMPLES_ACROSS * SAMPLES_DOWN };

/* Gives the mean of the samples that are near a colour's hue and pure enough, and as `w` the share
 * of all that they make. */
INLINE float4 mean_near(local const uint *samples, local float4 *shared, float4 colour,
                        float narrowness, float purity)
{
    hue by = hue_of(colour);
    colours sums = {0};
    floats count = 0;
    for_rolled (int i = ITEM * CHUNK; i < SAMPLES; i += GROUP_ITEMS * CHUNK) {
        colours sample = colours_of(*(local const chunk *)(samples + i));
        floats counts = strength_within(by, sample, narrowness) > 0 &
                                strength_within(by, sample, 0) > purity * brightness_of(sample)
                            ? (floats)(1)
                            : (floats)(0);
        sums = added(sums, counts, sample);
        count += counts;
    }
    float4 total = 0;
    for_rolled (int i = 0; i < CHUNK; i++)
        total += as_float4(
            (uint4)(WORD(sums.blue, i), WORD(sums.green, i), WORD(sums.red, i), WORD(count, i)));
    shared[ITEM] = total;
    for_unrolled (int step = GROUP_ITEMS / 2; step > 0; step /= 2) {
        group_barrier();
        if (ITEM < step)
            shared[ITEM] += shared[ITEM + step];
    }
    group_barrier();
    total = shared[0];
    group_barrier();
    return (float4)(total.xyz / max(total.w, 1.0f), total.w / SAMPLES);
}

/* `given` is 0xRRGGBB, near which the screen's true colour is looked for, or negative for green and
 * blue. Those must fill much of the upper picture, so that a shirt is not taken for a screen. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void find(SOURCE source, global screen *kept, int width,
                                            int height, int given, int continues)
{
    local uint samples[SAMPLES] __attribute__((aligned(64)));
    local float4 shared[GROUP_ITEMS];
    int searched = given < 0 ? 2 * height / 3 : height;
    for_cells (x, SAMPLES_ACROSS, y, SAMPLES_DOWN)
        samples[y * SAMPLES_ACROSS + x] =
            read_pixel(source, (int2)(width, height), (2 * x + 1) * width / (2 * SAMPLES_ACROSS),
                       (2 * y + 1) * searched / (2 * SAMPLES_DOWN));
    /* A screen that has been found is given up less easily, so that it does not come and go. */
    bool had = continues && kept->found != 0;
    float4 before = had ? kept->colour : (float4)(0);
    group_barrier();

    float4 named = (float4)(given & 255, given >> 8 & 255, given >> 16 & 255, 0), best = 0;
    for_rolled (int blue = 0; blue < (given < 0 ? 2 : 1); blue++) {
        float4 near = given >= 0 ? named : blue ? (float4)(255, 85, 0, 0) : (float4)(64, 255, 0, 0);
        /* Daylight makes white walls blue, so a blue screen has to be purer than a green one. */
        float purity = given >= 0 ? 0.15f : (blue ? 0.3f : 0.22f) * (had ? 0.75f : 1);
        /* The first round looks within 40 degrees of hue, and the second within 18. */
        for_rolled (int round = 0; round < 2; round++)
            near = mean_near(samples, shared, near, round ? 3 : 1.2f, purity);
        best = near.w > best.w ? near : best;
    }
    if (ITEM != 0)
        return;
    bool seen = best.w >= (given >= 0 ? 0.04f : 0.3f) * (had ? 0.5f : 1);
    float4 colour = seen ? best : named;
    if (had && seen && dot(hue_of(before).along, hue_of(colour).along) > 0.95f)
        colour = before + 0.2f * (colour - before);
    kept->found = seen || given >= 0;
    kept->colour = colour;
    kept->hue = hue_of(colour);
    kept->strength = max(dot(colour, kept->hue.along), 1.0f);
    kept->brightness = brightness_of(everywhere(colour)).x;
}

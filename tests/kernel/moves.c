/* Zoom, rotate, and the pass that neighbouring geometric filters share. */
#include "base/numbers.h"
#include "base/random.h"
#include "contents.h"
#include "filter/kinds/move.h"
#include "reference/interpolation.h"
#include "rig.h"
#include "trial.h"

#include <math.h>
#include <stdlib.h>

static struct picture blank(int width, int height)
{
    struct error error;
    struct picture picture = {NULL, width, height};
    picture.pixels = error_allocate(picture_bytes(picture), &error);
    assert_non_null(picture.pixels);
    return picture;
}

static struct picture noise(struct trial *trial, int width, int height)
{
    struct picture picture = blank(width, height);
    contents_fill(picture, 0, &trial->random);
    return picture;
}

KERNEL_TEST(moves_against_the_reference)
{
    static const char *const texts[] = {
        "zoom=1.3",   "rotate=4",     "rotate=90",      "zoom=1.001:1:0", "rotate=-100",
        "zoom=2:0:1", "zoom=16:0.37", "rotate=-0.05",   "rotate=45",      "rotate=177",
        "rotate=270", "rotate=-1",    "zoom=1:0.3:0.9",
    };
    struct trial *trial = *state;
    for (int i = 0; i < (trial->scope == ALL ? COUNT_OF(texts) : trial->scope == TINY ? 3 : 5); i++)
        trial_check_text(trial, texts[i]);
}

/* Each level may be `slack` from the reference's. */
static void check_map(struct picture input, struct pixel_map map, struct picture output,
                      double slack)
{
    for (int i = 0; i < (int)picture_bytes(output); i++) {
        int x = i / 4 % output.width, y = i / 4 / output.width;
        struct point place = pixel_map_apply(map, (struct point){x, y});
        double expected = fmin(fmax(interpolation_sample(input, place, i % 4), 0), 255);
        if (fabs(output.pixels[i] - expected) > slack)
            fail_msg("steps of (%g, %g) and (%g, %g) on %dx%d give %d for %g at x %d, y %d",
                     map.across.x, map.across.y, map.down.x, map.down.y, input.width, input.height,
                     output.pixels[i], expected, x, y);
    }
}

static void check_rotation(struct trial *trial, double degrees, double aspect,
                           struct dimensions size, double slack)
{
    char text[FILTER_TEXT];
    snprintf(text, sizeof text, "rotate=%g", degrees);
    struct step step = trial_open_step(trial, text);
    struct picture input = noise(trial, size.width, size.height);
    struct picture output = reference_result(&step.parts[STEP_FILTER].spec, input,
                                             blank(size.width, size.height).pixels);
    rig_filter_in((struct frame_context){.queue = &trial->queue, .pixel_aspect = aspect}, &step,
                  input, output.pixels);
    check_map(input, interpolation_rotate_map(degrees, aspect, input, output), output, slack);
    free(input.pixels);
    free(output.pixels);
    step_close(&step);
}

KERNEL_TEST(moves_by_quarter_turns_are_exact)
{
    static const struct dimensions sizes[] = {{21, 10}, {72, 36}, {35, 530}};
    struct trial *trial = *state;
    for (int i = 0; i < (trial->scope == TINY ? 1 : COUNT_OF(sizes)); i++)
        for (int degrees = -90; degrees <= 180; degrees += 90)
            check_rotation(trial, degrees, i ? 1 : 1.4, sizes[i], 1e-6);
}

/* Above all, an opaque picture must stay opaque. */
KERNEL_TEST(moves_keep_a_flat_colour_exactly)
{
    static const char *const texts[] = {"zoom=1.137:0.3:0.6", "rotate=11"};
    static const uint8_t colour[] = {0, 77, 254, 255};
    struct trial *trial = *state;
    int side = trial->scope == TINY ? 9 : 300;
    struct picture input = blank(side, side), output = blank(side, side);
    for (size_t i = 0; i < picture_bytes(input); i++)
        input.pixels[i] = colour[i % 4];
    for (int i = 0; i < COUNT_OF(texts); i++) {
        struct step step = trial_open_step(trial, texts[i]);
        rig_filter(&trial->queue, &step, input, output.pixels);
        assert_true(memcmp(input.pixels, output.pixels, picture_bytes(input)) == 0);
        step_close(&step);
    }
    free(input.pixels);
    free(output.pixels);
}

KERNEL_TEST(moves_with_oblong_pixels)
{
    struct trial *trial = *state;
    check_rotation(trial, 10, 8, (struct dimensions){9, 45}, INTERPOLATION_SLACK);
    if (trial->scope == TINY)
        return;
    check_rotation(trial, 7, 64.0 / 45, (struct dimensions){90, 72}, INTERPOLATION_SLACK);
    check_rotation(trial, 100, 0.5, (struct dimensions){150, 60}, INTERPOLATION_SLACK);
    check_rotation(trial, -30, 0.02, (struct dimensions){900, 20}, INTERPOLATION_SLACK);
}

static double between(struct trial *trial, double low, double high)
{
    return low + (high - low) * random_unit(&trial->random);
}

/* Every other one keeps rows and columns, and they are mirrored in all four ways by turns. */
static struct pixel_map random_map(struct trial *trial, struct dimensions from, struct picture to,
                                   int turn)
{
    double extent = fmin((double)from.width / to.width, (double)from.height / to.height);
    double along = extent * between(trial, 0.5, 1), aside = turn % 2 ? extent - along : 0;
    double across = turn & 2 ? -1 : 1, down = turn & 4 ? -1 : 1;
    return pixel_map_centred(from, (struct dimensions){to.width, to.height},
                             (struct point){across * (extent - aside), -across * aside},
                             (struct point){down * aside, down * (extent - aside)});
}

/* The reference sees only the cropped part, so any tap beyond that shows. */
KERNEL_TEST(moves_after_a_crop)
{
    struct trial *trial = *state;
    struct error error;
    struct step step;
    assert_works(step_open(&step, &(struct filter_spec){.type = &move_pass}, false, &trial->compute,
                           &error));
    bool tiny = trial->scope == TINY;
    struct picture input = noise(trial, tiny ? 20 : 148, tiny ? 12 : 71);
    struct picture output = blank(input.width, input.height);
    for (int turn = tiny ? 6 : 0; turn < 8; turn++) {
        int left = turn, top = 7 - turn;
        struct picture part = blank(input.width - 9, input.height - 7);
        for (int y = 0; y < part.height; y++)
            memcpy(picture_pixel(part, 0, y), picture_pixel(input, left, top + y),
                   4 * (size_t)part.width);
        struct dimensions size = {part.width, part.height};
        struct pixel_map shift = {{left, top}, {1, 0}, {0, 1}};
        struct pixel_map map = random_map(trial, size, output, turn);
        struct filter crop = {.state = &shift, .input_size = {input.width, input.height}};
        struct filter other = {.state = &map, .input_size = size};
        struct filter *pass = &step.parts[STEP_FILTER];
        pass->members[0] = &crop;
        pass->members[1] = &other;
        pass->member_count = 2;
        rig_filter(&trial->queue, &step, input, output.pixels);
        check_map(part, map, output, INTERPOLATION_SLACK);
        free(part.pixels);
    }
    free(input.pixels);
    free(output.pixels);
    step_close(&step);
}

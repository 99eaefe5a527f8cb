/* Zoom, rotate, and the pass that neighbouring geometric filters share. */
#include "base/numbers.h"
#include "contents.h"
#include "filter/chain.h"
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

/* Turns a picture of such pixels, and allows each level to be `slack` from the reference's. */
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
    for (int i = 0; i < (int)picture_bytes(output); i++) {
        int x = i / 4 % output.width, y = i / 4 / output.width;
        struct point place = interpolation_rotate_place(degrees, aspect, input, output, x, y);
        double expected = fmin(fmax(interpolation_sample(input, place, i % 4), 0), 255);
        if (fabs(output.pixels[i] - expected) > slack)
            fail_msg("%s on %dx%d of aspect %g gives %d for %g at x %d, y %d", text, size.width,
                     size.height, aspect, output.pixels[i], expected, x, y);
    }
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

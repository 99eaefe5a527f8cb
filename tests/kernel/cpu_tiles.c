/* Cases that are particular to the ways in which a CPU divides a frame. */
#include "base/numbers.h"
#include "contents.h"
#include "rig.h"
#include "trial.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 277, HEIGHT = 301, OPAQUE_NOISE = 1, HOLE = 6 };

static void check_hole(struct trial *trial, struct step *step, int left, int top)
{
    struct error error;
    struct picture picture = {NULL, WIDTH, HEIGHT};
    picture.pixels = error_allocate(2 * picture_bytes(picture), &error);
    contents_fill(picture, OPAQUE_NOISE, &trial->random);
    for (int i = 0; i < HOLE * HOLE; i++)
        picture_pixel(picture, left + i % HOLE, top + i / HOLE)[3] = 254;
    uint8_t *result = picture.pixels + picture_bytes(picture);
    rig_filter(&trial->queue, step, picture, result);
    assert_works(
        reference_check(&step->parts[STEP_FILTER].spec, picture, result, INFINITY, &error));
    free(picture.pixels);
}

/* The median skips alpha where it is opaque, and has to notice wherever it is not. */
KERNEL_TEST(median_of_a_hole_in_an_opaque_picture)
{
    struct trial *trial = *state;
    if (trial->compute.lanes != LANES_VECTOR)
        skip();
    struct step step = trial_open_step(trial, "median=7");
    /* These are within each strip of a block and across each border, at any width of vectors. */
    int half_strip = trial->compute.lane_pixels;
    for (int i = 1; i <= 8; i++)
        check_hole(trial, &step, i * half_strip - HOLE / 2, i * (HEIGHT - HOLE) / 8);
    step_close(&step);
}

/* A CPU's kernels for 3 by 3 pixels move their last tiles back into the frame. */
KERNEL_TEST(three_by_three_at_the_ends_of_tiles)
{
    static const char *const texts[] = {"median=3", "gaussian=3"};
    struct trial *trial = *state;
    if (trial->compute.lanes != LANES_VECTOR)
        skip();
    int chunk = trial->compute.lane_pixels;
    for (int i = 0; i < COUNT_OF(texts); i++) {
        struct step step = trial_open_step(trial, texts[i]);
        for (int height = 1; height <= 42; height++)
            trial_check_frame(trial, &step, 3 * chunk - 2 + height, height, height % CONTENT_KINDS);
        step_close(&step);
    }
}

/* Users' per-pixel functions that are widened for a CPU, against the same ones as they are written.
 */
#include "base/numbers.h"
#include "base/random.h"
#include "contents.h"
#include "filter/chain.h"
#include "filter/kinds/user/user_kernel.h"
#include "rig.h"
#include "trial.h"

#include <stdlib.h>

static bool is_widened(const struct step *step)
{
    return strstr(step->parts[STEP_FILTER].source, "CAMFILTER_WIDE\n") != NULL;
}

static void compare_frame(struct trial *trial, struct step steps[2], struct picture picture)
{
    struct error error;
    size_t bytes = picture_bytes(picture),
           mask_bytes = (size_t)mask_pitch(picture.width) * (size_t)picture.height;
    picture.pixels = error_allocate(3 * bytes + mask_bytes, &error);
    contents_fill(picture, 0, &trial->random);
    uint8_t *results[2] = {picture.pixels + bytes, picture.pixels + 2 * bytes},
            *mask = results[1] + bytes;
    for (size_t i = 0; i < mask_bytes; i++)
        mask[i] = (uint8_t)random_below(&trial->random, 256);
    struct frame_context frame = {.queue = &trial->queue};
    frame.analyses[ANALYSIS_MASK] = rig_buffer(&trial->queue, mask, mask_bytes);
    for (int i = 0; i < 2; i++)
        rig_filter_in(frame, &steps[i], picture, results[i]);
    for (size_t i = 0; i < bytes; i++)
        if (results[0][i] != results[1][i])
            fail_msg("%s on %dx%d gives %d for %d at byte %zu",
                     user_kernel_of(&steps[0].parts[STEP_FILTER].spec)->file.path.text,
                     picture.width, picture.height, results[0][i], results[1][i], i);
    opencl_release_memory(&frame.analyses[ANALYSIS_MASK]);
    free(picture.pixels);
}

static void compare(struct trial *trial, const char *name)
{
    static const int shapes[][2] = {{1, 1}, {3, 4}, {16, 3}, {17, 2}, {301, 41}, {256, 40}};
    char text[FILTER_TEXT];
    snprintf(text, sizeof text, "kernel='%s/%s'", SOURCE_FOLDER, name);
    /* Only PoCL gets the wide form. */
    struct trial other = *trial;
    other.compute.device.platform[0] = '\0';
    struct step steps[2] = {trial_open_step(trial, text), trial_open_step(&other, text)};
    assert_true(is_widened(&steps[0]));
    assert_false(is_widened(&steps[1]));
    for (int i = 0; i < COUNT_OF(shapes); i++)
        compare_frame(trial, steps, (struct picture){NULL, shapes[i][0], shapes[i][1]});
    step_close(&steps[0]);
    step_close(&steps[1]);
}

static void skip_unless_widening(const struct compute *compute)
{
    if (compute->lanes != LANES_VECTOR || compute->memory != MEMORY_BUFFER ||
        !device_is_pocl(&compute->device))
        skip();
}

KERNEL_TEST(widened_functions)
{
    static const char *const names[] = {"tests/kernel/widened/control.cl",
                                        "tests/kernel/widened/arithmetic.cl",
                                        "tests/kernel/widened/functions.cl",
                                        "assets/edges.cl",
                                        "assets/cartoon.cl",
                                        "assets/pixelate.cl",
                                        "kernels/starter.cl"};
    struct trial *trial = *state;
    skip_unless_widening(&trial->compute);
    int count = trial->scope == ALL ? COUNT_OF(names) : trial->scope == USUAL ? 4 : 1;
    for (int i = 0; i < count; i++)
        compare(trial, names[i]);
    if (CAMFILTER_PERSON_MODEL && trial->scope >= USUAL)
        compare(trial, "tests/kernel/widened/mask.cl");
    trial->general = true;
    if (trial->scope >= USUAL)
        compare(trial, names[1]);
    trial->general = false;
}

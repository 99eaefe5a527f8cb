/* Denoise against its plain twin, over the frames of short made-up clips. */
#include "base/numbers.h"
#include "base/random.h"
#include "reference/denoise.h"
#include "rig.h"
#include "trial.h"

#include <math.h>
#include <stdlib.h>

enum { CUT_FRAME = 5 };

/* Rounding alone gives 0.5 at most and 0.25 on average. Beside it, floats and 16-bit samples may
 * put a report into the next bin, or decide a close contest between two motions the other way. */
static const double slack = 0.75, most_beyond_slack = 0.002, most_on_average = 0.26;

/* A ramp with stripes, a patterned square that moves by a fraction of a pixel more than a cell, and
 * a black bar without noise. Mains bands roll over it, the noise grows with brightness, and at the
 * cut everything changes. */
static int level_at(struct picture picture, int frame, int x, int y, int channel, uint64_t *random)
{
    if (channel == 3)
        return random_below(random, 256);
    if (y > picture.height * 7 / 8)
        return 0;
    double level = 20 + 200.0 * x / picture.width + 9 * channel;
    double across = x - picture.width / 3.0 - 5.4 * frame,
           down = y - picture.height / 2.0 + 1.7 * frame;
    if (y < picture.height / 4)
        level += 12 * sin(x * 0.9);
    if (fabs(across) < 30 && fabs(down) < 24)
        level = 180 - 60 * channel + 40 * sin(across * 0.3 + channel) * sin(down * down * 0.01);
    if (frame >= CUT_FRAME)
        level = 250 - level + 40 * sin(x * 0.2 + channel) * sin(y * 0.17);
    level *= 1 + 0.04 * sin(y * 0.08 + 2 * frame);
    double noise = random_unit(random) + random_unit(random) + random_unit(random) - 1.5;
    return clamp_int((int)lround(level + noise * (8 + level / 16)), 0, 255);
}

static void compare(const struct denoise_model *model, struct picture input, struct picture result,
                    int frame)
{
    int count = (int)picture_bytes(input), beyond = 0;
    double total = 0, most = 0;
    for (int i = 0; i < count; i++) {
        int x = i / 4 % input.width, y = i / 4 / input.width, channel = i % 4;
        if (channel == 3) {
            assert_int_equal(result.pixels[i], input.pixels[i]);
            continue;
        }
        double off = fabs(result.pixels[i] - denoise_model_sample(model, x, y, channel));
        total += off;
        most = fmax(most, off);
        beyond += off > slack;
    }
    if (beyond > most_beyond_slack * count || total > most_on_average * 0.75 * count + 4 ||
        most > 4)
        fail_msg("denoise on %dx%d is off in %d samples of frame %d, by up to %g and %g on average",
                 input.width, input.height, beyond, frame, most, total / (0.75 * count));
}

/* `step` has not seen a frame of this size last. `strength` is negative for `auto`. */
static void check_clip(struct queue *queue, struct step *step, double strength, int width,
                       int height, int frames)
{
    struct error error;
    struct picture input = {NULL, width, height}, result = input;
    input.pixels = error_allocate(2 * picture_bytes(input), &error);
    result.pixels = input.pixels + picture_bytes(input);
    struct denoise_model *model = denoise_model_open(width, height, strength);
    uint64_t random = 1;
    for (int frame = 0; frame < frames; frame++) {
        for (int i = 0; i < (int)picture_bytes(input); i++)
            input.pixels[i] =
                (uint8_t)level_at(input, frame, i / 4 % width, i / 4 / width, i % 4, &random);
        rig_filter(queue, step, input, result.pixels);
        denoise_model_filter(model, input);
        compare(model, input, result, frame);
        double deviation = strength < 0 ? denoise_model_deviation(model) : 0;
        assert_true(fabs(step->parts[STEP_FILTER].measured - deviation) <= 0.03 * deviation);
    }
    denoise_model_close(model);
    free(input.pixels);
}

KERNEL_TEST(denoise_over_frames)
{
    /* Width, height and frames. At the last size, only some blocks report their noise. */
    static const int clips[][3] = {{37, 19, 2}, {1, 1, 3},     {128, 64, 8},  {3, 70, 3},
                                   {96, 32, 4}, {203, 117, 8}, {330, 131, 8}, {1111, 310, 3}};
    static const int counts[] = {[TINY] = 1, [FEW] = 6, [USUAL] = 8, [ALL] = 8};
    struct trial *trial = *state;
    for (int given = 0; given < (trial->scope == TINY ? 1 : 2); given++) {
        struct step step = trial_open_step(trial, given ? "denoise=6" : "denoise");
        for (int i = 0; i < counts[trial->scope] - 2 * given; i++)
            check_clip(&trial->queue, &step, given ? 6 : -1, clips[i][0], clips[i][1], clips[i][2]);
        step_close(&step);
    }
}

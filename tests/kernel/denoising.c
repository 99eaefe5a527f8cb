#include "denoising.h"

#include "base/numbers.h"
#include "base/random.h"
#include "check.h"
#include "reference/denoise.h"
#include "rig.h"

#include <math.h>
#include <stdlib.h>

enum { CUT_FRAME = 5 };

/* Beside rounding, floats may put a report into the next bin, which moves the estimate a little. */
static const double slack = 0.75;

/* A ramp with stripes, a square that moves, and a black bar without noise. The noise grows with
 * brightness, and at the cut everything changes. */
static int level_at(struct picture picture, int frame, int x, int y, int channel, uint64_t *random)
{
    if (channel == 3)
        return random_below(random, 256);
    if (y > picture.height * 7 / 8)
        return 0;
    double level = 20 + 200.0 * x / picture.width + 9 * channel;
    if (y < picture.height / 4)
        level += 12 * sin(x * 0.9);
    if (abs(x - picture.width / 3 - 5 * frame) < 14 && abs(y - picture.height / 2) < 11)
        level = 230 - 80 * channel;
    if (frame >= CUT_FRAME)
        level = 250 - level + 40 * sin(x * 0.2 + channel) * sin(y * 0.17);
    double noise = random_unit(random) + random_unit(random) + random_unit(random) - 1.5;
    return clamp_int((int)lround(level + noise * (8 + level / 16)), 0, 255);
}

static void compare(const struct denoise_model *model, struct picture input, struct picture result,
                    int frame)
{
    for (int i = 0; i < (int)picture_bytes(input); i++) {
        int x = i / 4 % input.width, y = i / 4 / input.width, channel = i % 4;
        double right = channel == 3 ? input.pixels[i] : denoise_model_sample(model, x, y, channel);
        if (fabs(result.pixels[i] - right) > slack)
            fail_msg("denoise on %dx%d gives %d for %g in frame %d at x %d, y %d, channel %d",
                     input.width, input.height, result.pixels[i], right, frame, x, y, channel);
    }
}

void denoising_check(struct queue *queue, struct step *step, double strength, int width, int height,
                     int frames)
{
    struct error error;
    struct picture input = {NULL, width, height}, result = input;
    input.pixels = error_allocate(2 * picture_bytes(input), &error);
    result.pixels = input.pixels + picture_bytes(input);
    struct denoise_model *model =
        denoise_model_open(width, height, strength, compute_chunk_pixels(queue->compute));
    uint64_t random = 1;
    for (int frame = 0; frame < frames; frame++) {
        for (int i = 0; i < (int)picture_bytes(input); i++)
            input.pixels[i] =
                (uint8_t)level_at(input, frame, i / 4 % width, i / 4 / width, i % 4, &random);
        rig_filter(queue, step, input, result.pixels);
        denoise_model_filter(model, input);
        compare(model, input, result, frame);
    }
    denoise_model_close(model);
    free(input.pixels);
}

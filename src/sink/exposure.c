#include "sink/exposure.h"

#include <math.h>
#include <string.h>

static const double steady_seconds = 0.6, timeout_seconds = 3;
static const double steady_levels = 2, dark_level = 8; /* many cameras start with black frames */

/* The step is a prime, so that the samples do not line up in columns. */
enum { PIXELS_PER_SAMPLE = 13 };

bool exposure_has_settled(struct exposure *exposure, const struct frame *frame)
{
    double levels[3] = {0};
    size_t pixels = frame_shape_bytes(frame->shape) / 4, samples = 0;
    for (size_t pixel = 0; pixel < pixels; pixel += PIXELS_PER_SAMPLE, samples++)
        for (size_t i = 0; i < 3; i++)
            levels[i] += frame->data[4 * pixel + i];

    bool steady = exposure->started, dark = true;
    for (int i = 0; i < 3; i++) {
        levels[i] /= (double)samples;
        steady &= fabs(levels[i] - exposure->levels[i]) <= steady_levels;
        dark &= levels[i] < dark_level;
    }
    if (!exposure->started)
        exposure->start = frame->time;
    exposure->started = true;
    if (!steady || dark) {
        exposure->steady_since = frame->time;
        memcpy(exposure->levels, levels, sizeof levels);
    }
    return frame->time - exposure->steady_since >= steady_seconds ||
           frame->time - exposure->start >= timeout_seconds;
}

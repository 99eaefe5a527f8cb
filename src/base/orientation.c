#include "base/orientation.h"

#include "base/numbers.h"

#include <string.h>

/* A transposed plane is copied in strips this wide, whose stored rows stay in the cache. */
enum { STRIP = 32 };

bool orientation_is_upright(struct orientation orientation)
{
    return !orientation.transposed && !orientation.reversed_across && !orientation.reversed_down;
}

struct frame_shape orientation_apply(struct orientation orientation, struct frame_shape stored)
{
    struct frame_shape upright = stored;
    if (orientation.transposed) {
        upright.width = stored.height;
        upright.height = stored.width;
        upright.pixel_aspect = stored.pixel_aspect > 0 ? 1 / stored.pixel_aspect : 0;
    }
    return upright;
}

static void gather(uint8_t *to, const uint8_t *from, ptrdiff_t step, int count, int sample_bytes)
{
    if (step == sample_bytes)
        memcpy(to, from, (size_t)count * (size_t)sample_bytes);
    else if (sample_bytes == 1)
        for (int i = 0; i < count; i++)
            to[i] = from[i * step];
    else if (sample_bytes == 4)
        for (int i = 0; i < count; i++)
            memcpy(to + 4 * i, from + i * step, 4);
    else
        for (int i = 0; i < count; i++)
            for (int byte = 0; byte < sample_bytes; byte++)
                to[sample_bytes * i + byte] = from[i * step + byte];
}

void orientation_copy(struct orientation orientation, const uint8_t *stored, ptrdiff_t stride,
                      int sample_bytes, uint8_t *data, struct frame_plane plane)
{
    if (orientation_is_upright(orientation))
        sample_bytes = 1;
    int width = (int)plane.row_bytes / sample_bytes;
    ptrdiff_t across = orientation.transposed ? stride : sample_bytes;
    ptrdiff_t down = orientation.transposed ? sample_bytes : stride;
    if (orientation.reversed_across) {
        stored += (width - 1) * across;
        across = -across;
    }
    if (orientation.reversed_down) {
        stored += (plane.rows - 1) * down;
        down = -down;
    }
    int strip = orientation.transposed ? STRIP : width;
    for (int x = 0; x < width; x += strip)
        for (int y = 0; y < plane.rows; y++)
            gather(data + plane.offset + (size_t)y * plane.row_bytes + x * sample_bytes,
                   stored + y * down + x * across, across, min_int(strip, width - x), sample_bytes);
}

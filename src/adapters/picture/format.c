#include "adapters/picture/format.h"

#include <arpa/inet.h>
#include <limits.h>
#include <string.h>

bool picture_set_size(struct picture *picture, long long width, long long height, bool with_pixels,
                      struct error *error)
{
    if (width <= 0 || height <= 0)
        return picture_fail_damaged("it has no size", error);
    struct frame_shape *shape = &picture->shape;
    shape->format = PIXEL_BGRA;
    shape->width = width > INT_MAX ? INT_MAX : (int)width;
    shape->height = height > INT_MAX ? INT_MAX : (int)height;
    return frame_size_check(shape->width, shape->height, error) &&
           (!with_pixels || buffer_resize(&picture->pixels, frame_shape_bytes(*shape), error));
}

bool picture_set_profile(struct picture *picture, const void *data, size_t bytes,
                         struct error *error)
{
    if (!buffer_resize(&picture->profile, bytes, error))
        return false;
    memcpy(picture->profile.data, data, bytes);
    return true;
}

/* All four samples of a pixel are stored, and the next pixel overwrites those not wanted. */
void picture_pack_row(const struct picture *picture, int y, int channels, uint8_t *row)
{
    int width = picture->shape.width;
    const uint32_t *bgra = (const uint32_t *)picture->pixels.data + (ptrdiff_t)y * width;
    for (int x = 0; x < width; x++, row += channels)
        memcpy(row, &(uint32_t){htonl(bgra[x] << 8 | bgra[x] >> 24)}, 4);
}

int picture_count_channels(const struct picture *picture)
{
    return picture->shape.transparent ? 4 : picture->gray ? 1 : 3;
}

bool picture_fail_damaged(const char *cause, struct error *error)
{
    return error_fail(error, "it is damaged (%s); get another copy", cause);
}

bool picture_fail_unsupported(const char *sort, struct error *error)
{
    return error_fail(error, "camfilter does not read %s; convert it to PNG with another program",
                      sort);
}

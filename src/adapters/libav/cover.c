#include "adapters/libav/cover.h"

#include "adapters/libav/pixels.h"

#include <libswscale/swscale.h>
#include <math.h>

struct cover {
    struct pixels pixels;
};

/* Keeps a share of a side in the middle. Colour samples must stay whole, so that starts at a
 * multiple of `step`. */
static void trim(int length, double share, int step, size_t *before, size_t *after)
{
    int kept = (int)fmax(round(length * fmin(share, 1)), 1);
    *before = (size_t)((length - kept) / 2 / step) * (size_t)step;
    *after = (size_t)(length - kept) - *before;
}

bool cover_scale(struct cover **cover, const struct frame *from, struct frame *to, int width,
                 struct error *error)
{
    if (!*cover && !(*cover = error_allocate(sizeof **cover, error)))
        return false;
    AVFrame source = pixels_view_of(from), target = pixels_view_of(to);
    target.width = width;
    double own = frame_shape_pixel_aspect(from->shape) * source.width / source.height;
    double wanted = frame_shape_pixel_aspect(to->shape) * target.width / target.height;
    int step = from->shape.format == PIXEL_BGRA ? 1 : 2;
    trim(source.width, wanted / own, step, &source.crop_left, &source.crop_right);
    trim(source.height, own / wanted, step, &source.crop_top, &source.crop_bottom);
    av_frame_apply_cropping(&source, AV_FRAME_CROP_UNALIGNED);
    /* Exact colours take four times as long, which only a picture without a duration is worth. */
    int exact = SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP;
    (*cover)->pixels.flags = SWS_BICUBIC | (from->duration > 0 ? 0 : exact);
    return pixels_scale(&(*cover)->pixels, &source, &target, error);
}

void cover_close(struct cover *cover)
{
    if (cover)
        pixels_close(&cover->pixels);
    free(cover);
}

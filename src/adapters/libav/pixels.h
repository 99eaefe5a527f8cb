/* Converts between libav's frames and ours. What the device can take or give is only copied. */
#pragma once

#include "base/orientation.h"
#include "base/pool.h"

#include <libavutil/frame.h>

/* Starts as zeros. */
struct pixels {
    int flags; /* swscale's; 0 for exact bilinear scaling */
    struct SwsContext *scaler;
    struct scaling {
        int width, height, format, to_width, to_height, to_format;
        int space, full;
    } scaling;      /* what the scaler is set up for */
    AVFrame *spare; /* swscale writes past the ends of rows, which ours have no room for. */
};

void pixels_close(struct pixels *pixels);

/* The shape in which pixels_import() gives a decoded frame. */
struct frame_shape pixels_shape_of(const AVFrame *decoded, struct orientation orientation);
bool pixels_import(struct pixels *pixels, const AVFrame *decoded, struct orientation orientation,
                   struct frame *frame, struct error *error);

/* Fills a planar YUV frame, with black beside a picture of another aspect. */
bool pixels_export(struct pixels *pixels, const struct frame *frame, AVFrame *target,
                   struct error *error);

/* Describes our pixels as a frame of libav's, without copying or owning them. */
AVFrame pixels_view_of(const struct frame *frame);
/* Changes neither matrix nor range, unless one side is RGB. */
bool pixels_scale(struct pixels *pixels, const AVFrame *from, const AVFrame *to,
                  struct error *error);

/* Makes `*frame`, which may be NULL, a frame with pixels of this format and size. */
bool pixels_reserve(AVFrame **frame, enum AVPixelFormat format, int width, int height,
                    struct error *error);

enum colour_range pixels_range_of(const AVFrame *decoded);
enum AVColorSpace pixels_space(enum colour_matrix matrix);
bool pixels_are_deep(enum AVPixelFormat format);

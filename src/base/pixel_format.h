/* How a frame's bytes are laid out, and what colours they stand for. */
#pragma once

#include "base/error.h"

#include <stdint.h>

enum pixel_format {
    PIXEL_NONE,
    PIXEL_BGRA,
    PIXEL_BGR,
    PIXEL_RGB,
    PIXEL_GRAY,
    PIXEL_YUYV,
    PIXEL_UYVY,
    PIXEL_NV12,
    PIXEL_NV21,
    PIXEL_I420,
    PIXEL_YV12,
    PIXEL_I422,
    PIXEL_I444,
    PIXEL_MJPEG, /* a JPEG picture, which has no planes until it is decoded */
    /* Only tensors use these two, which hold floats from 0 to 1. */
    PIXEL_RGB_FLOAT,
    PIXEL_GRAY_FLOAT,
    PIXEL_FORMATS
};

/* Untagged frames are taken as ffmpeg takes them: YUV as BT.601 and limited, gray as full. */
enum colour_matrix { MATRIX_UNTAGGED, MATRIX_601, MATRIX_709, MATRIX_2020, MATRIX_240M };
enum colour_range { RANGE_UNTAGGED, RANGE_LIMITED, RANGE_FULL };

/* Planes follow each other, and so do their rows, without padding. Halved sides round up. */
struct frame_shape {
    enum pixel_format format;
    int width, height;
    enum colour_matrix matrix;
    enum colour_range range;
    double pixel_aspect; /* a pixel's width over its height; 0 for square */
    /* This applies to BGRA only. From a source, it says that the file declares transparency, as
     * straight alpha. From an output, it says that the output can hold that; the others get it
     * flattened. */
    bool transparent;
};

enum { FRAME_MAX_PLANES = 3 };

struct frame_plane {
    size_t offset, row_bytes;
    int rows;
};

struct frame_layout {
    struct frame_plane planes[FRAME_MAX_PLANES];
    int plane_count;
    size_t bytes;
};

/* Takes our names and ffmpeg's. Sets the format, and the range where the name implies one. */
bool pixel_format_parse(const char *name, struct frame_shape *shape, struct error *error);
const char *pixel_format_name(enum pixel_format format);
/* Gives how many rows of pixels share one row of colour samples. */
int pixel_format_row_step(enum pixel_format format);

struct frame_layout frame_shape_layout(struct frame_shape shape);
size_t frame_shape_bytes(struct frame_shape shape);

/* Fills in the default matrix and range, and clears them for a format that has no use for them. */
struct frame_shape frame_shape_tagged(struct frame_shape shape);
/* Gives the shape with the matrix and the range of `wish`, where that has them. */
struct frame_shape frame_shape_retagged(struct frame_shape shape, struct frame_shape wish);
double frame_shape_pixel_aspect(struct frame_shape shape);
/* Gives the width that keeps the picture's look in pixels of another aspect (0 for square). */
int frame_shape_width_for(struct frame_shape shape, double pixel_aspect);
bool frame_shape_equal(struct frame_shape a, struct frame_shape b);

/* The bits that are set in all of some BGRA pixels, and in any. Alpha is the highest byte. */
struct pixel_bits {
    uint32_t all, any;
};

struct pixel_bits pixel_bits_find(const void *pixels, size_t bytes);

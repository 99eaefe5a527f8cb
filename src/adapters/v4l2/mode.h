/* The formats, sizes and rates of a video node. */
#pragma once

#include "base/pixel_format.h"

#include <stdint.h>
#include <stdlib.h>

struct mode {
    uint32_t fourcc;
    struct frame_shape shape; /* PIXEL_NONE for a format that we do not know */
    double rate;              /* 0 if the driver does not say */
};

/* Tells whether two modes have the same format and size. */
bool mode_same_frames(const struct mode *a, const struct mode *b);
bool mode_is_h264(const struct mode *mode);

/* Modes are listed in the driver's order: by format, then by size. */
struct mode_list {
    struct mode *modes;
    int count;
};

/* Returns false for lack of memory. It is inline because the PipeWire module uses it too. */
static inline bool mode_list_append(struct mode_list *list, struct mode mode)
{
    struct mode *modes = reallocarray(list->modes, (size_t)list->count + 1, sizeof *modes);
    if (!modes)
        return false;
    modes[list->count++] = mode;
    list->modes = modes;
    return true;
}

/* Where the driver takes a range of sizes or rates, the list has the usual ones within it, and
 * those of `wish`. The caller frees `modes`, also after a failure. */
bool mode_list_read(struct mode_list *list, int descriptor, const struct mode *wish,
                    struct error *error);

/* A mode as the driver has set it, with its matrix and range. */
struct mode_setting {
    struct mode mode;
    size_t row_bytes[FRAME_MAX_PLANES]; /* only the first, unless each plane has a buffer */
    size_t frame_bytes;
    bool multiplanar;
    bool fields_apart; /* all even rows come before all odd ones, or after */
};

/* Asks for the format and size, and claims the pictures. Sets errno on failure. */
bool mode_set(int descriptor, const struct mode *mode);
/* Tries to set the rate unless it is 0, and reads back the mode that the driver has set. */
struct mode_setting mode_settle(int descriptor, double rate);

struct v4l2_pix_format;
struct frame_shape mode_shape_of(const struct v4l2_pix_format *format);

struct mode_text {
    char text[64];
};
/* Gives the format's name as --input-format takes it, or else the driver's four letters. */
struct mode_text mode_format_name(const struct mode *mode);
/* Gives a text such as "1280x720 mjpeg at 30 fps". */
struct mode_text mode_describe(const struct mode *mode);

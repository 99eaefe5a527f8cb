#include "sink/y4m.h"

#include "base/io.h"
#include "base/numbers.h"
#include "base/text.h"

#include <string.h>

/* Y4M cannot name a matrix, so its readers assume BT.601. */
struct frame_shape y4m_shape(const struct sink_params *params)
{
    return (struct frame_shape){.format = params->origin.y4m && params->source.format != PIXEL_BGRA
                                              ? params->source.format
                                              : PIXEL_I444,
                                .pixel_aspect = params->source.pixel_aspect};
}

struct y4m y4m_begin(const struct sink_params *params)
{
    return (struct y4m){.rate = params->rate, .colour_at_left = params->origin.colour_at_left};
}

static const char *sampling_name(const struct y4m *y4m, enum pixel_format format)
{
    if (format == PIXEL_I420)
        return y4m->colour_at_left ? "420mpeg2" : "420jpeg";
    return format == PIXEL_I422 ? "422" : format == PIXEL_GRAY ? "mono" : "444";
}

bool y4m_write(struct y4m *y4m, int descriptor, const struct frame *frame)
{
    char lines[160] = "";
    struct frame_shape shape = frame_shape_tagged(frame->shape);
    if (y4m->frames++ == 0) {
        struct fraction rate = numbers_fraction(y4m->rate);
        struct fraction aspect = numbers_fraction(frame_shape_pixel_aspect(shape));
        text_append(lines, sizeof lines, "YUV4MPEG2 W%d H%d F%d:%d Ip A%d:%d C%s XCOLORRANGE=%s\n",
                    shape.width, shape.height, rate.numerator, rate.denominator, aspect.numerator,
                    aspect.denominator, sampling_name(y4m, shape.format),
                    shape.range == RANGE_FULL ? "FULL" : "LIMITED");
    }
    text_append(lines, sizeof lines, "FRAME\n");
    return io_write_all(descriptor, lines, strlen(lines)) &&
           io_write_all(descriptor, frame->data, frame_shape_bytes(shape));
}

#include "base/frame.h"

#include "base/numbers.h"
#include "base/text.h"

#include <strings.h>

static const char *const format_names[] = {[PIXEL_NONE] = "none", [PIXEL_BGRA] = "bgra"};

bool pixel_format_parse(const char *name, enum pixel_format *format, struct error *error)
{
    char known[128] = "";
    for (int i = PIXEL_BGRA; i < COUNT_OF(format_names); i++) {
        if (strcasecmp(name, format_names[i]) == 0) {
            *format = (enum pixel_format)i;
            return true;
        }
        text_append(known, sizeof known, "%s%s", *known ? ", " : "", format_names[i]);
    }
    return error_usage(error, "unknown pixel format '%s'; use %s", name, known);
}

const char *pixel_format_name(enum pixel_format format)
{
    return format_names[format];
}

size_t frame_shape_bytes(struct frame_shape shape)
{
    return (size_t)shape.width * (size_t)shape.height * 4;
}

bool frame_size_check(int width, int height, struct error *error)
{
    if (width > FRAME_MAX_SIDE || height > FRAME_MAX_SIDE)
        return error_fail(error,
                          "a %dx%d frame is over the limit of %d pixels a side; use a smaller size",
                          width, height, FRAME_MAX_SIDE);
    return true;
}

struct frame *frame_retain(struct frame *frame)
{
    atomic_fetch_add(&frame->references, 1);
    return frame;
}

void frame_release(struct frame **frame)
{
    if (*frame)
        atomic_fetch_sub(&(*frame)->references, 1);
    *frame = NULL;
}

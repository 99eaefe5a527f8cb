#include "adapters/v4l2/infrared.h"

#include "base/numbers.h"

#include <ctype.h>
#include <linux/videodev2.h>
#include <stdlib.h>
#include <string.h>

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strcasestr(at, word)); at++)
        if ((at == text || !isalpha((unsigned char)at[-1])) &&
            !isalpha((unsigned char)at[strlen(word)]))
            return true;
    return false;
}

/* A colour camera may have such a name too, where the whole device is named after its infrared
 * half, or after its IR-cut filter. */
static bool is_named_infrared(const char *name)
{
    return (has_word(name, "IR") && !has_word(name, "cut")) || has_word(name, "infrared");
}

static bool is_gray(const struct mode *mode)
{
    static const uint32_t codes[] = {V4L2_PIX_FMT_Y10, V4L2_PIX_FMT_Y12,  V4L2_PIX_FMT_Y16,
                                     V4L2_PIX_FMT_Y8I, V4L2_PIX_FMT_Y12I, V4L2_PIX_FMT_Z16,
                                     V4L2_PIX_FMT_INZI};
    for (int i = 0; i < COUNT_OF(codes); i++)
        if (codes[i] == mode->fourcc)
            return true;
    return mode->shape.format == PIXEL_GRAY;
}

/* Infrared sensors often claim a colour format. They give themselves away by sizes that no webcam
 * has alone: small and about square, such as 340x340 and 340x374. */
bool infrared_is_likely(const char *name, const struct mode_list *modes)
{
    bool named = is_named_infrared(name);
    for (int i = 0; i < modes->count; i++) {
        int width = modes->modes[i].shape.width, height = modes->modes[i].shape.height;
        bool small = width <= 640 && height <= 640, square = 8 * abs(width - height) <= width;
        if (!is_gray(&modes->modes[i]) && !(small && (square || named)))
            return false;
    }
    return modes->count > 0 || named;
}

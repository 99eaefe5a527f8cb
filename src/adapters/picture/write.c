/* Decides what of a frame an output format can hold, and has that format's module write it. */
#include "adapters/picture/picture.h"

#include "base/numbers.h"
#include "base/path.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

static const struct output_format {
    const char *extensions, *module, *purpose;
    bool alpha, gray;
    bool metadata; /* it holds a colour profile and a date */
} formats[] = {
    {".png", "png", "PNG pictures", .alpha = true, .gray = true, .metadata = true},
    {".jpg .jpeg .jpe .jfif", "jpeg", "JPEG pictures", .gray = true, .metadata = true},
    {".webp", "webp", "WebP pictures", .alpha = true, .metadata = true},
    {".tif .tiff", "tiff", "TIFF pictures", .alpha = true, .gray = true, .metadata = true},
    {".bmp", "bitmap", "BMP pictures", .gray = true},
};

static const struct output_format *format_of(const char *path)
{
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (path_has_extension(path, formats[i].extensions))
            return &formats[i];
    return formats;
}

static bool all_pixels_are_gray(const struct buffer *pixels)
{
    const uint8_t *pixel = pixels->data, *end = pixel + pixels->bytes;
    while (pixel < end && pixel[0] == pixel[1] && pixel[1] == pixel[2])
        pixel += 4;
    return pixel == end;
}

static bool flatten_over_black(struct picture *picture, struct buffer *flat, struct error *error)
{
    if (!buffer_resize(flat, picture->pixels.bytes, error))
        return false;
    const uint8_t *from = picture->pixels.data;
    for (size_t at = 0; at < flat->bytes; at += 4) {
        for (size_t i = at; i < at + 3; i++)
            flat->data[i] = (uint8_t)((from[i] * from[at + 3] + 127) / 255);
        flat->data[at + 3] = 255;
    }
    picture->pixels = *flat;
    return true;
}

/* `space` is the sort of pixel that it must describe, as in "GRAY". */
static bool profile_is_for(const struct buffer *profile, const char *space)
{
    enum { HEADER_BYTES = 128, SPACE_AT = 16 };
    return profile->bytes >= HEADER_BYTES &&
           memcmp(profile->data, &(uint32_t){htonl((uint32_t)profile->bytes)}, 4) == 0 &&
           memcmp(profile->data + SPACE_AT, space, 4) == 0;
}

/* sRGB is assumed without a profile. A profile's description is in ASCII or in UTF-16. */
static bool needs_profile(const struct picture *picture)
{
    const struct buffer *profile = &picture->profile;
    return (profile_is_for(profile, "RGB ") || profile_is_for(profile, "GRAY")) &&
           !memmem(profile->data, profile->bytes, "sRGB", 4) &&
           !memmem(profile->data, profile->bytes, "s\0R\0G\0B", 7);
}

bool picture_say_lost_profile(struct picture_codec *codec, const struct frame *frame,
                              const char *output, const struct log *log)
{
    struct error ignored;
    bool lost = frame->file && picture_describe(codec, frame->file, &ignored) &&
                needs_profile(&codec->picture);
    if (lost)
        log_write(log, LOG_NOTICE,
                  "'%s' is written without the colour profile of '%s'; a .png keeps it", output,
                  frame->file);
    return lost;
}

/* The source's file is read again, so that frames need not carry its profile. */
static bool read_metadata(struct picture_codec *codec, const struct frame *frame, const char *date,
                          struct error *error)
{
    if (frame->file && path_is_file(frame->file))
        return picture_describe(codec, frame->file, error);
    codec->picture.profile.bytes = 0;
    snprintf(codec->picture.date, PICTURE_DATE, "%s", date);
    return true;
}

bool picture_encode(struct picture_codec *codec, const struct frame *frame, const char *date,
                    const char *path, struct picture_losses *losses, struct error *error)
{
    const struct output_format *format = format_of(path);
    const struct picture_module *module = module_load(format->module, format->purpose, error);
    if (!module || !read_metadata(codec, frame, date, error))
        return false;
    struct picture picture = codec->picture;
    picture.shape = frame->shape;
    picture.pixels = (struct buffer){frame->data, frame_shape_bytes(frame->shape), 0};

    bool transparent = picture_pixel_bits(&picture).all >> 24 != 255;
    picture.shape.transparent = transparent && format->alpha;
    /* A gray source stays gray, unless a filter has coloured it. */
    picture.gray = frame->gray && format->gray && !picture.shape.transparent &&
                   !profile_is_for(&picture.profile, "RGB ") &&
                   all_pixels_are_gray(&picture.pixels);
    bool keeps_profile =
        format->metadata && profile_is_for(&picture.profile, picture.gray ? "GRAY" : "RGB ");
    *losses = (struct picture_losses){.transparency = transparent && !format->alpha,
                                      .profile = !keeps_profile && needs_profile(&picture),
                                      .date = picture.date[0] && !format->metadata};
    if (!keeps_profile)
        picture.profile.bytes = 0;
    /* The alpha of raw frames has no declared meaning, so it is only dropped. */
    bool flatten = losses->transparency && frame->shape.transparent;
    return (!flatten || flatten_over_black(&picture, &codec->picture.pixels, error)) &&
           module->write(&picture, &codec->file, error);
}

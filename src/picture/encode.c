/* A BGRA frame to a picture file. */
#include "picture/codec.h"

#include "base/path.h"
#include "jpeg/jpeg.h"
#include "opencv/codecs/codecs.h"
#include "picture/profile.h"
#include "png/png.h"

#include <string.h>

static bool is_opaque(const struct frame *frame)
{
    return pixel_bits_of(frame->data, frame_shape_bytes(frame->shape)).all >> 24 == 255;
}

/* A gray source stays gray, unless a filter has coloured it. */
static bool is_gray(const struct frame *frame)
{
    const uint8_t *pixel = frame->data, *end = pixel + frame_shape_bytes(frame->shape);
    while (frame->gray && pixel < end && pixel[0] == pixel[1] && pixel[1] == pixel[2])
        pixel += 4;
    return pixel == end;
}

static bool opencv_encode(struct picture_codec *codec, const struct frame *frame, const char *path,
                          int channels, struct error *error)
{
    struct opencv_encoding encoding = {.extension = path_extension(path),
                                       .bgra = frame->data,
                                       .width = frame->shape.width,
                                       .height = frame->shape.height,
                                       .channels = channels};
    if (!codec_open_opencv(codec, error))
        return false;
    size_t bytes;
    const uint8_t *file = codec->module->encode(codec->opencv, &encoding, &bytes);
    if (!file)
        return error_fail(error, "OpenCV cannot write a %dx%d picture as '%s'; write a .png",
                          encoding.width, encoding.height, path);
    if (!buffer_resize(&codec->file, bytes, error))
        return false;
    memcpy(codec->file.data, file, bytes);
    return true;
}

/* Read again here, so that frames need not carry it. `path` is NULL for other frames. */
static bool read_profile(struct picture_codec *codec, const char *path, struct error *error)
{
    struct picture_header header;
    struct error cause;
    codec->profile.bytes = 0;
    return !path || !path_is_file(path) ||
           (buffer_resize(&codec->profile, PROFILE_MAX_BYTES, &cause) &&
            codec_read_file(codec, path, &codec->profile, &header, &cause)) ||
           error_fail(error, "cannot read the colour profile of '%s': %s", path, cause.text);
}

bool picture_encode(struct picture_codec *codec, const struct frame *frame, const char *path,
                    struct picture_file *file, struct error *error)
{
    bool jpeg = path_has_extension(path, PICTURE_JPEG_EXTENSIONS);
    bool png = path_has_extension(path, ".png");
    bool transparent = !is_opaque(frame),
         alpha = transparent && !jpeg && !path_has_extension(path, ".bmp");
    bool gray = !alpha && is_gray(frame);
    if (!read_profile(codec, frame->file, error))
        return false;
    bool profile = profile_suits(&codec->profile, gray);
    bool embedded = profile && (jpeg || png);
    *file = (struct picture_file){.contents = embedded ? &codec->tagged : &codec->file};
    if (profile && !embedded && !profile_is_srgb(&codec->profile))
        file->lost = "colour profile";
    if (transparent && !alpha)
        file->lost = "transparency";

    int channels = gray ? 1 : 3 + alpha;
    bool encoded = jpeg ? codec_open_jpeg(codec, error) &&
                              codec->jpeg->compress(frame, gray, &codec->file, error)
                   : png ? codec_open_png(codec, error) &&
                               codec->png->compress(frame, channels, &codec->file, error)
                         : opencv_encode(codec, frame, path, channels, error);
    return encoded &&
           (!embedded || profile_embed(&codec->profile, &codec->file, &codec->tagged, error));
}

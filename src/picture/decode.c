/* A picture file to BGRA. */
#include "picture/codec.h"

#include "base/numbers.h"
#include "jpeg/jpeg.h"
#include "opencv/codecs/codecs.h"
#include "picture/png_reader.h"
#include "png/png.h"

static void divide_by_alpha(uint8_t *pixel, size_t bytes)
{
    for (const uint8_t *end = pixel + bytes; pixel < end; pixel += 4)
        for (int i = 0, alpha = pixel[3]; i < 3 && alpha > 0 && alpha < 255; i++)
            pixel[i] = (uint8_t)min_int((pixel[i] * 255 + alpha / 2) / alpha, 255);
}

/* Many programs write a BMP's fourth byte as zero, and mean nothing by it. */
static void fill_unused_alpha(uint8_t *data, size_t bytes)
{
    if (pixel_bits_of(data, bytes).any >> 24 == 0)
        for (size_t at = 3; at < bytes; at += 4)
            data[at] = 255;
}

static bool opencv_decode(struct picture_codec *codec, struct picture *picture, struct error *error)
{
    struct opencv_decoded decoded;
    if (!codec_open_opencv(codec, error))
        return false;
    if (!codec->module->decode(codec->opencv, codec->file.data, codec->file.bytes, &decoded))
        return error_fail(error, "it is damaged, or of a sort that OpenCV does not read; save it "
                                 "again as a still PNG");
    picture->shape.width = decoded.width;
    picture->shape.height = decoded.height;
    picture->data = decoded.data;
    picture->gray = decoded.gray;
    picture->deep = decoded.deep;
    if (picture->header.premultiplied && !decoded.deep)
        divide_by_alpha(decoded.data, frame_shape_bytes(picture->shape));
    if (picture->header.kind == PICTURE_BMP)
        fill_unused_alpha(decoded.data, frame_shape_bytes(picture->shape));
    return true;
}

static bool jpeg_decode(struct picture_codec *codec, struct picture *picture, struct error *error)
{
    if (!codec_open_jpeg(codec, error))
        return false;
    struct error how;
    if (!codec->jpeg->decompress(&codec->file, &codec->pixels, &picture->shape, &picture->gray,
                                 &how))
        return error_fail(error, "%s; get another copy", how.text);
    picture->data = codec->pixels.data;
    return true;
}

/* libpng takes the rare sorts, and has the last word on damage. */
static bool png_decode(struct picture_codec *codec, struct picture *picture, struct error *error)
{
    if (!codec_open_png(codec, error))
        return false;
    if (!codec->png->decompress(&codec->file, &codec->pixels, &picture->gray))
        return png_reader_decode(&codec->file, &codec->pixels, picture, error);
    picture->data = codec->pixels.data;
    return true;
}

static bool decode(struct picture_codec *codec, struct picture *picture, struct error *error)
{
    const struct picture_header *header = &picture->header;
    if (header->cut_short || header->width == 0 || header->height == 0)
        return error_fail(error, "it is damaged or cut short; get another copy");
    picture->shape = (struct frame_shape){
        .format = PIXEL_BGRA, .width = header->width, .height = header->height};
    if (header->kind == PICTURE_PNG)
        return png_decode(codec, picture, error);
    return header->kind == PICTURE_JPEG ? jpeg_decode(codec, picture, error)
                                        : opencv_decode(codec, picture, error);
}

bool picture_read(struct picture_codec *codec, const char *path, struct picture *picture,
                  struct error *error)
{
    *picture = (struct picture){0};
    struct error cause;
    return (codec_read_file(codec, path, NULL, &picture->header, &cause) &&
            decode(codec, picture, &cause)) ||
           error_fail(error, "cannot read '%s': %s", path, cause.text);
}

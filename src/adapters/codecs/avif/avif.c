/* The module "avif": libavif. libheif reads AVIF too, but gets limited-range gray wrong, and does
 * not turn the alpha of files that libavif wrote. */
#include "adapters/picture/exif.h"
#include "adapters/picture/profile.h"
#include "adapters/picture/rgba.h"

#include <avif/avif.h>
#include <stdlib.h>
#include <string.h>

static bool check(avifResult result, struct error *error)
{
    if (result == AVIF_RESULT_OUT_OF_MEMORY)
        return error_memory(error);
    if (result == AVIF_RESULT_NOT_IMPLEMENTED || result == AVIF_RESULT_REFORMAT_FAILED ||
        result == AVIF_RESULT_UNSUPPORTED_DEPTH)
        return picture_fail_unsupported("this rare sort of AVIF", error);
    return result == AVIF_RESULT_OK || picture_fail_damaged(avifResultToString(result), error);
}

/* The picture is turned anticlockwise first, and then mirrored. */
static struct orientation orientation_of(const avifImage *image)
{
    int turns = image->transformFlags & AVIF_TRANSFORM_IROT ? image->irot.angle & 3 : 0;
    struct orientation orientation = exif_orientation((int[]){1, 8, 3, 6}[turns]);
    /* The one byte of `imir` has had two names. It is 1 for exchanging left and right. */
    bool sideways = *(const uint8_t *)&image->imir;
    if (image->transformFlags & AVIF_TRANSFORM_IMIR) {
        orientation.reversed_across ^= sideways;
        orientation.reversed_down ^= !sideways;
    }
    return orientation;
}

static bool read_pixels(const avifImage *image, struct picture *picture, struct error *error)
{
    avifCropRect part;
    if (!(image->transformFlags & AVIF_TRANSFORM_CLAP) ||
        !avifCropRectConvertCleanApertureBox(&part, &image->clap, image->width, image->height,
                                             AVIF_PIXEL_FORMAT_YUV444, &(avifDiagnostics){0}))
        part = (avifCropRect){0, 0, image->width, image->height};
    avifRGBImage rgba;
    avifRGBImageSetDefaults(&rgba, image);
    uint32_t pixel_bytes = avifRGBImagePixelSize(&rgba);
    rgba.rowBytes = image->width * pixel_bytes;
    rgba.pixels = error_allocate((size_t)rgba.rowBytes * image->height, error);
    if (!rgba.pixels)
        return false;
    struct rgba_rows rows = {.data = rgba.pixels + (size_t)part.y * rgba.rowBytes +
                                     part.x * pixel_bytes,
                             .stride = rgba.rowBytes,
                             .bits = (int)rgba.depth,
                             .primaries = image->colorPrimaries,
                             .transfer = image->transferCharacteristics};
    bool done = check(avifImageYUVToRGB(image, &rgba), error) &&
                picture_set_size(picture, part.width, part.height, true, error) &&
                rgba_copy(&rows, picture, error);
    free(rgba.pixels);
    return done;
}

static bool read_metadata(const avifDecoder *decoder, struct picture *picture, struct error *error)
{
    const avifImage *image = decoder->image;
    picture->several = picture->plays = decoder->imageCount > 1;
    picture->gray = image->yuvFormat == AVIF_PIXEL_FORMAT_YUV400;
    picture->deep = image->depth > 8;
    picture->shape.transparent = decoder->alphaPresent;
    if (image->exif.size && !exif_read(image->exif.data, image->exif.size, picture, error))
        return false;
    picture->orientation = orientation_of(image);
    return picture_set_size(picture, image->width, image->height, false, error) &&
           (!image->icc.size ||
            picture_set_profile(picture, image->icc.data, image->icc.size, error)) &&
           profile_follow_codes(picture, image->colorPrimaries, image->transferCharacteristics,
                                error);
}

static bool read_file(const struct buffer *file, bool with_pixels, struct picture *picture,
                      struct error *error)
{
    avifDecoder *decoder = avifDecoderCreate();
    if (!decoder)
        return error_memory(error);
    decoder->strictFlags = AVIF_STRICT_DISABLED; /* old encoders' files are not quite strict */
    decoder->ignoreXMP = AVIF_TRUE;
    avifResult parsed = avifDecoderSetIOMemory(decoder, file->data, file->bytes);
    if (parsed == AVIF_RESULT_OK)
        parsed = avifDecoderParse(decoder);
    bool done =
        strstr(decoder->diag.error, "too large")
            ? error_fail(error, "it is over the limit of %d pixels a side; use a smaller size",
                         FRAME_MAX_SIDE)
            : check(parsed, error) && read_metadata(decoder, picture, error) &&
                  (!with_pixels || (check(avifDecoderNextImage(decoder), error) &&
                                    read_pixels(decoder->image, picture, error)));
    avifDecoderDestroy(decoder);
    return done;
}

MODULE_TABLE const struct picture_module camfilter_avif = {.read = read_file};

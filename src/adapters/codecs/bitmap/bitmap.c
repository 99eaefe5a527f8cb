/* The module "bitmap": BMP, PNM and QOI through libavcodec. */
#include "adapters/codecs/bitmap/decoder.h"

#include <stdlib.h>
#include <string.h>

/* These are the offsets of the fields in a BMP's headers. The oldest header has 16-bit sides and
 * ends early. */
enum { PIXELS_AT = 10, HEADER_AT = 14, WIDTH_AT = 18, HEIGHT_AT = 22, BITS_AT = 28 };
enum { COMPRESSION_AT = 30, LENGTH_AT = 34, MASKS_AT = 54, PROFILE_AT = 126 };
enum { OLDEST_HEADER = 12, USUAL_HEADER = 40, ALPHA_HEADER = 56, PROFILE_HEADER = 124 };
enum { PLAIN = 0, RUNS_OF_8 = 1, RUNS_OF_4 = 2, MASKS = 3, ALPHA_MASKS = 6 };

/* Reads a little-endian number, or gives 0 past the end of the file. */
static uint32_t number_at(const struct buffer *file, size_t at, size_t bytes)
{
    uint32_t number = 0;
    for (size_t i = bytes; i > 0 && at + bytes <= file->bytes; i--)
        number = number << 8 | file->data[at + i - 1];
    return number;
}

static size_t row_bytes(int width, uint32_t bits)
{
    return ((size_t)width * bits + 31) / 32 * 4;
}

/* libavcodec knows only a few sets of bit masks, and drops the alpha of some. */
static void unpack_masks(const struct buffer *file, bool with_alpha, struct picture *picture)
{
    int width = picture->shape.width, height = picture->shape.height;
    uint32_t bits = number_at(file, BITS_AT, 2);
    bool top_first = (int32_t)number_at(file, HEIGHT_AT, 4) < 0;
    for (size_t i = 0; i < 4; i++) {
        uint32_t mask = i < 3 || with_alpha ? number_at(file, MASKS_AT + 4 * i, 4) : 0;
        int shift = mask ? __builtin_ctz(mask) : 0;
        picture->deep |= mask >> shift > 255;
        uint8_t *to = picture->pixels.data + (i < 3 ? 2 - i : 3);
        for (int y = 0; y < height; y++) {
            size_t at = number_at(file, PIXELS_AT, 4) +
                        (size_t)(top_first ? y : height - 1 - y) * row_bytes(width, bits);
            for (int x = 0; x < width; x++, at += bits / 8, to += 4)
                *to = mask ? decoder_level((number_at(file, at, bits / 8) & mask) >> shift,
                                           mask >> shift)
                           : 0;
        }
    }
}

static bool read_bmp_pixels(const struct buffer *file, uint32_t header, struct picture *picture,
                            struct error *error)
{
    uint32_t bits = number_at(file, header == OLDEST_HEADER ? BITS_AT - 4 : BITS_AT, 2);
    uint32_t compression = header < USUAL_HEADER ? PLAIN : number_at(file, COMPRESSION_AT, 4);
    bool masked =
        (compression == MASKS || compression == ALPHA_MASKS) && (bits == 16 || bits == 32);
    bool known_header = header == OLDEST_HEADER || header == USUAL_HEADER ||
                        header == ALPHA_HEADER || header == 64 || header == 108 ||
                        header == PROFILE_HEADER;
    if (!masked && (!known_header || compression > RUNS_OF_4 || bits == 2 || bits > 32))
        return picture_fail_unsupported("this rare sort of BMP", error);
    size_t bytes = compression == RUNS_OF_8 || compression == RUNS_OF_4
                       ? number_at(file, LENGTH_AT, 4)
                       : row_bytes(picture->shape.width, bits) * (size_t)picture->shape.height;
    if (number_at(file, PIXELS_AT, 4) + bytes > file->bytes)
        return picture_fail_damaged("cut short", error);
    bool declared = compression == ALPHA_MASKS ||
                    (header >= ALPHA_HEADER && header != 64 && number_at(file, MASKS_AT + 12, 4));
    if (masked)
        unpack_masks(file, declared, picture);
    else if (!decoder_read("bmp", file, picture, error))
        return false;
    /* Many programs write a fourth byte, or declare one and leave it zero, and mean nothing. */
    picture->shape.transparent = declared && picture_pixel_bits(picture).any >> 24 != 0;
    for (size_t at = 3; !picture->shape.transparent && at < picture->pixels.bytes; at += 4)
        picture->pixels.data[at] = 255;
    return true;
}

static bool read_bmp(const struct buffer *file, bool with_pixels, struct picture *picture,
                     struct error *error)
{
    uint32_t header = number_at(file, HEADER_AT, 4);
    size_t side = header == OLDEST_HEADER ? 2 : 4;
    size_t profile = HEADER_AT + (size_t)number_at(file, PROFILE_AT, 4);
    size_t bytes = header == PROFILE_HEADER ? number_at(file, PROFILE_AT + 4, 4) : 0;
    return picture_set_size(picture, number_at(file, WIDTH_AT, side),
                            llabs((int32_t)number_at(file, WIDTH_AT + side, side)), with_pixels,
                            error) &&
           (profile + bytes > file->bytes ||
            picture_set_profile(picture, file->data + profile, bytes, error)) &&
           (!with_pixels || read_bmp_pixels(file, header, picture, error));
}

static bool read_file(const struct buffer *file, bool with_pixels, struct picture *picture,
                      struct error *error)
{
    uint32_t letter = number_at(file, 0, 1);
    if (letter == 'B')
        return read_bmp(file, with_pixels, picture, error);
    picture->plays = true; /* programs write series of these into one file */
    return !with_pixels || decoder_read(letter == 'P' ? "ppm" : "qoi", file, picture, error);
}

/* A plain BMP is its headers, a palette if it is gray, and padded rows from the bottom up. */
static bool write_bmp(const struct picture *picture, struct buffer *file, struct error *error)
{
    int width = picture->shape.width, height = picture->shape.height;
    uint32_t channels = picture->gray ? 1 : 3, start = MASKS_AT + (picture->gray ? 1024 : 0);
    size_t stride = row_bytes(width, 8 * channels);
    if (!buffer_resize(file, start + stride * (size_t)height, error))
        return false;
    const uint32_t headers[] = {
        (uint32_t)file->bytes, 0, start, USUAL_HEADER, (uint32_t)width, (uint32_t)height,
        1 | 8 * channels << 16};
    memset(file->data, 0, file->bytes);
    memcpy(mempcpy(file->data, "BM", 2), headers, sizeof headers);
    for (int i = 0; picture->gray && i < 256; i++)
        memset(file->data + MASKS_AT + 4 * i, i, 3);
    const uint8_t *from = picture->pixels.data;
    for (int y = height - 1; y >= 0; y--) {
        uint8_t *to = file->data + start + stride * (size_t)y;
        for (int x = 0; x < width; x++, from += 4)
            for (uint32_t i = 0; i < channels; i++)
                *to++ = from[i];
    }
    return true;
}

MODULE_TABLE const struct picture_module camfilter_bitmap = {read_file, write_bmp};

#include "picture/header.h"

#include "picture/profile.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Reads past the end give zeros. */
struct view {
    const uint8_t *data;
    size_t bytes;
    bool big_endian;
};

static uint64_t number_at(struct view view, uint64_t at, size_t bytes)
{
    uint64_t number = 0;
    for (size_t i = 0; at < view.bytes && bytes <= view.bytes - at && i < bytes; i++)
        number = number << 8 | view.data[at + (view.big_endian ? i : bytes - 1 - i)];
    return number;
}

static bool says(struct view view, size_t at, const char *text)
{
    return at + strlen(text) <= view.bytes && memcmp(view.data + at, text, strlen(text)) == 0;
}

static struct view part_of(struct view view, size_t at, size_t bytes)
{
    bool inside = at <= view.bytes && bytes <= view.bytes - at;
    return inside ? (struct view){view.data + at, bytes, view.big_endian} : (struct view){0};
}

static void take(struct buffer *profile, struct view part)
{
    profile_append(profile, part.data, part.bytes);
}

static int side(uint64_t pixels)
{
    return pixels > INT_MAX ? INT_MAX : (int)pixels;
}

enum { TAG_WIDTH = 256, TAG_HEIGHT = 257, TAG_ORIENTATION = 274, TAG_EXTRA_SAMPLES = 338 };
enum { TAG_PROFILE = 34675, TAG_NEXT_PAGE = -1 };

/* The first value of a tag in the first directory of a TIFF or a BigTIFF; 0 if it has none. */
static uint64_t tiff_value(struct view view, int tag)
{
    view.big_endian = says(view, 0, "MM");
    bool big = number_at(view, 2, 2) == 43;
    size_t word = big ? 8 : 4, count_bytes = big ? 8 : 2;
    uint64_t at = number_at(view, word, word), count = number_at(view, at, count_bytes);
    for (at += count_bytes; count > 0 && at < view.bytes; count--, at += 4 + 2 * word) {
        if ((int)number_at(view, at, 2) != tag)
            continue;
        uint64_t type = number_at(view, at + 2, 2);
        return number_at(view, at + 4 + word, type == 3 ? 2 : type == 16 ? 8 : 4);
    }
    return tag == TAG_NEXT_PAGE ? number_at(view, at, word) : 0;
}

static struct orientation exif_orientation(struct view exif)
{
    if (says(exif, 0, "Exif"))
        exif = part_of(exif, 6, exif.bytes - 6);
    uint64_t code = tiff_value(exif, TAG_ORIENTATION);
    return (struct orientation){
        .transposed = code >= 5 && code <= 8,
        .reversed_across = code == 2 || code == 3 || code == 6 || code == 7,
        .reversed_down = code == 3 || code == 4 || code == 7 || code == 8,
    };
}

/* OpenCV sets a TIFF upright by itself. */
static void read_tiff(struct view view, struct buffer *profile, struct picture_header *header)
{
    header->width = side(tiff_value(view, TAG_WIDTH));
    header->height = side(tiff_value(view, TAG_HEIGHT));
    header->more = tiff_value(view, TAG_NEXT_PAGE) != 0;
    header->premultiplied = tiff_value(view, TAG_EXTRA_SAMPLES) != 0;
    uint64_t at = tiff_value(view, TAG_PROFILE);
    view.big_endian = true; /* as a profile's own length is */
    if (at > 0)
        take(profile, part_of(view, at, number_at(view, at, 4)));
}

static void read_png(struct view view, struct buffer *profile, struct picture_header *header)
{
    view.big_endian = true;
    header->cut_short = true;
    if (!says(view, 12, "IHDR"))
        return;
    header->width = side(number_at(view, 16, 4));
    header->height = side(number_at(view, 20, 4));
    for (size_t at = 8, bytes; header->cut_short; at += bytes) {
        bytes = 12 + number_at(view, at, 4);
        struct view chunk = part_of(view, at, bytes);
        if (!chunk.data)
            break;
        header->cut_short = !says(chunk, 4, "IEND");
        header->more |= says(chunk, 4, "acTL");
        if (says(chunk, 4, "eXIf"))
            header->orientation = exif_orientation(part_of(chunk, 8, bytes - 12));
        if (says(chunk, 4, "iCCP"))
            profile_inflate(profile, chunk.data + 8, bytes - 12);
    }
}

static void read_jpeg(struct view view, struct buffer *profile, struct picture_header *header)
{
    enum { START_OF_SCAN = 0xda, EXIF = 0xe1 };
    view.big_endian = true;
    for (size_t at = 2; at + 1 < view.bytes;) {
        uint8_t marker = view.data[at + 1];
        if (view.data[at] != 0xff || marker == 0xff || marker == 0) {
            at++; /* padding or a stray byte */
            continue;
        }
        struct view segment = part_of(view, at + 4, number_at(view, at + 2, 2) - 2);
        if (marker == START_OF_SCAN || !segment.data)
            return;
        if (marker == EXIF && says(segment, 0, "Exif"))
            header->orientation = exif_orientation(segment);
        if (says(segment, 0, "ICC_PROFILE"))
            take(profile, part_of(segment, 14, segment.bytes - 14));
        if (marker >> 4 == 0xc && (marker == 0xc0 || marker % 4 != 0)) {
            header->height = side(number_at(segment, 1, 2));
            header->width = side(number_at(segment, 3, 2));
        }
        at += 4 + segment.bytes;
    }
}

static void read_webp(struct view view, struct buffer *profile, struct picture_header *header)
{
    header->cut_short = number_at(view, 4, 4) + 8 > view.bytes;
    if (says(view, 12, "VP8X")) {
        header->width = side(number_at(view, 24, 3) + 1);
        header->height = side(number_at(view, 27, 3) + 1);
    } else if (says(view, 12, "VP8L")) {
        header->width = side((number_at(view, 21, 4) & 0x3fff) + 1);
        header->height = side((number_at(view, 21, 4) >> 14 & 0x3fff) + 1);
    } else {
        header->width = side(number_at(view, 26, 2) & 0x3fff);
        header->height = side(number_at(view, 28, 2) & 0x3fff);
    }
    for (size_t at = 12, bytes; at < view.bytes; at += 8 + bytes + bytes % 2) {
        bytes = number_at(view, at + 4, 4);
        header->more |= says(view, at, "ANIM");
        if (says(view, at, "ICCP"))
            take(profile, part_of(view, at + 8, bytes));
        if (says(view, at, "EXIF"))
            header->orientation = exif_orientation(part_of(view, at + 8, bytes));
    }
}

static void read_bmp(struct view view, struct picture_header *header)
{
    size_t bytes = number_at(view, 14, 4) == 12 ? 2 : 4;
    header->width = side(number_at(view, 18, bytes));
    header->height = side((uint64_t)llabs((int32_t)number_at(view, 18 + bytes, bytes)));
    bool plain = bytes == 4 && (number_at(view, 30, 4) == 0 || number_at(view, 30, 4) == 3);
    uint64_t row = ((uint64_t)header->width * number_at(view, 28, 2) + 31) / 32 * 4;
    header->cut_short =
        plain && number_at(view, 10, 4) + row * (uint64_t)header->height > view.bytes;
}

bool picture_header_read(const struct buffer *file, struct buffer *profile,
                         struct picture_header *header)
{
    struct view view = {file->data, file->bytes, false};
    *header = (struct picture_header){0};
    if (says(view, 0, "\x89PNG\r\n\x1a\n")) {
        header->kind = PICTURE_PNG;
        read_png(view, profile, header);
    } else if (says(view, 0, "\xff\xd8")) {
        header->kind = PICTURE_JPEG;
        read_jpeg(view, profile, header);
    } else if (says(view, 0, "RIFF") && says(view, 8, "WEBP")) {
        header->kind = PICTURE_WEBP;
        read_webp(view, profile, header);
    } else if (says(view, 0, "II") || says(view, 0, "MM")) {
        header->kind = PICTURE_TIFF;
        read_tiff(view, profile, header);
    } else if (says(view, 0, "BM")) {
        header->kind = PICTURE_BMP;
        read_bmp(view, header);
    } else {
        return false;
    }
    return true;
}

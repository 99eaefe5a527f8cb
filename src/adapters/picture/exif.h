/* The two things that are taken from a picture's EXIF data: its orientation and its date. Only the
 * date is written again, so places, thumbnails and serial numbers never reach an output. */
#pragma once

#include "adapters/picture/format.h"

/* The texts of DateTimeOriginal, SubSecTimeOriginal and OffsetTimeOriginal, as in
 * "2021:06:05 14:03:02", "123" and "+02:00". Each is empty if it is unknown. */
struct exif_date {
    char time[20], subsecond[10], offset[7];
};

struct exif_date exif_date_of(const struct picture *picture);
/* Ignores texts that are malformed, such as the zeros of a camera whose clock was never set. */
void exif_set_date(struct picture *picture, const struct exif_date *date);

struct orientation exif_orientation(int code);

/* JPEG puts these bytes before EXIF data. Other formats should not, and some writers do. */
#define EXIF_PREFIX "Exif\0"

/* Sets the picture's orientation and date. The data may lack the prefix, or be malformed. */
bool exif_read(const uint8_t *data, size_t bytes, struct picture *picture, struct error *error);

enum { EXIF_MAX_BYTES = 256 };

/* A block has the prefix and the picture's date, or no bytes if there is no date. */
struct exif_block {
    uint8_t data[EXIF_MAX_BYTES];
    size_t bytes;
};

bool exif_write(const struct picture *picture, struct exif_block *block, struct error *error);

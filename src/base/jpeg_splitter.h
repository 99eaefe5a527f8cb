/* Finds the JPEG pictures in a stream of bytes, whatever lies between them. A picture is known as
 * soon as its last byte is there. */
#pragma once

#include "base/error.h"

#include <stdint.h>

enum { JPEG_SPLITTER_CHUNK = 1 << 18, JPEG_SPLITTER_LIMIT = 1 << 28 };

/* Starts as zeros. */
struct jpeg_splitter {
    uint8_t *data;
    size_t capacity, filled;
    size_t scanned;  /* This may lie past `filled`, inside a segment. */
    bool in_picture; /* A picture starts at `data`. */
};

/* The length of the picture at `data`, or 0 if more bytes are needed. A picture that was cut short
 * ends where the next starts. */
size_t jpeg_splitter_scan(struct jpeg_splitter *splitter);
/* Forgets the picture at `data`, which has this length. */
void jpeg_splitter_drop(struct jpeg_splitter *splitter, size_t bytes);

/* Gives room for JPEG_SPLITTER_CHUNK more bytes. The caller adds to `filled` what it puts there.
 * Fails once JPEG_SPLITTER_LIMIT bytes have held no whole picture. `name` is the stream's. */
uint8_t *jpeg_splitter_make_room(struct jpeg_splitter *splitter, const char *name,
                                 struct error *error);

void jpeg_splitter_free(struct jpeg_splitter *splitter);

/* What reading and writing PNG share. */
#pragma once

#include "png/png.h"

#include <arpa/inet.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <string.h>

/* A chunk has a length and a name before its contents, and a checksum after them. */
enum { SIGNATURE_BYTES = 8, CHUNK_HEAD = 8, CHUNK_FRAME = 12, HEADER_BYTES = 13 };
enum { HAS_COLOUR = 2, HAS_ALPHA = 4 };
enum predictor { BY_NOTHING, BY_LEFT, BY_ABOVE, BY_MEAN, BY_PAETH };

/* Rows are packed or unpacked this many bytes at a time, which stay in the processor's cache. */
enum { BAND_BYTES = 1 << 18 };

static inline uint32_t chunk_checksum(const uint8_t *chunk, size_t content_bytes)
{
    return crc32_gzip_refl(0, chunk + 4, 4 + content_bytes);
}

/* The neighbour that is nearest to left + above - corner, in a form without branches. */
static inline int16_t paeth(int16_t left, int16_t above, int16_t corner)
{
    int16_t low = (int16_t)(left < above ? left : above);
    int16_t high = (int16_t)(left < above ? above : left);
    int16_t turn = (int16_t)(3 * corner - above - left);
    return (int16_t)(turn <= low ? high : turn >= high ? low : corner);
}

bool png_decompress(const struct buffer *file, struct buffer *pixels, bool *gray);
bool png_compress(const struct frame *frame, int channels, struct buffer *file,
                  struct error *error);

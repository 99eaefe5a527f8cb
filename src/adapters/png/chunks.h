/* The chunks that a PNG file is made of: finding them, and writing them. */
#pragma once

#include "base/buffer.h"

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"

/* A chunk has its length and name before its contents, and a checksum after them. */
enum { SIGNATURE_BYTES = 8, CHUNK_HEAD = 8, CHUNK_FRAME = 12 };

struct chunk {
    const uint8_t *data; /* its contents; NULL if there is no such chunk */
    size_t bytes;
};

/* The first whole chunk with this name, up to the end of the picture. */
struct chunk chunk_find(const struct buffer *file, const char *name);
/* The big-endian number at this place in its contents, or 0 past their end. */
uint32_t chunk_number(struct chunk chunk, size_t at);

/* Gives the place for the next chunk's contents. The file must have the capacity for them. */
uint8_t *chunk_begin(struct buffer *file);
/* Adds a chunk to the file, once its contents have been written at chunk_begin(). */
void chunk_end(struct buffer *file, const char *name, size_t bytes);

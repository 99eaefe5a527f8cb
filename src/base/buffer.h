/* Bytes for reuse, which are allocated only when more are needed than ever before. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* Starts as zeros. */
struct buffer {
    uint8_t *data;
    size_t bytes, capacity;
};

/* The contents are undefined afterwards. */
bool buffer_resize(struct buffer *buffer, size_t bytes, struct error *error);
void buffer_free(struct buffer *buffer);

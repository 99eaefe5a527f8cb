#include "base/buffer.h"

#include <stdlib.h>

bool buffer_resize(struct buffer *buffer, size_t bytes, struct error *error)
{
    if (!buffer->data || bytes > buffer->capacity) {
        size_t capacity = bytes + bytes / 4 + 1;
        buffer_free(buffer);
        buffer->data = error_allocate(capacity, error);
        if (!buffer->data)
            return false;
        buffer->capacity = capacity;
    }
    buffer->bytes = bytes;
    return true;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}

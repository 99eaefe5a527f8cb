#include "base/buffer.h"

#include "base/system.h"

#include <stdlib.h>

bool buffer_resize(struct buffer *buffer, size_t bytes, struct error *error)
{
    if (!buffer->data || bytes > buffer->capacity) {
        size_t capacity = bytes + bytes / 4 + 1;
        buffer_free(buffer);
        buffer->data = system_allocate_pages(capacity);
        if (!buffer->data)
            return error_memory(error);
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

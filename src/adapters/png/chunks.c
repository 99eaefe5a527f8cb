#include "adapters/png/chunks.h"

#include <arpa/inet.h>
#include <isa-l/crc.h>
#include <string.h>

struct chunk chunk_find(const struct buffer *file, const char *name)
{
    struct chunk whole = {file->data, file->bytes};
    for (size_t at = SIGNATURE_BYTES, bytes; at + CHUNK_FRAME <= file->bytes;
         at += CHUNK_FRAME + bytes) {
        bytes = chunk_number(whole, at);
        if (bytes > file->bytes - at - CHUNK_FRAME)
            break;
        if (memcmp(file->data + at + 4, name, 4) == 0)
            return (struct chunk){file->data + at + CHUNK_HEAD, bytes};
        if (memcmp(file->data + at + 4, "IEND", 4) == 0)
            break;
    }
    return (struct chunk){0};
}

uint32_t chunk_number(struct chunk chunk, size_t at)
{
    uint32_t number = 0;
    if (chunk.data && at + 4 <= chunk.bytes)
        memcpy(&number, chunk.data + at, 4);
    return ntohl(number);
}

uint8_t *chunk_begin(struct buffer *file)
{
    return file->data + file->bytes + CHUNK_HEAD;
}

void chunk_end(struct buffer *file, const char *name, size_t bytes)
{
    uint8_t *named = mempcpy(file->data + file->bytes, &(uint32_t){htonl((uint32_t)bytes)}, 4);
    memcpy(named, name, 4);
    memcpy(named + 4 + bytes, &(uint32_t){htonl(crc32_gzip_refl(0, named, 4 + bytes))}, 4);
    file->bytes += CHUNK_FRAME + bytes;
}

#include "picture/profile.h"

#include "base/numbers.h"

#include <arpa/inet.h>
#include <string.h>
#include <zlib.h>

enum { HEADER_BYTES = 128, JPEG_PART_BYTES = 65000 };
/* Where it goes: after the JFIF segment, and after the IHDR chunk. */
enum { JPEG_PLACE = 20, PNG_PLACE = 33 };

void profile_append(struct buffer *profile, const uint8_t *data, size_t bytes)
{
    if (!profile || !data || bytes > profile->capacity - profile->bytes)
        return;
    memcpy(profile->data + profile->bytes, data, bytes);
    profile->bytes += bytes;
}

void profile_inflate(struct buffer *profile, const uint8_t *data, size_t bytes)
{
    size_t start = strnlen((const char *)data, bytes) + 2; /* past its name and method */
    uLongf inflated = PROFILE_MAX_BYTES;
    if (profile && start < bytes &&
        uncompress(profile->data, &inflated, data + start, bytes - start) == Z_OK)
        profile->bytes = inflated;
}

bool profile_suits(const struct buffer *profile, bool gray)
{
    return profile->bytes >= HEADER_BYTES &&
           memcmp(profile->data, &(uint32_t){htonl((uint32_t)profile->bytes)}, 4) == 0 &&
           memcmp(profile->data + 16, gray ? "GRAY" : "RGB ", 4) == 0;
}

/* Its description is in ASCII or in UTF-16. */
bool profile_is_srgb(const struct buffer *profile)
{
    return memmem(profile->data, profile->bytes, "sRGB", 4) ||
           memmem(profile->data, profile->bytes, "s\0R\0G\0B", 7);
}

static uint8_t *put_segments(uint8_t *to, const struct buffer *profile)
{
    int bytes = (int)profile->bytes, count = divide_up(bytes, JPEG_PART_BYTES);
    for (int i = 0; i < count; i++) {
        int part = min_int(bytes - i * JPEG_PART_BYTES, JPEG_PART_BYTES);
        to = mempcpy(to, &(uint32_t){htonl(0xffe20000 + 16 + (uint32_t)part)}, 4);
        to = mempcpy(to, "ICC_PROFILE", 12);
        *to++ = (uint8_t)(i + 1);
        *to++ = (uint8_t)count;
        to = mempcpy(to, profile->data + i * JPEG_PART_BYTES, (size_t)part);
    }
    return to;
}

/* NULL if zlib has no memory. */
static uint8_t *put_chunk(uint8_t *to, const struct buffer *profile)
{
    static const char head[] = "iCCPprofile\0"; /* the last zero is the method */
    uint8_t *typed = to + 4, *packed = mempcpy(typed, head, sizeof head);
    uLongf bytes = compressBound(profile->bytes);
    if (compress(packed, &bytes, profile->data, profile->bytes) != Z_OK)
        return NULL;
    uint32_t checked = (uint32_t)(sizeof head + bytes);
    memcpy(to, &(uint32_t){htonl(checked - 4)}, 4);
    return mempcpy(typed + checked, &(uint32_t){htonl((uint32_t)crc32(0, typed, checked))}, 4);
}

bool profile_embed(const struct buffer *profile, const struct buffer *file, struct buffer *tagged,
                   struct error *error)
{
    if (!buffer_resize(tagged, file->bytes + 2 * profile->bytes, error))
        return false;
    bool jpeg = file->data[0] == 0xff;
    size_t place = jpeg ? JPEG_PLACE : PNG_PLACE;
    uint8_t *end =
        (jpeg ? put_segments : put_chunk)(mempcpy(tagged->data, file->data, place), profile);
    if (!end)
        return error_memory(error);
    end = mempcpy(end, file->data + place, file->bytes - place);
    tagged->bytes = (size_t)(end - tagged->data);
    return true;
}

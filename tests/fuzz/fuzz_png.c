/* What the program's own PNG decoder takes, libpng decodes to the same pixels. The input is the
 * width, the height, the sort of pixel and then the rows; here they get their wrapping. */
#include "fuzz.h"
#include "picture/png_reader.h"
#include "png/png.h"

#include <arpa/inet.h>
#include <string.h>
#include <zlib.h>

enum { MAX_BYTES = 4096 };

static void add_chunk(struct buffer *file, const char *name, const uint8_t *data, size_t bytes)
{
    uint8_t *named = mempcpy(file->data + file->bytes, &(uint32_t){htonl((uint32_t)bytes)}, 4);
    uint8_t *end = mempcpy(mempcpy(named, name, 4), data, bytes);
    memcpy(end, &(uint32_t){htonl((uint32_t)crc32_z(0, named, 4 + bytes))}, 4);
    file->bytes += 12 + bytes;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    if (bytes < 3 || bytes > MAX_BYTES)
        return 0;
    uint8_t room[3 * MAX_BYTES] = "\x89PNG\r\n\x1a\n", packed[2 * MAX_BYTES];
    struct buffer file = {room, 8, sizeof room}, ours = {0}, theirs = {0};
    uint8_t width = 1 + data[0] % 70, height = 1 + data[1] % 5;
    add_chunk(&file, "IHDR", (uint8_t[13]){[3] = width, [7] = height, 8, data[2] % 8}, 13);
    uLongf length = sizeof packed;
    compress2(packed, &length, data + 3, bytes - 3, Z_BEST_SPEED);
    size_t cut = data[2] / 8 % length;
    add_chunk(&file, "IDAT", packed, cut);
    add_chunk(&file, "IDAT", packed + cut, length - cut);
    add_chunk(&file, "IEND", packed, 0);

    struct picture picture = {.shape = {.format = PIXEL_BGRA, .width = width, .height = height}};
    struct error error = {0};
    bool gray;
    if (camfilter_png.decompress(&file, &ours, &gray))
        REQUIRE(png_reader_decode(&file, &theirs, &picture, &error) && gray == picture.gray &&
                    ours.bytes == theirs.bytes && memcmp(ours.data, theirs.data, ours.bytes) == 0,
                "%s\n", error.text);
    buffer_free(&ours);
    buffer_free(&theirs);
    return 0;
}

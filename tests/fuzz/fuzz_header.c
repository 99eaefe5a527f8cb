/* The header of a picture file, its colour profile, and a PNG's pixels. */
#include "fuzz.h"
#include "picture/png_reader.h"
#include "picture/profile.h"

enum { MAX_SIDE = 256 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    static uint8_t room[PROFILE_MAX_BYTES];
    struct buffer profile = {.data = room, .capacity = sizeof room};
    const struct buffer file = {(uint8_t *)data, bytes, bytes};
    struct picture picture = {0};
    const struct picture_header *header = &picture.header;
    if (!picture_header_read(&file, &profile, &picture.header))
        return 0;
    REQUIRE(header->width >= 0 && header->height >= 0, "%dx%d\n", header->width, header->height);
    REQUIRE(!(profile_suits(&profile, true) && profile_suits(&profile, false)), "both\n");
    if (header->kind != PICTURE_PNG || header->width > MAX_SIDE || header->height > MAX_SIDE)
        return 0;
    picture.shape = (struct frame_shape){
        .format = PIXEL_BGRA, .width = header->width, .height = header->height};
    struct buffer pixels = {0};
    struct error error = {0};
    if (!png_reader_decode(&file, &pixels, &picture, &error))
        laws_check_refusal(&error);
    buffer_free(&pixels);
    return 0;
}

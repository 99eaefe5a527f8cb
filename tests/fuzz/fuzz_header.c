/* The header of a picture file, and its colour profile. */
#include "fuzz.h"
#include "picture/header.h"
#include "picture/profile.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    static uint8_t room[PROFILE_MAX_BYTES];
    struct buffer profile = {.data = room, .capacity = sizeof room};
    struct buffer file = {(uint8_t *)fuzz_copy(data, bytes), bytes, bytes};
    struct picture_header header, again;
    if (picture_header_read(&file, &profile, &header)) {
        REQUIRE(file.bytes <= bytes && header.width >= 0 && header.height >= 0, "%dx%d\n",
                header.width, header.height);
        REQUIRE(!(profile_suits(&profile, true) && profile_suits(&profile, false)), "both\n");
        /* The decoder must find the size that was checked against the limit. */
        REQUIRE(picture_header_read(&file, NULL, &again) &&
                    (header.cut_short ||
                     (again.width == header.width && again.height == header.height)),
                "%dx%d became %dx%d\n", header.width, header.height, again.width, again.height);
    }
    buffer_free(&file);
    return 0;
}

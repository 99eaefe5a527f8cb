/* A picture file in any format is read or refused with a message, and its date is well-formed. */
#include "adapters/picture/exif.h"
#include "adapters/picture/picture.h"
#include "fuzz.h"

#include <string.h>

enum { MAX_SIDE = 256 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    fuzz_confine(data, 0);
    fuzz_write_file("picture", data, bytes);
    struct picture_codec codec = {0};
    const struct picture *picture = &codec.picture;
    struct error error = {0};
    bool good = picture_describe(&codec, "picture", &error);
    /* The size of PNM and QOI is not known yet, and may be vast. */
    if (good && picture->shape.width > 0 && picture->shape.width <= MAX_SIDE &&
        picture->shape.height <= MAX_SIDE)
        good = picture_read(&codec, "picture", &error);
    if (!good)
        laws_check_refusal(&error);
    struct picture copy = {0};
    struct exif_date date = exif_date_of(picture);
    exif_set_date(&copy, &date);
    REQUIRE(strcmp(copy.date, picture->date) == 0, "%s became %s\n", picture->date, copy.date);
    picture_codec_close(&codec);
    return 0;
}

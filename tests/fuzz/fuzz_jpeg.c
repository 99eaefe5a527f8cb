/* An MJPEG frame is decoded, or refused with a message. */
#include "adapters/jpeg/jpeg.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    struct error error = {0};
    const struct jpeg_module *jpeg = module_load("jpeg", "MJPEG frames", &error);
    REQUIRE(jpeg, "%s\n", error.text);
    struct pool pool = {.allocator = fuzz_allocator};
    struct frame *frame;
    if (jpeg->decode(data, bytes, &pool, &frame, &error) != JPEG_DECODED)
        laws_check_refusal(&error);
    frame_release(&frame);
    pool_clear(&pool);
    return 0;
}

/* An MJPEG frame gives the same planes whether one thread decodes it or two. */
#include "fuzz.h"
#include "jpeg/jpeg.h"

#include <string.h>

/* Bytes after its end make a small picture look worth a second thread. */
enum { PADDING = 33 << 10 };

static struct frame *decode(const uint8_t *data, size_t bytes, size_t padding, struct pool *pool)
{
    uint8_t *padded = calloc(1, bytes + 2 + padding);
    REQUIRE(padded, "out of memory\n");
    memcpy(mempcpy(padded, data, bytes), (const uint8_t[]){0xff, 0xd9}, 2);
    struct frame *frame;
    struct error error = {0};
    if (camfilter_jpeg.decode(padded, bytes + 2 + padding, pool, &frame, &error) != JPEG_DECODED)
        laws_check_refusal(&error);
    free(padded);
    return frame;
}

/* JPEG allows fill bytes only before a marker. What libjpeg-turbo makes of them before a stuffed
 * zero depends on how much data follows, so the padding alone changes such a picture. */
static bool has_misplaced_fill(const uint8_t *data, size_t bytes)
{
    return memmem(data, bytes, (const uint8_t[]){0xff, 0xff, 0}, 3);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    struct pool pool = {.allocator = fuzz_allocator};
    struct frame *alone = decode(data, bytes, 0, &pool);
    struct frame *shared = decode(data, bytes, PADDING, &pool);
    REQUIRE(!alone || (shared && frame_shape_equal(alone->shape, shared->shape)),
            "the shortcut loses the picture or its shape\n");
    REQUIRE(!alone || has_misplaced_fill(data, bytes) ||
                memcmp(alone->data, shared->data, alone->bytes) == 0,
            "the shortcut changes the picture\n");
    frame_release(&alone);
    frame_release(&shared);
    pool_clear(&pool);
    return 0;
}

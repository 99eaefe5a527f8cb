/* MJPEG on standard input: the pictures are parts of it in order, however the reads cut it. */
#include "fuzz.h"
#include "source/kinds.h"
#include "unit/heap.h"

#include <string.h>

static struct {
    const uint8_t *next, *end;
    size_t step;
} input;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
ssize_t __wrap_io_read_some(int descriptor, void *data, size_t bytes)
{
    (void)descriptor;
    size_t left = (size_t)(input.end - input.next);
    bytes = bytes < input.step ? bytes : input.step;
    bytes = bytes < left ? bytes : left;
    memcpy(data, input.next, bytes);
    input.next += bytes;
    return (ssize_t)bytes;
}

int __wrap_isatty(int descriptor)
{
    (void)descriptor;
    return false;
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* A digest of where the pictures lie, and of the ending. */
static uint64_t split(const uint8_t *data, size_t bytes, size_t step)
{
    static struct pool pool = {.allocator = {.allocate = heap_allocate, .free = heap_free}};
    input.next = data, input.end = data + bytes, input.step = step;
    struct error error = {0};
    struct source *source =
        mjpeg_pipe_open(&(struct source_params){.shape.format = PIXEL_MJPEG}, &error);
    REQUIRE(source, "%s\n", error.text);
    uint64_t digest = 0;
    enum source_result result;
    for (struct frame *frame;
         (result = source->read(source, &pool, &frame, &error)) == SOURCE_FRAME;
         frame_release(&frame)) {
        const uint8_t *start = memmem(data, (size_t)(input.end - data), "\xff\xd8", 2);
        REQUIRE(start && frame->bytes >= 2 && frame->bytes <= (size_t)(input.end - start) &&
                    memcmp(start, frame->data, frame->bytes) == 0,
                "%zu bytes\n", frame->bytes);
        data = start + frame->bytes;
        digest = digest * 1000003 + frame->bytes;
    }
    REQUIRE(!memmem(data, (size_t)(input.end - data), "\xff\xd8", 2), "a picture is left out\n");
    if (result != SOURCE_END)
        laws_check_refusal(&error);
    source_close(&source);
    return digest * 8 + result;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    size_t step = 1 + bytes % 7;
    REQUIRE(split(data, bytes, SIZE_MAX) == split(data, bytes, step), "by %zu bytes\n", step);
    return 0;
}

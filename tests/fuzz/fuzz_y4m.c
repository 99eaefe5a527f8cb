/* A Y4M file, as far as the program reads it without libav. */
#include "fuzz.h"
#include "source/kinds.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    fuzz_confine(NULL, 0);
    fuzz_write_file("fuzzed.y4m", data, bytes);
    struct source *source = y4m_source_try(&(struct source_params){.name = "fuzzed.y4m"});
    if (!source)
        return 0;
    struct error error = {0};
    REQUIRE(frame_size_check(source->shape.width, source->shape.height, &error) &&
                source->origin.tick.numerator > 0 && source->origin.tick.denominator > 0,
            "%s\n", error.text);
    struct pool pool = {.allocator = fuzz_allocator};
    size_t taken = 0;
    for (struct frame *frame; source->read(source, &pool, &frame, &error) == SOURCE_FRAME;
         frame_release(&frame))
        taken += frame->bytes;
    REQUIRE(taken < bytes, "%zu bytes of pixels\n", taken);
    if (!source->verify(source, &error))
        laws_check_refusal(&error);
    source_close(&source);
    pool_clear(&pool);
    return 0;
}

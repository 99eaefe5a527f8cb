/* The slot and the pool, under ThreadSanitizer. */
#include "base/clock.h"
#include "base/pool.h"
#include "base/slot.h"
#include "base/thread.h"
#include "check.h"
#include "heap.h"

#include <math.h>

enum { FRAMES = 20000 };
static const struct frame_shape shape = {.format = PIXEL_BGRA, .width = 4, .height = 4};

struct line {
    struct pool pool;
    struct slot slot;
    struct thread producer;
    bool on_demand;
    long allocations, displaced;
};

static void *produce(void *argument)
{
    struct line *line = argument;
    enum slot_result result = SLOT_OK;
    for (long i = 0; i < FRAMES && result != SLOT_CLOSED; i++) {
        if (line->on_demand)
            slot_await_demand(&line->slot, 1e-5);
        struct error error;
        struct frame *frame = pool_acquire(&line->pool, shape, &error);
        frame->sequence = i;
        memset(frame->data, (int)(i % 256), frame_shape_bytes(shape));
        result = slot_put(&line->slot, frame);
        line->displaced += result == SLOT_DISPLACED;
        frame_release(&frame);
    }
    slot_close(&line->slot);
    return NULL;
}

static void start(struct line *line, enum slot_policy policy, bool on_demand)
{
    *line = (struct line){.pool.allocator = {.allocate = heap_allocate,
                                             .free = heap_free,
                                             .context = &line->allocations},
                          .on_demand = on_demand};
    slot_init(&line->slot, policy);
    struct error error;
    assert_works(thread_start(&line->producer, "producer", produce, line, &error));
}

static void finish(struct line *line)
{
    assert_true(thread_join(&line->producer, clock_now() + 120));
    slot_destroy(&line->slot);
    for (int i = 0; i < POOL_CAPACITY; i++)
        assert_int_equal(line->pool.frames[i].references, 0);
    assert_in_range(line->allocations, 1, 3);
    pool_clear(&line->pool);
}

/* Takes frames to the end, checking that they are whole and in order, and counts them. */
static long consume(struct line *line)
{
    long count = 0, last = -1;
    for (struct frame *frame; slot_take(&line->slot, INFINITY, &frame) == SLOT_OK; count++) {
        assert_true(frame->sequence > last);
        last = frame->sequence;
        for (size_t i = 0; i < frame_shape_bytes(shape); i++)
            assert_int_equal(frame->data[i], last % 256);
        frame_release(&frame);
    }
    assert_int_equal(last, FRAMES - 1);
    return count;
}

TEST(every_frame_arrives_when_converting)
{
    struct line line;
    start(&line, SLOT_EVERY, false);
    assert_int_equal(consume(&line), FRAMES);
    finish(&line);
}

TEST(live_frames_are_taken_or_counted)
{
    struct line line;
    start(&line, SLOT_NEWEST, false);
    long taken = consume(&line);
    finish(&line);
    assert_int_equal(taken + line.displaced, FRAMES);
}

TEST(no_frame_that_is_made_on_demand_is_wasted)
{
    struct line line;
    start(&line, SLOT_NEWEST, true);
    assert_int_equal(consume(&line), FRAMES);
    finish(&line);
}

TEST(a_late_reader_gets_the_newest)
{
    struct line line;
    start(&line, SLOT_NEWEST, false);
    assert_true(thread_join(&line.producer, clock_now() + 120));
    assert_int_equal(consume(&line), 1);
    finish(&line);
}

TEST(closing_frees_a_waiting_producer)
{
    struct line line;
    start(&line, SLOT_EVERY, false);
    assert_false(thread_join(&line.producer, clock_now() + 0.05));
    slot_close(&line.slot);
    finish(&line);
}

TEST(taking_gives_up_at_the_deadline)
{
    struct slot slot;
    struct frame *frame;
    slot_init(&slot, SLOT_NEWEST);
    assert_int_equal(slot_take(&slot, 0, &frame), SLOT_EMPTY);
    assert_int_equal(slot_take(&slot, clock_now() + 0.01, &frame), SLOT_EMPTY);
    assert_null(frame);
    slot_destroy(&slot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_frame_arrives_when_converting),
        cmocka_unit_test(live_frames_are_taken_or_counted),
        cmocka_unit_test(no_frame_that_is_made_on_demand_is_wasted),
        cmocka_unit_test(a_late_reader_gets_the_newest),
        cmocka_unit_test(closing_frees_a_waiting_producer),
        cmocka_unit_test(taking_gives_up_at_the_deadline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "pipeline/engine/self_test.h"

#include "base/numbers.h"
#include "base/random.h"
#include "base/thread.h"
#include "pipeline/engine/processor.h"
#include "pipeline/engine/self_test_cases.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The first size spans several work-groups of every kernel, and the second ends inside a run of
 * pixels. It reuses the first one's memory, which shows a driver that serves stale bytes. */
static const int sizes[][2] = {{544, 36}, {70, 22}};

/* Each case has a thread, since nearly all of the time goes into compiling. */
struct attempt {
    const struct self_test_case *what;
    struct compute *compute;
    struct thread thread;
    struct built_chain *built;
    struct processor processor;
    enum self_test_result result;
    struct error error;
};

static bool compare(struct attempt *attempt, const struct frame *input, const struct frame *output)
{
    int width = input->shape.width, channels = attempt->what->to == PIXEL_BGRA ? 4 : 3;
    for (int i = 0; i < width * input->shape.height * channels; i++) {
        int x = i / channels % width, y = i / channels / width, channel = i % channels;
        double right = attempt->what->expected(input, x, y, channel);
        int got = self_test_sample(output, x, y, channel);
        if (fabs(got - right) > attempt->what->tolerance) {
            attempt->result = SELF_TEST_WRONG;
            return error_fail(&attempt->error, "it gave %d where %.0f is right", got, right);
        }
    }
    return true;
}

static bool try_frame(struct attempt *attempt, int width, int height)
{
    struct frame_shape shape = {.format = attempt->what->from, .width = width, .height = height};
    struct frame *input = pool_acquire(&attempt->processor.results, shape, &attempt->error);
    if (!input)
        return false;
    uint64_t random = (uint64_t)width;
    for (size_t i = 0; i < input->bytes; i++)
        input->data[i] = (uint8_t)random_below(&random, 256);
    struct processor_job job = {
        .chain = attempt->built, .shapes = {{.format = attempt->what->to}}, .count = 1};
    bool right = processor_run(&attempt->processor, input, &job, 1, &attempt->error) &&
                 compare(attempt, input, job.results[0]);
    processor_job_release(&job);
    frame_release(&input);
    return right;
}

static void *run_attempt(void *argument)
{
    struct attempt *attempt = argument;
    struct chain chain;
    bool right = chain_parse(&chain, attempt->what->chain, &attempt->error) &&
                 (attempt->built = built_chain_create(&chain, &attempt->error)) &&
                 (chain.count == 0 || step_open(attempt->built->steps, chain.specs, false,
                                                attempt->compute, &attempt->error)) &&
                 processor_open(&attempt->processor, attempt->compute, &attempt->error);
    for (int i = 0; right && i < COUNT_OF(sizes); i++)
        right = try_frame(attempt, sizes[i][0], sizes[i][1]);
    if (right)
        attempt->result = SELF_TEST_PASSED;
    built_chain_free(&attempt->built);
    processor_close(&attempt->processor);
    chain_free(&chain);
    return NULL;
}

enum self_test_result self_test_run(struct compute *compute, struct error *error)
{
    struct attempt *attempts = error_allocate(SELF_TEST_CASES * sizeof *attempts, error);
    if (!attempts)
        return SELF_TEST_FAILED;
    for (int i = 0; i < SELF_TEST_CASES; i++) {
        struct attempt *attempt = &attempts[i];
        attempt->what = &self_test_cases[i];
        attempt->compute = compute;
        attempt->result = SELF_TEST_FAILED;
        thread_start(&attempt->thread, "self-test", run_attempt, attempt, &attempt->error);
    }
    enum self_test_result result = SELF_TEST_PASSED;
    for (struct attempt *attempt = attempts; attempt < attempts + SELF_TEST_CASES; attempt++) {
        thread_join(&attempt->thread, INFINITY);
        if (result != SELF_TEST_PASSED || attempt->result == SELF_TEST_PASSED)
            continue;
        result = attempt->result;
        error_set(error, EXIT_FAILED, "in %s, %.*s", attempt->what->title,
                  (int)strcspn(attempt->error.text, ";"), attempt->error.text);
    }
    free(attempts);
    return result;
}

#include "filter/self_test.h"

#include "base/numbers.h"
#include "base/random.h"
#include "filter/builder.h"
#include "filter/self_test_cases.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The first size spans several work-groups of every kernel, and the second ends inside a run of
 * pixels. It reuses the first one's memory, which shows a driver that serves stale bytes. */
static const int sizes[][2] = {{544, 36}, {70, 22}};

/* Each case has a thread, since nearly all of the time goes into compiling. */
struct trial {
    const struct self_test_case *what;
    struct compute *compute;
    struct thread thread;
    struct builder builder;
    struct built_chain *built;
    struct processor processor;
    enum self_test_result result;
    struct error error;
};

static void on_ready(void *trial)
{
    (void)trial;
}

static void on_failure(void *trial, const struct build_failure *failure)
{
    ((struct trial *)trial)->error = failure->error;
}

static bool compare(struct trial *trial, const struct frame *input, const struct frame *output)
{
    int width = input->shape.width, channels = trial->what->to == PIXEL_BGRA ? 4 : 3;
    for (int i = 0; i < width * input->shape.height * channels; i++) {
        int x = i / channels % width, y = i / channels / width, channel = i % channels;
        double right = trial->what->expected(input, x, y, channel);
        int got = self_test_sample(output, x, y, channel);
        if (fabs(got - right) > trial->what->tolerance) {
            trial->result = SELF_TEST_WRONG;
            return error_fail(&trial->error, "it gave %d where %.0f is right", got, right);
        }
    }
    return true;
}

static bool try_frame(struct trial *trial, int width, int height)
{
    struct frame_shape shape = {.format = trial->what->from, .width = width, .height = height};
    struct frame *input = pool_acquire(&trial->processor.results, shape, &trial->error);
    if (!input)
        return false;
    uint64_t random = (uint64_t)width;
    for (size_t i = 0; i < input->bytes; i++)
        input->data[i] = (uint8_t)random_below(&random, 256);
    struct frame *output;
    struct stage_times times;
    bool right = processor_run_for(&trial->processor, trial->built, input,
                                   &(struct frame_shape){.format = trial->what->to}, 1, &output,
                                   &times, &trial->error) &&
                 compare(trial, input, output);
    frame_release(&output);
    frame_release(&input);
    return right;
}

static void *run_trial(void *argument)
{
    struct trial *trial = argument;
    struct builder_params params = {.compute = trial->compute,
                                    .on_ready = on_ready,
                                    .on_failure = on_failure,
                                    .context = trial};
    struct chain chain = {0};
    bool right = builder_start(&trial->builder, &params, &trial->error) &&
                 chain_parse(&chain, trial->what->chain, &trial->error) &&
                 processor_open(&trial->processor, trial->compute, &trial->error);
    if (right) {
        builder_request(&trial->builder, SIDE_MAIN, &chain);
        right = builder_take(&trial->builder, SIDE_MAIN, &trial->built, true);
    }
    for (int i = 0; right && i < COUNT_OF(sizes); i++)
        right = try_frame(trial, sizes[i][0], sizes[i][1]);
    if (right)
        trial->result = SELF_TEST_PASSED;
    builder_stop(&trial->builder, INFINITY);
    built_chain_free(&trial->built);
    processor_close(&trial->processor);
    builder_destroy(&trial->builder);
    chain_free(&chain);
    return NULL;
}

enum self_test_result self_test_run(struct compute *compute, struct error *error)
{
    struct trial *trials = error_allocate(SELF_TEST_CASES * sizeof *trials, error);
    if (!trials)
        return SELF_TEST_FAILED;
    for (int i = 0; i < SELF_TEST_CASES; i++) {
        struct trial *trial = &trials[i];
        trial->what = &self_test_cases[i];
        trial->compute = compute;
        trial->result = SELF_TEST_FAILED;
        thread_start(&trial->thread, "self-test", run_trial, trial, &trial->error);
    }
    enum self_test_result result = SELF_TEST_PASSED;
    for (struct trial *trial = trials; trial < trials + SELF_TEST_CASES; trial++) {
        thread_join(&trial->thread, INFINITY);
        if (result != SELF_TEST_PASSED || trial->result == SELF_TEST_PASSED)
            continue;
        result = trial->result;
        error_set(error, EXIT_FAILED, "in %s, %.*s", trial->what->title,
                  (int)strcspn(trial->error.text, ";"), trial->error.text);
    }
    free(trials);
    return result;
}

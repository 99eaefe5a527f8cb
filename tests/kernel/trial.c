#include "trial.h"

#include "base/numbers.h"
#include "base/random.h"
#include "contents.h"
#include "rig.h"

#include <stdlib.h>

/* cmocka passes over the entries that stay empty. */
static struct CMUnitTest tests[128];
static int test_count;

void trial_add_test(const char *name, CMUnitTestFunction test)
{
    if (test_count == COUNT_OF(tests))
        abort();
    tests[test_count++] = (struct CMUnitTest){.name = name, .test_func = test};
}

int trial_run_tests(struct trial *trial, const char *pattern)
{
    for (int i = 0; i < test_count; i++)
        tests[i].initial_state = trial;
    cmocka_set_test_filter(pattern);
    return cmocka_run_group_tests(tests, NULL, NULL);
}

static void check_against_opencv(struct trial *trial, const struct job *job, struct picture ours,
                                 uint8_t *theirs)
{
    struct error error;
    enum readiness readiness = trial->opencv->prepare(trial->opencv, job, theirs, &error);
    assert_works(readiness != BROKEN);
    int tolerance = reference_opencv_tolerance(&job->spec);
    for (size_t i = 0; readiness == READY && i < picture_bytes(ours); i++)
        if (abs(ours.pixels[i] - theirs[i]) > tolerance)
            fail_msg("%s on %dx%d gives %d where OpenCV has %d, at byte %zu",
                     chain_format(&(struct chain){{job->spec}, 1}).text, job->picture.width,
                     job->picture.height, ours.pixels[i], theirs[i], i);
}

void trial_check_frame(struct trial *trial, struct step *step, int width, int height, int contents)
{
    struct error error;
    struct job job = {step->parts[STEP_FILTER].spec, {NULL, width, height}};
    if (!filter_reshape(&job.spec, &(struct frame_shape){.width = width, .height = height}, &error))
        return; /* too small to crop */
    struct picture ours = reference_result(&job.spec, job.picture, NULL);
    job.picture.pixels =
        error_allocate(picture_bytes(job.picture) + 2 * picture_bytes(ours), &error);
    ours.pixels = job.picture.pixels + picture_bytes(job.picture);
    contents_fill(job.picture, contents, &trial->random);

    rig_filter(&trial->queue, step, job.picture, ours.pixels);
    assert_works(reference_check(&job.spec, job.picture, ours.pixels, 4e6, &error));
    check_against_opencv(trial, &job, ours, ours.pixels + picture_bytes(ours));
    free(job.picture.pixels);
}

static void check_frames(struct trial *trial, struct step *step)
{
    /* The wide ones span several blocks of every kernel, on and off the grid of chunks. */
    static const int shapes[][2] = {{1, 1},   {2, 2},     {1, 37},    {41, 1},  {3, 5},
                                    {16, 16}, {2200, 19}, {2071, 11}, {9, 300}, {384, 70}};
    for (int i = 0; i < COUNT_OF(shapes); i++)
        trial_check_frame(trial, step, shapes[i][0], shapes[i][1], i % 3);
    for (int contents = 0; contents < CONTENT_KINDS; contents++) {
        int width = 1 + random_below(&trial->random, 330);
        trial_check_frame(trial, step, width, 1 + random_below(&trial->random, 80), contents);
    }
}

struct step trial_open_step(const struct trial *trial, const char *text)
{
    struct chain chain;
    struct step step;
    struct error error;
    assert_works(chain_parse(&chain, text, &error));
    assert_works(step_open(&step, chain.specs, trial->general, &trial->compute, &error));
    return step;
}

void trial_check_text(struct trial *trial, const char *text)
{
    struct step step = trial_open_step(trial, text);
    if (trial->scope == TINY) {
        trial_check_frame(trial, &step, 1, 1, 0);
        trial_check_frame(trial, &step, 21, 10, 0);
        trial_check_frame(trial, &step,
                          step.parts[STEP_FILTER].tiling.method == METHOD_MEDIAN_SLIDING ? 12 : 132,
                          3, 0);
    } else {
        check_frames(trial, &step);
    }
    step_close(&step);
}

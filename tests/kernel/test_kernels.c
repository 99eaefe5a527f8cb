/* Each kernel against the plain C reference and against OpenCV, on seeded random frames.
 *
 *     test_kernels SCOPE LAYOUT LANES PYTHON
 *
 * SCOPE   tiny (for a simulator), few, usual, or all (every size)
 * LAYOUT  buffer or image
 * LANES   native or standard; or those of other hardware: older (SSE, Ampere), wider (AVX-512)
 *
 * CAMFILTER_ONLY, a pattern such as 'gauss*', picks some of the tests.
 */
#include "base/numbers.h"
#include "base/random.h"
#include "bench/contender.h"
#include "check.h"
#include "contents.h"
#include "denoising.h"
#include "filter/chain.h"
#include "rig.h"

#include <math.h>
#include <stdlib.h>

enum scope { TINY, FEW, USUAL, ALL };

struct trial {
    enum scope scope;
    struct compute compute;
    struct queue queue;
    struct contender *opencv;
    uint64_t random;
    bool general; /* filters are opened with their general programs */
};

static void check_against_opencv(struct trial *trial, const struct job *job, struct picture ours,
                                 uint8_t *theirs)
{
    struct error error;
    assert_works(trial->opencv->prepare(trial->opencv, job, theirs, &error) == READY);
    int tolerance = reference_opencv_tolerance(&job->spec);
    for (size_t i = 0; i < picture_bytes(ours); i++)
        if (abs(ours.pixels[i] - theirs[i]) > tolerance)
            fail_msg("%s on %dx%d gives %d where OpenCV has %d, at byte %zu",
                     chain_format(&(struct chain){{job->spec}, 1}).text, job->picture.width,
                     job->picture.height, ours.pixels[i], theirs[i], i);
}

static void check_frame(struct trial *trial, struct step *step, int width, int height, int contents)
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
        check_frame(trial, step, shapes[i][0], shapes[i][1], i % 3);
    for (int contents = 0; contents < CONTENT_KINDS; contents++) {
        int width = 1 + random_below(&trial->random, 330);
        check_frame(trial, step, width, 1 + random_below(&trial->random, 80), contents);
    }
}

static struct step opened(const struct trial *trial, const char *text)
{
    struct chain chain;
    struct step step;
    struct error error;
    assert_works(chain_parse(&chain, text, &error));
    assert_works(step_open(&step, chain.specs, trial->general, &trial->compute, &error));
    return step;
}

static void check_text(struct trial *trial, const char *text)
{
    struct step step = opened(trial, text);
    if (trial->scope == TINY) {
        check_frame(trial, &step, 1, 1, 0);
        check_frame(trial, &step, 21, 10, 0);
        check_frame(trial, &step,
                    step.parts[STEP_FILTER].tiling.method == METHOD_MEDIAN_SLIDING ? 12 : 132, 3,
                    0);
    } else {
        check_frames(trial, &step);
    }
    step_close(&step);
}

static void check_filter(struct trial *trial, const char *name, int size, double sigma)
{
    char text[FILTER_TEXT];
    snprintf(text, sizeof text, sigma > 0 ? "%s=%d:sigma=%.17g" : "%s=%d", name, size, sigma);
    check_text(trial, text);
}

static bool in_scope(enum scope scope, int size)
{
    switch (scope) {
    case ALL:
        return true;
    case USUAL:
        return size <= 33 || size == 51 || size == 63 || size == 127 || size == 255;
    default:
        return size <= 7 || size == 17 || size == 35;
    }
}

static void check_sizes(struct trial *trial, const char *name)
{
    for (int size = 3; size <= FILTER_MAX_SIZE; size += 2)
        if (in_scope(trial->scope, size))
            check_filter(trial, name, size, 0);
}

static void medians(void **state)
{
    check_sizes(*state, "median");
}

static void gaussians(void **state)
{
    check_sizes(*state, "gaussian");
}

static void gaussians_with_a_sigma(void **state)
{
    struct trial *trial = *state;
    check_filter(trial, "gaussian", 5, 0.1);  /* all weight on the centre */
    check_filter(trial, "gaussian", 3, 0.29); /* nearly all */
    check_filter(trial, "gaussian", 13, 1e6); /* a box */
    int random_ones = trial->scope == ALL ? 100 : trial->scope == USUAL ? 3 : 0;
    for (int i = 0; i < random_ones; i++) {
        int size = 3 + 2 * (int)(127 * pow(random_unit(&trial->random), 3));
        check_filter(trial, "gaussian", size, size * random_unit(&trial->random) / 3);
    }
}

static void other_filters(void **state)
{
    /* Each line has a program of its own; its first entry is for the short runs. */
    static const char *const texts[][4] = {
        {"gray"},
        {"gamma", "gamma=0.1", "gamma=10"},
        {"normalize"},
        {"sharpen", "sharpen=7.3"},
        {"sharpen=0.5:0.3"},
        {"bilateral=3", "bilateral=3:1000:1000"},
        {"bilateral", "bilateral=9:0.1:0.1", "bilateral=9:400:1000"},
        {"bilateral=13:60:4"},
        {"flip=h"},
        {"flip=v"},
        {"flip=both"},
        {"crop=1x1", "crop=9x5", "crop=40x2:3:1", "crop=2048x8:16:3"},
        {"resize=33x17:nearest", "resize=1100x38:nearest", "resize=1x1:nearest"},
        {"resize=33x17:linear", "resize=1100x38:linear", "resize=1x1:linear"},
        {"resize=33x17", "resize=2500x9", "resize=1x1", "resize=16x16"},
        {"resize=8x4:area", "resize=1100x38:area", "resize=1x1:area", "resize=2x3:area"},
    };
    struct trial *trial = *state;
    for (int i = 0; i < COUNT_OF(texts); i++)
        for (int k = 0; k < (trial->scope >= USUAL ? 4 : 1) && texts[i][k]; k++)
            check_text(trial, texts[i][k]);
}

static void check_same_bytes(struct trial *trial, const char *text)
{
    struct error error;
    struct picture picture = {NULL, trial->scope == TINY ? 21 : 301, trial->scope == TINY ? 5 : 43};
    size_t bytes = picture_bytes(picture);
    picture.pixels = error_allocate(3 * bytes, &error);
    contents_fill(picture, 0, &trial->random);
    for (size_t general = 0; general < 2; general++) {
        trial->general = general;
        struct step step = opened(trial, text);
        rig_filter(&trial->queue, &step, picture, picture.pixels + (1 + general) * bytes);
        step_close(&step);
    }
    trial->general = false;
    if (memcmp(picture.pixels + bytes, picture.pixels + 2 * bytes, bytes) != 0)
        fail_msg("the general program of %s gives other bytes than the special one", text);
    free(picture.pixels);
}

/* A live run swaps the two programs unseen. The special ones here are built for other tests too. */
static void general_programs(void **state)
{
    static const char *const texts[] = {"gaussian=3",       "gaussian=5:0.1", "sharpen",
                                        "bilateral",        "gaussian=35",    "bilateral=3",
                                        "bilateral=13:60:4"};
    struct trial *trial = *state;
    for (int i = 0; i < (trial->scope == TINY ? 4 : COUNT_OF(texts)); i++)
        check_same_bytes(trial, texts[i]);
    trial->general = true;
    for (int size = 3; trial->scope >= USUAL && size <= FILTER_MAX_SIZE; size += 2)
        if (trial->scope == ALL || size == 5 || size == 51 || size == FILTER_MAX_SIZE)
            check_filter(trial, "gaussian", size, 0);
    trial->general = false;
}

static void whole_factors(void **state)
{
    static const char *const texts[] = {"resize=70x9:area", "resize=70x9:linear",
                                        "resize=672x3:area"};
    struct trial *trial = *state;
    for (int i = 0; i < COUNT_OF(texts) - (trial->scope == TINY); i++) {
        struct step step = opened(trial, texts[i]);
        struct dimensions size = step.parts[STEP_FILTER].spec.values[0].size;
        for (int across = 1; across <= 5; across++)
            for (int down = 1; down <= 4; down++)
                check_frame(trial, &step, size.width * across, size.height * down, 0);
        step_close(&step);
    }
}

static void gray_of_every_colour(void **state)
{
    struct trial *trial = *state;
    if (trial->scope < USUAL)
        skip();
    struct error error;
    struct step step = opened(trial, "gray");
    struct picture colours = {NULL, 4096, 4096};
    uint32_t *pixels = error_allocate(2 * picture_bytes(colours), &error);
    for (uint32_t i = 0; i < 1 << 24; i++)
        pixels[i] = i;
    colours.pixels = (uint8_t *)pixels;
    uint8_t *result = colours.pixels + picture_bytes(colours);
    rig_filter(&trial->queue, &step, colours, result);
    assert_works(reference_check(&step.parts[STEP_FILTER].spec, colours, result, INFINITY, &error));
    step_close(&step);
    free(pixels);
}

static void denoise_over_frames(void **state)
{
    /* At the last size, only some patches report their noise. */
    static const int shapes[][2] = {{1, 1}, {37, 9}, {128, 64}, {3, 70}, {203, 117}, {330, 131}};
    struct trial *trial = *state;
    bool tiny = trial->scope == TINY;
    for (int given = 0; given < (tiny ? 1 : 2); given++) {
        struct step step = opened(trial, given ? "denoise=6" : "denoise");
        for (int i = 0; i < (tiny ? 2 : COUNT_OF(shapes)); i++)
            denoising_check(&trial->queue, &step, given ? 6 : -1, shapes[i][0], shapes[i][1],
                            tiny ? 2 : 8);
        step_close(&step);
    }
}

static int word_index(const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    fprintf(stderr, "test_kernels: unknown word '%s'\n", word);
    exit(EXIT_USAGE);
}

static bool open_trial(struct trial *trial, char **words, struct error *error)
{
    enum { NATIVE, STANDARD, OLDER, WIDER };
    int lanes =
        word_index(words[2], (const char *[]){"native", "standard", "older", "wider", NULL});
    trial->scope =
        (enum scope)word_index(words[0], (const char *[]){"tiny", "few", "usual", "all", NULL});
    struct compute_params params = {
        .device = "auto",
        .memory = (enum memory_layout)word_index(words[1],
                                                 (const char *[]){"auto", "image", "buffer", NULL}),
        .standard_lanes = lanes == STANDARD,
    };
    struct compute *compute = &trial->compute;
    if (!compute_open(compute, &params, error) || !queue_open(&trial->queue, compute, error))
        return false;
    if (lanes >= OLDER && compute->lanes == LANES_VECTOR)
        compute->lane_pixels = lanes == OLDER ? 4 : 16;
    if (lanes == OLDER && compute->lanes == LANES_PACKED)
        compute->device.nvidia_generation = 8;
    printf("%s, %s frames, %d %s lanes\n", compute->device.name,
           memory_layout_name(compute->memory), compute->lane_pixels,
           lane_kind_name(compute->lanes));
    trial->opencv = opencv_open(words[3], OPENCV_CPU, "", error);
    return trial->opencv != NULL;
}

int main(int count, char **arguments)
{
    device_configure_drivers();
    struct trial trial = {.random = 1};
    struct error error = {EXIT_USAGE, "give SCOPE LAYOUT LANES PYTHON"};
    if (count != 5 || !open_trial(&trial, arguments + 1, &error)) {
        fprintf(stderr, "test_kernels: %s\n", error.text);
        return (int)error.status;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(other_filters, &trial),
        cmocka_unit_test_prestate(general_programs, &trial),
        cmocka_unit_test_prestate(whole_factors, &trial),
        cmocka_unit_test_prestate(gray_of_every_colour, &trial),
        cmocka_unit_test_prestate(denoise_over_frames, &trial),
        cmocka_unit_test_prestate(medians, &trial),
        cmocka_unit_test_prestate(gaussians, &trial),
        cmocka_unit_test_prestate(gaussians_with_a_sigma, &trial),
    };
    cmocka_set_test_filter(getenv("CAMFILTER_ONLY"));
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    trial.opencv->close(trial.opencv);
    queue_close(&trial.queue);
    compute_close(&trial.compute);
    return failures;
}

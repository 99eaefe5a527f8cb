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
#include "contents.h"
#include "filter/chain.h"
#include "rig.h"
#include "trial.h"

#include <math.h>
#include <stdlib.h>

static void check_filter(struct trial *trial, const char *name, int size, double sigma)
{
    char text[FILTER_TEXT];
    snprintf(text, sizeof text, sigma > 0 ? "%s=%d:sigma=%.17g" : "%s=%d", name, size, sigma);
    trial_check_text(trial, text);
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

KERNEL_TEST(medians)
{
    check_sizes(*state, "median");
}

KERNEL_TEST(gaussians)
{
    check_sizes(*state, "gaussian");
}

KERNEL_TEST(gaussians_with_a_sigma)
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

KERNEL_TEST(other_filters)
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
            trial_check_text(trial, texts[i][k]);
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
        struct step step = trial_open_step(trial, text);
        rig_filter(&trial->queue, &step, picture, picture.pixels + (1 + general) * bytes);
        step_close(&step);
    }
    trial->general = false;
    if (memcmp(picture.pixels + bytes, picture.pixels + 2 * bytes, bytes) != 0)
        fail_msg("the general program of %s gives other bytes than the special one", text);
    free(picture.pixels);
}

/* A live run swaps the two programs unseen. The special ones here are built for other tests too. */
KERNEL_TEST(general_programs)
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

/* Pixel 220 of 1100 begins exactly where pixel 39 of 195 does. */
KERNEL_TEST(enlarging_where_edges_meet)
{
    struct trial *trial = *state;
    struct step step = trial_open_step(trial, "resize=1100x2:area");
    trial_check_frame(trial, &step, 195, 2, 0);
    step_close(&step);
}

KERNEL_TEST(whole_factors)
{
    static const char *const texts[] = {"resize=70x9:area", "resize=70x9:linear",
                                        "resize=672x3:area"};
    struct trial *trial = *state;
    for (int i = 0; i < COUNT_OF(texts) - (trial->scope == TINY); i++) {
        struct step step = trial_open_step(trial, texts[i]);
        struct dimensions size = step.parts[STEP_FILTER].spec.values[0].size;
        for (int across = 1; across <= 5; across++)
            for (int down = 1; down <= 4; down++)
                trial_check_frame(trial, &step, size.width * across, size.height * down, 0);
        step_close(&step);
    }
}

KERNEL_TEST(gray_of_every_colour)
{
    struct trial *trial = *state;
    if (trial->scope < USUAL)
        skip();
    struct error error;
    struct step step = trial_open_step(trial, "gray");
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
    device_configure_drivers(false);
    struct trial trial = {.random = 1};
    struct error error = {EXIT_USAGE, "give SCOPE LAYOUT LANES PYTHON"};
    if (count != 5 || !open_trial(&trial, arguments + 1, &error)) {
        fprintf(stderr, "test_kernels: %s\n", error.text);
        return (int)error.status;
    }
    int failures = trial_run_tests(&trial, getenv("CAMFILTER_ONLY"));
    trial.opencv->close(trial.opencv);
    queue_close(&trial.queue);
    compute_close(&trial.compute);
    return failures;
}

/* The person network against its plain twin, and the mask of a drawn person against the drawing. */
#include "analysis/analysis.h"
#include "base/numbers.h"
#include "base/random.h"
#include "reference/network_alone.h"
#include "reference/person_network.h"
#include "trial.h"

#include <math.h>
#include <stdlib.h>

#if CAMFILTER_PERSON_MODEL

/* In 240ths of the picture's height. Later ones cover earlier ones. */
static const struct oval {
    double x, y, width, height;
    uint8_t colour[3];
} figure[] = {
    {0, 145, 17, 30, {120, 150, 200}}, {0, 250, 95, 95, {110, 60, 40}},
    {0, 80, 44, 52, {25, 30, 45}},     {0, 95, 36, 46, {135, 165, 220}},
    {-15, 88, 6, 3, {30, 30, 30}},     {15, 88, 6, 3, {30, 30, 30}},
    {0, 120, 12, 4, {90, 90, 170}},
};

static const struct oval *oval_at(int width, int height, int x, int y)
{
    const struct oval *found = NULL;
    double across = (x + 0.5 - 0.45 * width) * 240 / height, down = (y + 0.5) * 240 / height;
    for (const struct oval *oval = figure; oval < figure + COUNT_OF(figure); oval++)
        if (hypot((across - oval->x) / oval->width, (down - oval->y) / oval->height) < 1)
            found = oval;
    return found;
}

/* Noise replaces so much of each level's range. */
static uint8_t *draw_figure(int width, int height, double noise, uint64_t *random)
{
    uint8_t *pixels = malloc((size_t)width * (size_t)height * 4);
    for (int i = 0; i < width * height; i++) {
        const struct oval *oval = oval_at(width, height, i % width, i / width);
        for (int c = 0; c < 4; c++)
            pixels[4 * i + c] = (uint8_t)((oval && c < 3 ? oval->colour[c] : 200) * (1 - noise) +
                                          255 * noise * random_unit(random));
    }
    return pixels;
}

KERNEL_TEST(person_network_agrees_with_its_reference)
{
    struct trial *trial = *state;
    if (trial->scope == TINY)
        skip();
    static float picture[NETWORK_MAX_HEIGHT * NETWORK_WIDTH * 3],
        expected[NETWORK_MAX_HEIGHT * NETWORK_WIDTH], found[NETWORK_MAX_HEIGHT * NETWORK_WIDTH];
    struct network_alone alone = {0};
    struct error error;
    int doubtful = 0, step = trial->scope == ALL ? 1 : 7;
    for (int height = NETWORK_HEIGHT_STEP; height <= NETWORK_MAX_HEIGHT;
         height += step * NETWORK_HEIGHT_STEP) {
        for (int noisy = 0; noisy < 2; noisy++) {
            uint8_t *pixels = draw_figure(NETWORK_WIDTH, height, 0.3 * noisy, &trial->random);
            for (int i = 0; i < height * NETWORK_WIDTH * 3; i++) {
                uint8_t level = pixels[i / 3 * 4 + 2 - i % 3];
                picture[i] = (float)level / 255;
            }
            reference_person_network(&person_model, picture, NETWORK_WIDTH, height, expected);
            assert_works(network_alone_open(&alone, &trial->queue, pixels, height, &error) &&
                         network_enqueue(&alone.network, &error) &&
                         network_alone_read(&alone, found, &error));
            for (int i = 0; i < height * NETWORK_WIDTH; i++) {
                if (!(fabsf(found[i] - expected[i]) < 0.001f))
                    fail_msg("at %d, %d of %d rows: %g, not %g", i % NETWORK_WIDTH,
                             i / NETWORK_WIDTH, height, found[i], expected[i]);
                doubtful += fabsf(expected[i] - 0.5f) < 0.4f;
            }
            free(pixels);
        }
    }
    assert_true(doubtful > 100); /* Only those would show a small mistake. */
    filter_close(&alone.filter);
}

/* Gives the share of the pixels that are on the wrong side of one half, in the second frame. */
static double wrong_share(struct trial *trial, struct filter analyses[ANALYSES], int width,
                          int height)
{
    struct surface surface = {0};
    struct frame_context frame = {.queue = &trial->queue, .from = &surface};
    struct error error;
    size_t bytes = (size_t)mask_pitch(width) * (size_t)height;
    uint8_t *pixels = draw_figure(width, height, 0.02, &trial->random), *mask = malloc(bytes);
    assert_works(surface_reserve(&surface, &trial->compute, width, height, &error) &&
                 surface_upload(&surface, &trial->queue, pixels, &error));
    for (int age = 0; age < 2; age++) {
        for (int kind = ANALYSIS_PEOPLE; kind <= ANALYSIS_MASK; kind++) {
            assert_works(filter_enqueue(&analyses[kind], &frame, &error));
            frame.analyses[kind] = analyses[kind].buffers[0];
        }
    }
    assert_int_equal(CL_SUCCESS,
                     clEnqueueReadBuffer(trial->queue.handle, frame.analyses[ANALYSIS_MASK],
                                         CL_TRUE, 0, bytes, mask, 0, NULL, NULL));
    int wrong = 0;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            wrong +=
                (mask[y * mask_pitch(width) + x] > 127) != (oval_at(width, height, x, y) != NULL);
    surface_release(&surface);
    free(pixels);
    free(mask);
    return (double)wrong / (width * height);
}

KERNEL_TEST(person_mask_follows_a_drawn_outline)
{
    struct trial *trial = *state;
    if (trial->scope == TINY)
        skip();
    /* Between them, these have cells of every size. */
    static const struct dimensions sizes[] = {
        {322, 181}, {541, 643}, {1283, 721}, {2560, 1440}, {5120, 2880}};
    struct filter analyses[ANALYSES] = {0};
    struct error error;
    for (int kind = ANALYSIS_PEOPLE; kind <= ANALYSIS_MASK; kind++)
        assert_works(filter_open(&analyses[kind],
                                 &(struct filter_spec){.type = analysis_types[kind]}, false,
                                 &trial->compute, &error));
    for (int i = 0; i < (trial->scope == ALL ? 5 : trial->scope == USUAL ? 3 : 2); i++) {
        double wrong = wrong_share(trial, analyses, sizes[i].width, sizes[i].height);
        if (wrong > 0.005)
            fail_msg("%.2f%% of %dx%d is wrong", 100 * wrong, sizes[i].width, sizes[i].height);
    }
    for (int kind = ANALYSIS_PEOPLE; kind <= ANALYSIS_MASK; kind++)
        filter_close(&analyses[kind]);
}

#endif

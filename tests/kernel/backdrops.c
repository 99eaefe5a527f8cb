/* `background` and `chromakey` on made-up scenes, against their plain twins and against the truth.
 */
#include "base/numbers.h"
#include "base/random.h"
#include "reference/backdrop.h"
#include "rig.h"
#include "trial.h"

#include <math.h>
#include <stdlib.h>

/* An oval person with a soft edge, in front of a room. */
struct stage {
    struct picture picture, result, expected;
    uint8_t *mask;
};

static double cover_at(struct picture picture, int x, int y)
{
    double radius = min_int(picture.width, 2 * picture.height) / 4.0;
    double distance = hypot(x - 0.45 * picture.width, (y - 0.8 * picture.height) * 0.8);
    return scene_limited((radius - distance) / 3 + 0.5);
}

/* `texture` is the range of the noise, and of the change of light across the room. */
static struct stage stage_make(int width, int height, int person, int room, int texture,
                               uint64_t *random)
{
    struct stage stage = {.picture = {NULL, width, height}};
    size_t bytes = picture_bytes(stage.picture);
    int pitch = mask_pitch(width);
    stage.picture.pixels = calloc(3 * bytes + (size_t)pitch * (size_t)height, 1);
    stage.result = (struct picture){stage.picture.pixels + bytes, width, height};
    stage.expected = (struct picture){stage.picture.pixels + 2 * bytes, width, height};
    stage.mask = stage.picture.pixels + 3 * bytes;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            double cover = cover_at(stage.picture, x, y);
            double light = 1 + texture * 0.01 * sin(x * 0.05 + y * 0.11);
            uint8_t *pixel = picture_pixel(stage.picture, x, y);
            for (int i = 0; i < 3; i++) {
                double level = cover * colour_of_number(person).of[i] +
                               (1 - cover) * light * colour_of_number(room).of[i] +
                               texture * (random_unit(random) - 0.5);
                pixel[i] = (uint8_t)clamp_int((int)lround(level), 0, 255);
            }
            pixel[3] = (uint8_t)(x / 5 % 3 ? 255 : random_below(random, 256));
            stage.mask[y * pitch + x] = (uint8_t)lround(255 * cover);
        }
        for (int x = width; x < pitch; x++) /* The padding must not matter. */
            stage.mask[y * pitch + x] = (uint8_t)random_below(random, 256);
    }
    return stage;
}

/* The step has no analyses of its own, so that no network is built. */
static struct step open_alone(const struct trial *trial, const char *text)
{
    struct chain chain;
    struct step step = {0};
    struct error error;
    assert_works(
        chain_parse(&chain, text, &error) &&
        filter_open(&step.parts[STEP_FILTER], chain.specs, false, &trial->compute, &error));
    return step;
}

static void stage_filter(struct trial *trial, struct step *step, const struct stage *stage,
                         bool transparent)
{
    struct frame_context frame = {.queue = &trial->queue, .transparent = transparent};
    size_t bytes = (size_t)mask_pitch(stage->picture.width) * (size_t)stage->picture.height;
    frame.analyses[ANALYSIS_MASK] = rig_buffer(&trial->queue, stage->mask, bytes);
    rig_filter_in(frame, step, stage->picture, stage->result.pixels);
    opencl_release_memory(&frame.analyses[ANALYSIS_MASK]);
}

/* Colours count as far as they show. Differences over a level must be rare. */
static void compare(const char *text, const struct stage *stage, double slack)
{
    int count = (int)picture_bytes(stage->picture), width = stage->picture.width, off = 0;
    for (int i = 0; i < count; i++) {
        const uint8_t *ours = stage->result.pixels, *right = stage->expected.pixels;
        double shown = i % 4 == 3 ? 1 : min_int(ours[i | 3], right[i | 3]) / 255.0;
        double difference = abs(ours[i] - right[i]) * shown;
        off += difference > 1;
        if (difference > slack || (ours[i | 3] == 0 && ours[i] != 0))
            fail_msg("%s on %dx%d gives %d for %d at x %d, y %d, channel %d", text, width,
                     stage->picture.height, ours[i], right[i], i / 4 % width, i / 4 / width, i % 4);
    }
    assert_in_range(off, 0, 4 + count / 500);
}

static void check_twin(struct trial *trial, const char *text, int room)
{
    /* The widest spans two blocks of every kernel, and the last has larger cells. */
    static const int shapes[][2] = {{1, 1}, {37, 22}, {3, 41}, {128, 64}, {2071, 21}, {330, 187}};
    struct step step = open_alone(trial, text);
    const struct filter_spec *spec = &step.parts[STEP_FILTER].spec;
    for (int i = 0; i < (trial->scope == TINY ? 2 : COUNT_OF(shapes)); i++) {
        struct stage stage =
            stage_make(shapes[i][0], shapes[i][1], 0xc08870, room, 24, &trial->random);
        bool transparent = i == 3, keys = spec->type == &filter_chromakey;
        stage_filter(trial, &step, &stage, transparent);
        if (keys)
            reference_chromakey(spec->values, stage.picture, transparent, stage.expected.pixels);
        else
            reference_background(spec->values, stage.picture, stage.mask, transparent,
                                 stage.expected.pixels);
        /* A key magnifies a plate's level that has been rounded the other way. */
        compare(text, &stage, keys ? 12 : 1);
        free(stage.picture.pixels);
    }
    step_close(&step);
}

KERNEL_TEST(background_agrees_with_its_twin)
{
    static const char *const texts[] = {
        "background=blur:10:4", "background=transparent",           "background",
        "background=blur:1",    "background=transparent:margin=-7", "background=#3060f0:margin=1"};
    struct trial *trial = *state;
    for (int i = 0; i < (trial->scope == TINY ? 2 : COUNT_OF(texts)); i++)
        check_twin(trial, texts[i], 0x506878);
}

KERNEL_TEST(chromakey_agrees_with_its_twin)
{
    struct trial *trial = *state;
    check_twin(trial, "chromakey", 0x30b048);
    if (trial->scope == TINY)
        return;
    check_twin(trial, "chromakey=behind=transparent", 0x2050c0);
    check_twin(trial, "chromakey=#ff00ff:0.6:0.5:#102030", 0xb030a0);
    check_twin(trial, "chromakey=green:behind=white", 0x808080);
    check_twin(trial, "chromakey", 0x808080);
}

/* Checks that a flat person before a flat room comes out as that person before `behind`. */
static void check_clean(struct trial *trial, const char *text, int room, int behind, int slack)
{
    enum { PERSON = 0xa0a0b0 };
    struct step step = open_alone(trial, text);
    struct stage stage = stage_make(320, 180, PERSON, room, 0, &trial->random);
    struct stage truth = stage_make(320, 180, PERSON, behind, 0, &trial->random);
    stage_filter(trial, &step, &stage, false);
    for (int i = 0; i < (int)picture_bytes(stage.picture); i++)
        if (i % 4 < 3 && abs(stage.result.pixels[i] - truth.picture.pixels[i]) > slack)
            fail_msg("%s gives %d for %d at x %d, y %d", text, stage.result.pixels[i],
                     truth.picture.pixels[i], i / 4 % 320, i / 4 / 320);
    free(stage.picture.pixels);
    free(truth.picture.pixels);
    step_close(&step);
}

KERNEL_TEST(backdrops_have_no_halo_and_no_fringe)
{
    struct trial *trial = *state;
    if (trial->scope == TINY)
        skip();
    check_clean(trial, "background", 0x20c0f0, 0x20c0f0, 12);
    check_clean(trial, "background=blur:10", 0x20c0f0, 0x20c0f0, 12);
    /* Blending alone would be off by 50 levels. */
    check_clean(trial, "background=black", 0xffffff, 0x000000, 12);
    check_clean(trial, "chromakey=behind=black", 0x20c040, 0x000000, 24);
}

KERNEL_TEST(background_gives_the_mask_as_alpha)
{
    struct trial *trial = *state;
    struct step step = open_alone(trial, "background=transparent");
    struct stage stage = stage_make(61, 9, 0xc08870, 0x506878, 24, &trial->random);
    for (int i = 0; i < 9 * mask_pitch(61); i++)
        stage.mask[i] = (uint8_t)i;
    stage_filter(trial, &step, &stage, false);
    for (int i = 0; i < 61 * 9; i++)
        assert_int_equal(stage.result.pixels[4 * i + 3],
                         stage.mask[i / 61 * mask_pitch(61) + i % 61]);
    free(stage.picture.pixels);
    step_close(&step);
}

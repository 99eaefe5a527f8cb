/* `enhance` on drawn scenes, whose look in good light is known. */
#include "base/numbers.h"
#include "lit_scene.h"
#include "rig.h"
#include "trial.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 256, HEIGHT = 144 };

struct place {
    double x, y;
};

static const struct place cheek = {0.5, 0.48}, wall = {0.87, 0.7}, paper = {0.87, 0.35};
static const uint32_t skins[] = {0xeac8b0, 0xd8a888, 0xa87858, 0x785038, 0x503424, 0x38281f};
static const struct lit_scene usual = {
    .skin = 0xc89878, .shirt = 0x485060, .wall = 0xb8b8b4, .light = {1, 1, 1}, .noise = 2};

struct take {
    struct trial *trial;
    struct step step;
    bool blind; /* the map is empty, as without the model */
    double time, rate;
    struct picture ideal, seen, made;
};

static struct take start(struct trial *trial, const char *text, int width, int height)
{
    struct take take = {trial, .rate = 30, .ideal = {NULL, width, height}};
    struct chain chain;
    struct error error;
    assert_works(
        chain_parse(&chain, text, &error) &&
        filter_open(&take.step.parts[STEP_FILTER], chain.specs, false, &trial->compute, &error));
    size_t bytes = picture_bytes(take.ideal);
    take.ideal.pixels = error_allocate(3 * bytes, &error);
    take.seen = (struct picture){take.ideal.pixels + bytes, width, height};
    take.made = (struct picture){take.seen.pixels + bytes, width, height};
    return take;
}

/* For a longer test, which is skipped on slow paths unless the scope is all. */
static struct take start_once(void **state, const char *text)
{
    struct trial *trial = *state;
    bool is_default = trial->compute.lanes == LANES_VECTOR ? trial->compute.memory == MEMORY_BUFFER
                                                           : trial->compute.lanes == LANES_PACKED;
    if (trial->scope < (is_default ? USUAL : ALL))
        skip();
    return start(trial, text, WIDTH, HEIGHT);
}

static void finish(struct take *take)
{
    step_close(&take->step);
    free(take->ideal.pixels);
}

static void film(struct take *take, struct lit_scene scene)
{
    float people[PEOPLE_ROWS][PEOPLE_COLUMNS];
    lit_scene_draw(&scene, take->time, take->seen, people);
    scene.light[0] = scene.light[1] = scene.light[2] = 1;
    scene.shade = scene.flicker = scene.noise = 0;
    lit_scene_draw(&scene, 0, take->ideal, people);
    if (take->blind)
        memset(people, 0, sizeof people);
    struct frame_context frame = {.queue = &take->trial->queue, .time = take->time};
    cl_mem map = frame.analyses[ANALYSIS_PEOPLE] = rig_buffer(frame.queue, people, sizeof people);
    rig_filter_in(frame, &take->step, take->seen, take->made.pixels);
    opencl_release_memory(&map);
    take->time += 1 / take->rate;
}

static void photograph(struct take *take, struct lit_scene scene)
{
    take->step.parts[STEP_FILTER].age = 0;
    film(take, scene);
}

static struct lit_scene lit(struct lit_scene scene, double blue, double green, double red)
{
    memcpy(scene.light, (double[]){blue, green, red}, sizeof scene.light);
    return scene;
}

static double level_at(struct picture picture, struct place at, int channel)
{
    double sum = 0;
    int x = (int)(at.x * picture.width), y = (int)(at.y * picture.height);
    for (int down = -2; down <= 2; down++)
        for (int across = -7; across <= 7; across++)
            sum += picture_pixel(picture, x + across, y + down)[channel];
    return sum / 75;
}

#define assert_within(a, b, slack) assert_float_equal((float)(a), (float)(b), (float)(slack))
#define assert_near(a, b, at, levels)                                                              \
    for (int channel = 0; channel < 3; channel++)                                                  \
    assert_within(level_at(a, at, channel), level_at(b, at, channel), levels)

/* How far the wall's gain strays, down the picture and over the frames that share `range`. */
static double widen_range(const struct take *take, double range[2])
{
    for (int i = 1; i < 30; i++) {
        struct place at = {0.965, i / 30.0};
        double gain = level_at(take->made, at, 1) / level_at(take->ideal, at, 1);
        range[0] = fmin(range[0], gain);
        range[1] = fmax(range[1], gain);
    }
    return range[1] / range[0] - 1;
}

KERNEL_TEST(enhance_all_parts)
{
    struct trial *trial = *state;
    struct take take = start(trial, "enhance", 203, 117);
    struct lit_scene scene = lit(usual, 0.1, 0.19, 0.3);
    scene.flicker = 0.2, scene.hertz = 100, scene.readout = 0.031;
    scene.window = true, scene.shade = 0.8;
    for (int i = 0; i < (trial->scope == TINY ? 1 : 6); i++)
        film(&take, scene);
    assert_near(take.made, take.ideal, wall, 12);
    assert_near(take.made, take.ideal, cheek, 25);
    for (size_t i = 3; i < picture_bytes(take.made); i += 4)
        assert_int_equal(take.made.pixels[i], take.seen.pixels[i]);
    finish(&take);

    static const int shapes[][2] = {{1, 1}, {3, 300}, {2071, 5}};
    for (int i = 0; trial->scope > TINY && i < COUNT_OF(shapes); i++) {
        take = start(trial, "enhance=0", shapes[i][0], shapes[i][1]);
        film(&take, scene);
        film(&take, scene);
        assert_memory_equal(take.made.pixels, take.seen.pixels, picture_bytes(take.made));
        finish(&take);
    }
}

KERNEL_TEST(enhance_leaves_good_light_alone)
{
    static const uint32_t colours[] = {0xb8b8b4, 0xe08030, 0x3060c0, 0x50a858, 0xe0c8a0, 0xc02838};
    struct take take = start_once(state, "enhance");
    for (int i = 0; i < COUNT_OF(skins) * COUNT_OF(colours) * 4; i++) {
        struct lit_scene scene = usual;
        scene.skin = skins[i / 4 % COUNT_OF(skins)];
        *(i % 2 ? &scene.shirt : &scene.wall) = colours[i / 4 / COUNT_OF(skins)];
        scene.bare = i % 4 >= 2;
        scene.window = i % 8 == 1;
        photograph(&take, scene);
        assert_near(take.made, take.seen, cheek, 3);
    }
    finish(&take);
}

KERNEL_TEST(enhance_restores_each_skin_in_a_photo)
{
    static const double lights[][3] = {
        {0.09, 0.09, 0.09}, {0.05, 0.13, 0.25}, {0.4, 0.65, 1}, {0.35, 0.25, 0.18}};
    struct take take = start_once(state, "enhance");
    for (int i = 0; i < COUNT_OF(skins) * COUNT_OF(lights) * 3; i++) {
        const double *light = lights[i / 3 % COUNT_OF(lights)];
        struct lit_scene scene = lit(usual, light[0], light[1], light[2]);
        scene.skin = skins[i / 3 / COUNT_OF(lights)];
        scene.wall = i % 3 == 1 ? 0x70a080 : scene.wall;
        scene.shirt = i % 3 == 2 ? 0xd06828 : scene.shirt;
        take.blind = i % 15 == 0;
        photograph(&take, scene);
        assert_near(take.made, take.ideal, cheek, 10);
        assert_near(take.made, take.ideal, paper, 10);
    }
    finish(&take);
}

KERNEL_TEST(enhance_lifts_only_a_backlit_person)
{
    struct take take = start_once(state, "enhance");
    struct lit_scene scene = usual;
    scene.window = true, scene.shade = 0.85;
    photograph(&take, scene);
    assert_near(take.made, take.ideal, cheek, 28);
    assert_near(take.made, take.seen, wall, 0.5);
    assert_near(take.made, take.seen, paper, 0.5);
    struct place beside_shoulder = {0.76, 0.8};
    assert_near(take.made, take.seen, beside_shoulder, 1);
    finish(&take);
}

KERNEL_TEST(enhance_removes_bands_and_flicker)
{
    /* In turn they run, stand, creep, run at other rates, and fill the whole picture. */
    static const struct {
        double rate, hertz, readout;
    } cameras[] = {{30, 100, 0.03}, {30, 120, 0.03},  {25, 100, 0.036}, {29.9, 120, 0.027},
                   {15, 100, 0.06}, {60, 100, 0.009}, {25, 120, 0}};
    struct take take = start_once(state, "enhance");
    for (int i = 0; i < COUNT_OF(cameras); i++) {
        struct lit_scene scene = i % 2 ? lit(usual, 0.2, 0.3, 0.4) : lit(usual, 0.8, 0.8, 0.8);
        scene.flicker = 0.2, scene.hertz = cameras[i].hertz, scene.readout = cameras[i].readout;
        take.rate = cameras[i].rate;
        photograph(&take, scene);
        double range[2] = {INFINITY, 0}, stray = 0;
        for (int frame = 1; frame < 1.5 * take.rate; frame++) {
            scene.shift = 0.08 * sin(3 * frame / take.rate);
            film(&take, scene);
            stray = frame > take.rate ? widen_range(&take, range) : 0;
        }
        assert_within(stray, 0, 0.04); /* It is 0.2 without the filter. */
    }
    finish(&take);
}

KERNEL_TEST(enhance_is_steady_when_things_move)
{
    struct take take = start_once(state, "enhance");
    for (int tilts = 0; tilts < 2; tilts++) {
        struct lit_scene scene = lit(usual, 0.1, 0.16, 0.24);
        scene.shirt = 0xf0f0f0, scene.wall = 0x909890, scene.bare = !tilts;
        photograph(&take, scene);
        double range[2] = {INFINITY, 0}, stray = 0;
        for (int frame = 1; frame < 100; frame++) {
            scene.shift = 0.15 * sin(frame / 6.0);
            scene.tilt = tilts * 0.1 * sin(frame / 10.0);
            scene.empty = frame >= 70 && frame < 90;
            film(&take, scene);
            stray = widen_range(&take, range);
        }
        assert_within(stray, 0, 0.06);
    }
    finish(&take);
}

KERNEL_TEST(enhance_settles_after_a_lamp_is_switched)
{
    struct lit_scene scenes[] = {lit(usual, 0.06, 0.06, 0.06),
                                 usual,
                                 lit(usual, 0.1, 0.2, 0.33),
                                 lit(usual, 0.25, 0.2, 0.15),
                                 usual,
                                 usual,
                                 usual};
    scenes[5].shade = 0.9; /* only the lamp on the person goes off */
    struct take take = start_once(state, "enhance"), fresh = start_once(state, "enhance");
    for (int i = 0; i < 2 * COUNT_OF(scenes); i++) {
        take.rate = i < COUNT_OF(scenes) ? 30 : 10;
        for (int frame = 0; frame < take.rate; frame++)
            film(&take, scenes[i % COUNT_OF(scenes)]);
        photograph(&fresh, scenes[i % COUNT_OF(scenes)]);
        assert_near(take.made, fresh.made, cheek, 4);
        assert_near(take.made, fresh.made, wall, 4);
    }
    finish(&take);
    finish(&fresh);
}

KERNEL_TEST(enhance_has_switches)
{
    struct lit_scene scene = lit(usual, 0.08, 0.15, 0.25);
    struct take take = start_once(state, "enhance=light=off");
    photograph(&take, scene);
    assert_within(level_at(take.made, paper, 0), level_at(take.made, paper, 2), 4);
    assert_within(level_at(take.made, paper, 1), level_at(take.seen, paper, 1), 6);
    finish(&take);

    take = start_once(state, "enhance=color=off");
    photograph(&take, scene);
    assert_within(level_at(take.made, paper, 2), 245, 10);
    assert_within(level_at(take.made, paper, 0), 245 * pow(0.08 / 0.25, 1 / 2.2), 10);
    finish(&take);

    take = start_once(state, "enhance=flicker=off:light=off:color=off");
    scene.flicker = 0.2, scene.hertz = 100, scene.readout = 0.03;
    for (int frame = 0; frame < 3; frame++)
        film(&take, scene);
    assert_memory_equal(take.made.pixels, take.seen.pixels, picture_bytes(take.made));
    finish(&take);
}

/* The camera operator of `follow`, watching drawn people along made-up paths. */
#include "base/numbers.h"
#include "base/random.h"
#include "check.h"
#include "filter/chain.h"
#include "filter/kinds/follow_operator.h"

#include <math.h>

enum { MOST_FRAMES = 1500 };
static const double aspect = 16.0 / 9;

/* Someone who reaches down to the bottom of the picture. Lengths are shares of its height. */
struct figure {
    double middle, top; /* of the head, as shares of the picture's width and height */
    double head;        /* its width; 0 for nobody */
    double arms[2];     /* their angles from straight down, outwards, in radians */
};

struct scene {
    struct figure figures[2];
    double noise;   /* it is added to every cell, up to this much either way */
    int specks;     /* of false people, each at a new place */
    double doubt;   /* it is taken from the cells above the first figure's shoulders */
    double phantom; /* the width of a false patch in the top right corner */
};

typedef struct scene script(double time);

struct film {
    struct view views[MOST_FRAMES];
    double rate;
};

static const struct figure sitter = {0.4, 0.35, 0.13, {0, 0}};

static bool covers(const struct figure *figure, double x, double y)
{
    x = (x - figure->middle) * aspect / figure->head;
    y = (y - figure->top) / figure->head;
    double angle = figure->arms[x > 0], out = fabs(x) - 1, down = y - 1.8;
    double along = out * sin(angle) + down * cos(angle), off = out * cos(angle) - down * sin(angle);
    return hypot(x / 0.5, (y - 0.7) / 0.7) < 1 || (y > 1 && fabs(x) < 0.3) ||
           (y > 1.5 && fabs(x) < 1.05) || (along > 0 && along < 2.8 && fabs(off) < 0.25);
}

static void draw(const struct scene *scene, float *map, uint64_t *random)
{
    for (int cell = 0; cell < PEOPLE_CELLS; cell++) {
        int column = cell % PEOPLE_COLUMNS, row = cell / PEOPLE_COLUMNS;
        double x = (column + 0.5) / PEOPLE_COLUMNS, y = (row + 0.5) / PEOPLE_ROWS;
        bool there = 1 - x < scene->phantom && y < scene->phantom;
        for (int i = 0; i < 2; i++)
            there |= scene->figures[i].head > 0 && covers(&scene->figures[i], x, y);
        bool faint = y < scene->figures->top + 1.5 * scene->figures->head;
        map[cell] =
            (float)fabs(there * (1 - faint * scene->doubt) - scene->noise * random_unit(random));
    }
    for (int i = 0; i < scene->specks; i++) {
        int corner = random_below(random, PEOPLE_CELLS - 8 * PEOPLE_COLUMNS);
        for (int k = 0; k < 64; k++)
            map[corner + k / 8 * PEOPLE_COLUMNS + k % 8] = 1;
    }
}

static const struct operator_settings usual = {
    .closeness = 0.5, .speed = 1, .aspect = 16.0 / 9, .least_size = 1 / 3.0};

static const struct film *shoot_with(script *scene_at, double seconds, double rate,
                                     struct operator_settings settings)
{
    static struct film film;
    struct people_finder finder = {0};
    struct camera_operator camera;
    float map[PEOPLE_CELLS];
    uint64_t random = 1;
    film.rate = rate;
    for (int frame = 0; frame <= seconds * rate; frame++) {
        struct scene scene = scene_at(frame / rate);
        draw(&scene, map, &random);
        struct people people = people_find(&finder, map, frame ? 1 / rate : INFINITY);
        if (frame == 0)
            operator_cut(&camera, &settings, &people);
        else
            operator_watch(&camera, &settings, &people, 1 / rate);
        struct view view = film.views[frame] = operator_view(&camera);
        assert_true(view.left >= 0 && view.left + view.size <= 1 + 1e-9);
        assert_true(view.top >= 0 && view.top + view.size <= 1 + 1e-9);
    }
    return &film;
}

static const struct film *shoot(script *scene_at, double seconds)
{
    return shoot_with(scene_at, seconds, 30, usual);
}

static struct view at(const struct film *film, double time)
{
    return film->views[lround(time * film->rate)];
}

static double distance(struct view a, struct view b)
{
    return fmax(fmax(fabs(a.left - b.left), fabs(a.top - b.top)), fabs(a.size - b.size));
}

#define assert_between(value, low, high)                                                           \
    do {                                                                                           \
        if (!((value) >= (low) && (value) <= (high)))                                              \
            fail_msg("%s is %g, and not from %g to %g", #value, (double)(value), (double)(low),    \
                     (double)(high));                                                              \
    } while (0)

static void assert_still(const struct film *film, double from, double to)
{
    for (long frame = lround(from * film->rate); frame <= lround(to * film->rate); frame++)
        if (distance(film->views[frame], at(film, from)) != 0)
            fail_msg("the view moves at %g s", (double)frame / film->rate);
}

/* The head, some room above it, and both shoulders. */
static void assert_shows(struct view view, struct figure figure)
{
    double shoulder = 1.25 * figure.head / aspect;
    assert_between(figure.middle, view.left + shoulder, view.left + view.size - shoulder);
    assert_between(figure.top, view.top + 0.05 * view.size,
                   view.top + view.size - 1.5 * figure.head);
}

static void assert_frames(struct view view, struct figure figure)
{
    assert_shows(view, figure);
    assert_between((figure.middle - view.left) / view.size, 0.45, 0.55);
    assert_between((figure.top - view.top) / view.size, 0.07, 0.2);
    assert_between(figure.head / view.size, 0.18, 0.3);
}

/* From 0 to 1 between the two times. */
static double progress(double time, double from, double to)
{
    return fmin(fmax((time - from) / (to - from), 0), 1);
}

static struct scene sitting(double time)
{
    (void)time;
    return (struct scene){.figures = {sitter}};
}

TEST(the_first_frame_is_framed_already)
{
    assert_frames(at(shoot(sitting, 0), 0), sitter);
}

TEST(closeness_and_resolution_decide_the_size)
{
    struct operator_settings wide = usual, close = usual, coarse = usual;
    wide.closeness = 0;
    close.closeness = coarse.closeness = 1;
    coarse.least_size = 0.7;
    double size = at(shoot(sitting, 0), 0).size;
    assert_between(at(shoot_with(sitting, 0, 30, wide), 0).size, 1.3 * size, 1);
    struct view view = at(shoot_with(sitting, 0, 30, close), 0);
    assert_between(view.size, 0, 0.75 * size);
    assert_shows(view, sitter);
    view = at(shoot_with(sitting, 0, 30, coarse), 0);
    assert_true(view.size == 0.7);
    assert_shows(view, sitter);
}

TEST(earlier_filters_use_up_the_resolution)
{
    struct chain chain;
    struct error error;
    assert_works(chain_parse(&chain, "zoom=2,resize=160x90,rotate,resize=270x480,zoom", &error));
    static const double expected[] = {1, 2, 1, 1, 3, 4.5};
    struct frame_shape source = {.width = 1280, .height = 720};
    for (int i = 0; i < COUNT_OF(expected); i++)
        assert_true(chain_enlargement(&chain, i, source) == expected[i]);
}

/* Sways and nods, and raises either arm or both, as far as above the head. */
static struct scene gesturing(double time)
{
    struct scene scene = sitting(time);
    scene.figures->middle += 0.02 * sin(1.3 * time);
    scene.figures->top += 0.012 * sin(2.9 * time);
    scene.figures->arms[0] = 1.55 * (1 - cos(1.1 * time));
    scene.figures->arms[1] = 1.55 * (1 - cos(1.9 * time));
    return scene;
}

TEST(gestures_move_nothing)
{
    assert_still(shoot(gesturing, 20), 0, 20);
}

/* Besides noise, a large false patch appears for a moment, and later the person is missed. */
static struct scene flickering(double time)
{
    struct scene scene = gesturing(time);
    scene.noise = 0.27;
    scene.specks = time > 0 ? 3 : 0;
    scene.phantom = time > 2 && time < 2.15 ? 0.25 : 0.08;
    scene.figures->head = time > 4 && time < 5 ? 0 : sitter.head;
    return scene;
}

TEST(a_poor_map_moves_nothing)
{
    const struct film *film = shoot(flickering, 8);
    assert_frames(at(film, 0), sitter);
    assert_still(film, 0, 8);
}

/* The head is faint for seconds, and later it is missed altogether for a moment. */
static struct scene faceless(double time)
{
    struct scene scene = sitting(time);
    scene.doubt = time > 4 && time < 4.7 ? 1 : 0.65;
    return scene;
}

TEST(a_faint_head_stays_in_view)
{
    const struct film *film = shoot(faceless, 6);
    assert_frames(at(film, 0), sitter);
    assert_still(film, 0, 6);
}

static struct scene rocking(double time)
{
    struct scene scene = sitting(time);
    scene.figures->middle += 0.06 * sin(3.5 * time);
    return scene;
}

TEST(the_view_does_not_rock_along)
{
    const struct film *film = shoot(rocking, 10);
    double travel = 0;
    for (int frame = 1; frame <= 300; frame++) {
        assert_shows(film->views[frame], rocking(frame / 30.0).figures[0]);
        travel += distance(film->views[frame], film->views[frame - 1]);
    }
    assert_between(travel, 0, 0.3);
}

static struct scene shifting(double time)
{
    struct scene scene = sitting(time);
    scene.figures->middle += 0.2 * progress(time, 1, 1.4);
    scene.figures->top -= 0.15 * progress(time, 4, 4.4) - 0.3 * progress(time, 8, 8.4);
    return scene;
}

TEST(a_shift_is_followed_within_about_a_second)
{
    const struct film *film = shoot(shifting, 12);
    assert_still(film, 0, 1.2);
    assert_frames(at(film, 2.4), shifting(2.4).figures[0]);
    assert_still(film, 2.8, 4.2);
    assert_frames(at(film, 5.4), shifting(5.4).figures[0]);
    assert_still(film, 5.8, 8.2);
    assert_frames(at(film, 9.4), shifting(9.4).figures[0]);
    assert_still(film, 10, 12);
}

TEST(a_move_is_eased_and_does_not_swing_back)
{
    const struct film *film = shoot(shifting, 3);
    for (int frame = 2; frame <= 90; frame++) {
        const struct view *view = &film->views[frame];
        double step = view[0].left - view[-1].left, before = view[-1].left - view[-2].left;
        assert_between(step, -1e-4, 0.02);
        assert_between(step - before, -0.003, 0.003);
    }
}

TEST(speed_shortens_the_move)
{
    struct operator_settings slow = usual;
    slow.speed = 0.25;
    const struct film *film = shoot_with(shifting, 3, 30, slow);
    assert_between(at(film, 2.4).left - at(film, 0).left, 0.005, 0.05);
}

TEST(the_frame_rate_changes_little)
{
    static const double rates[] = {10, 15, 25, 120};
    const struct film usual_film = *shoot_with(shifting, 6, 60, usual);
    for (int i = 0; i < COUNT_OF(rates); i++) {
        const struct film *film = shoot_with(shifting, 6, rates[i], usual);
        for (int fifths = 0; fifths <= 30; fifths++)
            assert_between(distance(at(film, fifths / 5.0), at(&usual_film, fifths / 5.0)), 0,
                           0.03);
    }
}

static struct scene walking(double time)
{
    struct scene scene = sitting(time);
    scene.figures->middle = 0.2 + 0.6 * progress(time, 1, 5);
    return scene;
}

TEST(someone_who_walks_stays_in_view)
{
    const struct film *film = shoot(walking, 7);
    for (int tenths = 0; tenths <= 70; tenths++)
        assert_shows(at(film, tenths / 10.0), walking(tenths / 10.0).figures[0]);
    assert_still(film, 6.2, 7);
}

/* A smaller person comes in from the right, is missed for a moment, and leaves again. */
static struct scene visit(double time)
{
    struct scene scene = sitting(time);
    double middle = 1.1 - 0.3 * progress(time, 1, 2) + 0.3 * progress(time, 6, 7);
    scene.figures[1] = (struct figure){middle, 0.25, time > 4 && time < 4.6 ? 0 : 0.08, {0, 0}};
    return scene;
}

TEST(a_visitor_is_shown_for_as_long_as_they_stay)
{
    const struct film *film = shoot(visit, 11);
    assert_shows(at(film, 3), sitter);
    assert_shows(at(film, 3), visit(3).figures[1]);
    assert_still(film, 3.2, 6);
    assert_frames(at(film, 9.5), sitter);
    assert_still(film, 9.5, 11);
}

static struct scene side_by_side(double time)
{
    struct scene scene = sitting(time);
    scene.figures[1] = (struct figure){0.56, 0.25, 0.13, {0, 0}};
    return scene;
}

TEST(people_who_touch_are_both_shown)
{
    struct view view = at(shoot(side_by_side, 0), 0);
    assert_shows(view, sitter);
    assert_shows(view, side_by_side(0).figures[1]);
}

static struct scene away(double time)
{
    return time < 1 || time > 9 ? sitting(time) : (struct scene){.specks = 3, .phantom = 0.08};
}

TEST(an_empty_room_slowly_gets_the_whole_view)
{
    const struct film *film = shoot(away, 11.5);
    assert_still(film, 0, 2.9);
    assert_between(at(film, 4.5).size, at(film, 0).size + 0.1, 0.9);
    assert_true(at(film, 6.5).size == 1);
    assert_still(film, 6.5, 9);
    assert_frames(at(film, 11.5), sitter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_frame_is_framed_already),
        cmocka_unit_test(closeness_and_resolution_decide_the_size),
        cmocka_unit_test(earlier_filters_use_up_the_resolution),
        cmocka_unit_test(gestures_move_nothing),
        cmocka_unit_test(a_poor_map_moves_nothing),
        cmocka_unit_test(a_faint_head_stays_in_view),
        cmocka_unit_test(the_view_does_not_rock_along),
        cmocka_unit_test(a_shift_is_followed_within_about_a_second),
        cmocka_unit_test(a_move_is_eased_and_does_not_swing_back),
        cmocka_unit_test(speed_shortens_the_move),
        cmocka_unit_test(the_frame_rate_changes_little),
        cmocka_unit_test(someone_who_walks_stays_in_view),
        cmocka_unit_test(a_visitor_is_shown_for_as_long_as_they_stay),
        cmocka_unit_test(people_who_touch_are_both_shown),
        cmocka_unit_test(an_empty_room_slowly_gets_the_whole_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

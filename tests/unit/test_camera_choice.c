/* The choice of a camera's mode, and knowing a camera again, on made-up webcams. */
#include "base/numbers.h"
#include "base/text.h"
#include "check.h"
#include "source/camera/choice.h"
#include "source/camera/mode_choice.h"

#define MODE(kind, across, down, fps)                                                              \
    {                                                                                              \
        (kind) + 1, {.format = (kind), .width = (across), .height = (down)}, fps                   \
    }
#define LIST(modes) (&(struct mode_list){modes, COUNT_OF(modes)})
#define assert_choice(modes, wish, expected)                                                       \
    assert_string_equal(mode_describe(mode_choose(LIST(modes), (struct mode[]){wish})).text,       \
                        expected)
#define ANY MODE(PIXEL_NONE, 0, 0, 0)

TEST(a_usual_webcam)
{
    struct mode modes[] = {
        MODE(PIXEL_YUYV, 640, 480, 30),    MODE(PIXEL_YUYV, 1280, 720, 10),
        MODE(PIXEL_YUYV, 1920, 1080, 5),   MODE(PIXEL_MJPEG, 640, 480, 60),
        MODE(PIXEL_MJPEG, 640, 480, 30),   MODE(PIXEL_MJPEG, 1280, 720, 60),
        MODE(PIXEL_MJPEG, 1920, 1080, 60), MODE(PIXEL_MJPEG, 1920, 1080, 29.97),
        MODE(PIXEL_MJPEG, 3840, 2160, 30),
    };
    assert_choice(modes, ANY, "1920x1080 mjpeg at 29.97 fps");
    assert_choice(modes, MODE(PIXEL_NONE, 640, 480, 0), "640x480 yuyv at 30 fps");
    assert_choice(modes, MODE(PIXEL_NONE, 1280, 720, 0), "1280x720 mjpeg at 60 fps");
    assert_choice(modes, MODE(PIXEL_NONE, 3840, 2160, 0), "3840x2160 mjpeg at 30 fps");
    assert_choice(modes, MODE(PIXEL_YUYV, 0, 0, 0), "640x480 yuyv at 30 fps");
    assert_choice(modes, MODE(PIXEL_NONE, 0, 0, 60), "1920x1080 mjpeg at 60 fps");
    assert_choice(modes, MODE(PIXEL_NONE, 0, 0, 10), "1280x720 yuyv at 10 fps");

    struct mode wish = MODE(PIXEL_NONE, 640, 480, 15);
    struct error error;
    assert_null(mode_choose(LIST(modes), &wish));
    assert_null(mode_choose_for("Cam", LIST(modes), &wish, true, &error));
    assert_contains(error.text, "Cam has no 640x480 15 fps mode");
    assert_contains(error.text, "yuyv 640x480@30; mjpeg 640x480@60/30");
}

TEST(where_nothing_reaches_30_the_fastest)
{
    struct mode modes[] = {MODE(PIXEL_YUYV, 1280, 720, 10), MODE(PIXEL_YUYV, 320, 240, 25),
                           MODE(PIXEL_MJPEG, 640, 480, 25), MODE(PIXEL_NV12, 640, 480, 25)};
    assert_choice(modes, ANY, "640x480 nv12 at 25 fps");
}

TEST(where_all_are_over_1080p_the_smallest)
{
    struct mode modes[] = {MODE(PIXEL_MJPEG, 3840, 2160, 30), MODE(PIXEL_MJPEG, 2560, 1440, 30)};
    assert_choice(modes, ANY, "2560x1440 mjpeg at 30 fps");
}

TEST(gray_and_foreign_formats_come_last)
{
    struct mode modes[] = {MODE(PIXEL_NONE, 1920, 1080, 30), MODE(PIXEL_GRAY, 1280, 720, 30),
                           MODE(PIXEL_YUYV, 640, 480, 15), MODE(PIXEL_YUYV, 640, 480, 10)};
    struct mode_list *list = LIST(modes);
    const struct mode any = ANY;
    for (int width = 640; width <= 1920; width += 640) {
        const struct mode *mode = mode_choose(list, &any);
        assert_int_equal(mode->shape.width, width);
        mode_list_remove(list, *mode);
    }
    assert_null(mode_choose(list, &any));
}

TEST(a_usb_camera_may_change_ports_unless_it_has_a_twin)
{
    struct camera_identity known = {.node = {.model = "C920", .port = "1-2", .usb = true}};
    struct node moved = {.number = 4, .model = "C920", .port = "1-3", .usb = true};
    struct node other = {.model = "Brio", .port = "1-2", .usb = true};
    assert_true(camera_matches(&known, &moved));
    assert_false(camera_matches(&known, &other));
    known.has_twin = true;
    assert_false(camera_matches(&known, &moved));
    assert_true(camera_matches(&known, &known.node));
}

TEST(names_from_drivers_become_plain_text)
{
    char name[] = "Caméra 📷\033[2J \xed\xa0\x80 \xc0\x80 \xe6\x91";
    text_mend(name);
    assert_string_equal(name, "Caméra 📷?[2J \?\?\? \?\? \?\?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_usual_webcam),
        cmocka_unit_test(where_nothing_reaches_30_the_fastest),
        cmocka_unit_test(where_all_are_over_1080p_the_smallest),
        cmocka_unit_test(gray_and_foreign_formats_come_last),
        cmocka_unit_test(a_usb_camera_may_change_ports_unless_it_has_a_twin),
        cmocka_unit_test(names_from_drivers_become_plain_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

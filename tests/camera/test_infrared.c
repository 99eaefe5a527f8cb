/* Which made-up cameras count as infrared. */
#include "adapters/v4l2/infrared.h"
#include "base/numbers.h"
#include "check.h"

static bool judge(const char *name, enum pixel_format format, int width, int height)
{
    struct mode modes[] = {{.shape = {.format = PIXEL_GRAY, .width = 640, .height = 360}},
                           {.shape = {.format = format, .width = width, .height = height}}};
    return infrared_is_likely(name, &(struct mode_list){modes, COUNT_OF(modes)});
}

TEST(infrared_cameras)
{
    assert_true(judge("Integrated Camera: Integrated I", PIXEL_GRAY, 1280, 720));
    assert_true(judge("Integrated Camera", PIXEL_YUYV, 340, 340));
    assert_true(judge("Integrated Camera", PIXEL_YUYV, 340, 374));
    assert_true(judge("Integrated IR Camera", PIXEL_MJPEG, 640, 480));
    assert_true(infrared_is_likely("Infrared Camera", &(struct mode_list){0}));
}

TEST(colour_cameras)
{
    assert_false(judge("USB2.0 HD IR UVC WebCam", PIXEL_MJPEG, 1280, 720));
    assert_false(judge("IR-CUT Camera", PIXEL_YUYV, 640, 480));
    assert_false(judge("Iris MacBook Air", PIXEL_YUYV, 640, 480));
    assert_false(judge("Old Camera", PIXEL_YUYV, 352, 288));
    assert_false(judge("Square Camera", PIXEL_MJPEG, 1552, 1552));
    assert_false(infrared_is_likely("Webcam", &(struct mode_list){0}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(infrared_cameras),
                                       cmocka_unit_test(colour_cameras)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "base/numbers.h"
#include "check.h"
#include "filter/chain_edit.h"

static struct chain parsed(const char *text)
{
    struct chain chain;
    struct error error;
    assert_works(chain_parse(&chain, text, &error));
    return chain;
}

TEST(spellings_come_to_one_form_that_reads_back)
{
    static const char *const cases[][3] = {
        {"none", "none", "None"},
        {"median", "median=3", "Median 3x3"},
        {" Median = 5 ", "median=5", "Median 5x5"},
        {"median=radius=2", "median=5", "Median 5x5"},
        {"median=SIZE=255", "median=255", "Median 255x255"},
        {"gaussian=9:2", "gaussian=9:sigma=2", "Gaussian 9x9 sigma 2"},
        {"gaussian=sigma=1.5", "gaussian=11:sigma=1.5", "Gaussian 11x11 sigma 1.5"},
        {"gaussian=sigma=0.1", "gaussian=3:sigma=0.1", "Gaussian 3x3 sigma 0.1"},
        {"gaussian=sigma=900", "gaussian=255:sigma=900", "Gaussian 255x255 sigma 900"},
        {"gaussian=sigma=0", "gaussian=3", "Gaussian 3x3"},
        {"gblur=sigma=2", "gaussian=13:sigma=2", "Gaussian 13x13 sigma 2"},
        {"GBlur = 2", "gaussian=13:sigma=2", "Gaussian 13x13 sigma 2"},
        {"scale=640:360,hflip", "resize=640x360,flip=h", "Resize 640x360, Flip h"},
        {"scale=64X36:Area", "resize=64x36:method=area", "Resize 64x36 method area"},
        {"crop=64:36:0:4", "crop=64x36:x=0:y=4", "Crop 64x36 x 0 y 4"},
        {"crop=64x36:y=2", "crop=64x36:y=2", "Crop 64x36 y 2"},
        {"scale=1280:-1", "resize=1280x-1", "Resize 1280x-1"},
        {"scale=w=-2:h=720", "resize=-2x720", "Resize -2x720"},
        {"crop=16:9", "crop=16:9", "Crop 16:9"},
        {"crop=2.35:1:y=0", "crop=2.35:1:y=0", "Crop 2.35:1 y 0"},
        {"crop=64/27", "crop=64/27", "Crop 64/27"},
        {"crop=64:27", "crop=64x27", "Crop 64x27"},
        {"crop=16:9:0:0", "crop=16x9:x=0:y=0", "Crop 16x9 x 0 y 0"},
        {"transpose=1", "rotate=90", "Rotate 90"},
        {"transpose=dir=cclock", "rotate=270", "Rotate 270"},
        {"transpose", "rotate=90,flip=h", "Rotate 90, Flip h"},
        {"eq", "none", "None"},
        {"eq=gamma=1.5", "gamma=1.5", "Gamma 1.5"},
        {"eq=1.2:0.1:gamma=2", "color=0.58:contrast=1.2,gamma=2",
         "Color 0.58 contrast 1.2, Gamma 2"},
        {"enhance=light=No:flicker=0:color=yes", "enhance=1:light=off:flicker=off",
         "Enhance 1 light off flicker off"},
        {"chromakey=0x00B140:behind=#00f", "chromakey=#00b140:behind=blue",
         "Chroma key #00b140 behind blue"},
        {"chromakey=Auto:behind='transparent'", "chromakey=auto:behind=transparent",
         "Chroma key auto behind transparent"},
        {"denoise,format=gray", "denoise=auto,gray", "Denoise auto, Gray"},
        {"median=5,none,gaussian=size=7", "median=5,gaussian=7", "Median 5x5, Gaussian 7x7"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct chain chain = parsed(cases[i][0]), again = parsed(cases[i][1]);
        assert_string_equal(chain_format(&chain).text, cases[i][1]);
        assert_string_equal(chain_title(&chain).text, cases[i][2]);
        assert_true(chain_equal(&chain, &again));
    }
}

TEST(mistakes_name_the_remedy)
{
    static const char *const cases[][2] = {
        {"gray,medain=5", "'medain'; did you mean 'median'?"},
        {"unsharp", "did you mean 'sharpen'?"},
        {"gauss", "did you mean 'gaussian'?"},
        {"scaled", "did you mean 'resize'?"},
        {"wobble", "use one of: none, gaussian, median"},
        {"bilateral=colour=9", "'colour'; did you mean 'color'?"},
        {"resize", "resize=640x480"},
        {"scale=-1:-1", "WxH with sides from 1 to 16384"},
        {"resize=16385x1", "WxH with sides from 1 to 16384"},
        {"resize=9x9:lanczos", "nearest, linear, cubic or area"},
        {"crop=9x9:-1", "whole number from 0"},
        {"crop=0:9", "a shape such as 16:9"},
        {"resize=16/9", "-1 for one side"},
        {"eq=gamma_r=2", "'gamma_r'"},
        {"enhance=light=maybe", "on or off"},
        {"chromakey=#12345", "auto or a colour"},
        {"chromakey=behind=blurr", "blur, transparent, a colour such as navy or #00b140 or a file"},
        {"gray=1", "it takes none"},
        {"median=2", "median=radius=2"},
        {"gaussian=254", "use gaussian=255"},
        {"median=1", "odd number from 3 to 255"},
        {"median=257", "odd number from 3 to 255"},
        {"median=4.5", "odd number from 3 to 255"},
        {"median=", "odd number from 3 to 255"},
        {"median=radius=128", "whole number from 1 to 127"},
        {"gaussian=sigma=-1", "number from 0"},
        {"gaussian=sigma=nan", "number from 0"},
        {"median=sigma=2", "use one of: size, radius"},
        {"median=3:3", "too many values"},
        {"median=3:radius=1", "twice"},
        {"none=3", "remove '=3'"},
        {"median,", "unknown filter ''"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct chain chain;
        struct error error;
        assert_false(chain_parse(&chain, cases[i][0], &error));
        assert_int_equal(error.status, EXIT_USAGE);
        assert_contains(error.text, cases[i][1]);
    }
}

static void assert_step(const char *from, int direction, const char *to)
{
    struct chain chain = parsed(from);
    assert_int_equal(chain_step_filter(&chain.specs[chain.count - 1], direction),
                     strcmp(from, to) != 0);
    assert_string_equal(chain_format(&chain).text, to);
}

TEST(steps_change_the_last_filter_within_its_limits)
{
    assert_step("median=3,gaussian=5", +1, "median=3,gaussian=7");
    assert_step("gaussian=9:sigma=2", +1, "gaussian=11:sigma=2.5");
    assert_step("median=5", -1, "median=3");
    assert_step("median=3", -1, "median=3");
    assert_step("median=255", +1, "median=255");
    assert_step("bilateral", +1, "bilateral=11:space=3.75");
    assert_step("gamma=2", -1, "gamma=1.6");
    assert_step("gamma=9", +1, "gamma=10");
    assert_step("resize=400x200", +1, "resize=500x250");
    assert_step("resize=400x-2", -1, "resize=320x-2");
    assert_step("crop=16:9", +1, "crop=16:9");
    assert_step("color=0.25", -1, "color=0");
    assert_step("color=0", -1, "color=-0.25");
    assert_step("color=-0.3", +1, "color=-0.25");
    assert_step("color=-0.25", +1, "color=0");
    assert_step("flip=h", +1, "flip=h");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_come_to_one_form_that_reads_back),
        cmocka_unit_test(mistakes_name_the_remedy),
        cmocka_unit_test(steps_change_the_last_filter_within_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* `color` and `lut` against their references. */
#include "base/numbers.h"
#include "base/random.h"
#include "trial.h"

#include <stdlib.h>
#include <unistd.h>

KERNEL_TEST(color_by_hand)
{
    static const char *const texts[] = {"color=0.5:1.2:1.4:0.3:-0.2", "color", "color=5:4:4:2:2",
                                        "color=-5:0.5:0:-2:-2", "color=1:temperature=-1"};
    struct trial *trial = *state;
    for (int i = 0; i < (trial->scope >= USUAL ? COUNT_OF(texts) : 1); i++)
        trial_check_text(trial, texts[i]);
}

KERNEL_TEST(lut_of_random_entries)
{
    static const struct {
        const char *header;
        int entries;
        double lowest, highest, strength;
    } files[] = {
        {"LUT_3D_SIZE 5", 125, 0, 1, 1},
        {"LUT_1D_SIZE 7\nDOMAIN_MIN 0.1 0 -1\nDOMAIN_MAX 0.9 2 1", 7, -0.1, 1.1, 0.6},
        {"LUT_1D_SIZE 9\nLUT_3D_SIZE 3\nLUT_3D_INPUT_RANGE -0.5 1.5", 9 + 27, -1, 2, 1},
        {"LUT_3D_SIZE 2\nDOMAIN_MIN 0.1 0 -1\nDOMAIN_MAX 0.9 2 1", 8, -0.2, 1.3, 0.3},
        {"LUT_3D_SIZE 33", 33 * 33 * 33, 0, 1, 1},
        {"LUT_3D_SIZE 4", 64, -20, 20, 1},
    };
    struct trial *trial = *state;
    for (int i = 0; i < (trial->scope >= USUAL ? COUNT_OF(files) : 3); i++) {
        char path[] = "/tmp/camfilter-lut-XXXXXX", text[FILTER_TEXT];
        FILE *file = fdopen(mkstemp(path), "w");
        assert_non_null(file);
        fputs(files[i].header, file);
        double range = files[i].highest - files[i].lowest;
        for (int k = 0; k < 3 * files[i].entries; k++)
            fprintf(file, k % 3 ? " %f" : "\n%f",
                    files[i].lowest + range * random_unit(&trial->random));
        assert_int_equal(fclose(file), 0);
        snprintf(text, sizeof text, "lut=%s:%g", path, files[i].strength);
        trial_check_text(trial, text);
        unlink(path);
    }
}

/* A .cube file. One that is accepted has whole tables, and no input leads outside them. */
#include "filter/kinds/lut_cube.h"
#include "fuzz.h"

#include <math.h>
#include <stdlib.h>

static void check_cube(const struct cube *cube)
{
    const struct cube_table *lattice = &cube->lattice;
    REQUIRE(cube->curves.size >= 2 || lattice->size >= 2, "no table\n");
    for (int i = 0; i < 3 * lattice->count; i++)
        REQUIRE(isfinite(lattice->entries[i / 3][i % 3]), "number %d\n", i);
    for (int i = 0; i < 3 * 256; i++) {
        int level = i / 3, channel = i % 3;
        double shaped = cube_curve(cube, channel, level / 255.0);
        double place = lattice->size ? cube_place(lattice, channel, shaped) : 0;
        REQUIRE(isfinite(shaped) && place >= 0 && place <= fmax(lattice->size - 1, 0),
                "level %d gives %g at %g\n", level, shaped, place);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    char *text = fuzz_copy(data, bytes);
    struct cube cube;
    struct error error = {0};
    if (cube_parse(&cube, text, "fuzzed.cube", &error))
        check_cube(&cube);
    else
        laws_check_refusal(&error);
    cube_free(&cube);
    free(text);
    return 0;
}

#include "pipeline/engine/raw_encoding.h"

#include "base/numbers.h"
#include "embedded.h"

#include <math.h>

enum { RANGES = 2, WEIGHT_UNIT = 32768 };

int raw_encoding_of(struct frame_shape shape)
{
    shape = frame_shape_tagged(shape);
    return RANGES * (int)(shape.matrix - MATRIX_601) + (shape.range != RANGE_LIMITED);
}

struct weights {
    long outer, green;
};

/* Green gets what is left of the total, so that grays stay gray. */
static struct weights weights_of(double blue, double red, double total)
{
    long low = lround(blue * WEIGHT_UNIT), high = lround(red * WEIGHT_UNIT);
    return (struct weights){(high & 0xffff) << 16 | (low & 0xffff),
                            (lround(total * WEIGHT_UNIT) - low - high) & 0xffff};
}

/* Y = black + gain (red R + green G + blue B), and U and V are 128 plus their gains times what B
 * and R exceed that sum by. The order is that of `raw_factors` in kernels/raw.cl. */
static void write_factors(enum colour_matrix matrix, bool limited, FILE *source)
{
    static const double shares[][2] = {[MATRIX_601] = {0.299, 0.114},
                                       [MATRIX_709] = {0.2126, 0.0722},
                                       [MATRIX_2020] = {0.2627, 0.0593},
                                       [MATRIX_240M] = {0.212, 0.087}};
    double red = shares[matrix][0], blue = shares[matrix][1], green = 1 - red - blue;
    double black = limited ? 16 : 0, gain = limited ? 219.0 / 255 : 1;
    double swing = limited ? 112.0 / 255 : 0.5;
    double u_gain = swing / (1 - blue), v_gain = swing / (1 - red);
    struct weights y = weights_of(gain * blue, gain * red, gain),
                   u = weights_of(swing, -u_gain * red, 0),
                   v = weights_of(-v_gain * blue, swing, 0);
    fprintf(source, "{{(uint2)(%#lx, %#lx), (uint2)(%#lx, %#lx)}, {%#lx, %#lx}, %ld", u.outer,
            v.outer, u.green, v.green, y.outer, y.green, lround((black + 0.5) * WEIGHT_UNIT));

    double green_by_u = -blue / green / u_gain, green_by_v = -red / green / v_gain,
           start = -black / gain;
    const double factors[] = {red,
                              blue,
                              1 / gain,
                              1 / u_gain,
                              green_by_u,
                              green_by_v,
                              1 / v_gain,
                              start - 128 / u_gain,
                              start - 128 * (green_by_u + green_by_v),
                              start - 128 / v_gain};
    /* Whole numbers do not depend on the locale. */
    for (int i = 0; i < COUNT_OF(factors); i++)
        fprintf(source, ", %ld.0f * 0x1p-20f", lround(factors[i] * 0x1p20));
    fputs("}, ", source);
}

void raw_write_source(enum pixel_format format, FILE *source)
{
    fprintf(source, "#define FORMAT_%s\n#define ROW_STEP %d\n#define ALL_FACTORS ",
            pixel_format_name(format), pixel_format_row_step(format));
    for (enum colour_matrix matrix = MATRIX_601; matrix <= MATRIX_240M; matrix++)
        for (int range = 0; range < RANGES; range++)
            write_factors(matrix, range == 0, source);
    fprintf(source, "\n%s", embedded_raw_cl);
}

#include "pipeline/engine/converter.h"

#include "base/numbers.h"
#include "compute/program.h"
#include "embedded.h"
#include "filter/tiling.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static cl_kernel build(const struct compute *compute, const char *body, enum pixel_format format,
                       struct error *error)
{
    struct tiling tiling = tiling_for_conversion(compute);
    char *source;
    if (asprintf(&source, "#define FORMAT_%s\n#define ROW_STEP %d\n%s%s%s%s",
                 pixel_format_name(format), pixel_format_row_step(format),
                 tiling_define(&tiling).text, embedded_lanes_float_cl, embedded_raw_cl, body) < 0) {
        (void)error_memory(error);
        return NULL;
    }
    cl_program program = program_build(compute, source, error);
    free(source);
    if (!program)
        return NULL;
    cl_kernel kernel = program_create_kernel(program, "convert", error);
    clReleaseProgram(program);
    return kernel;
}

/* The launch's first two values are the size of what is written. */
static bool enqueue(cl_kernel *kernel, const char *body, enum pixel_format format,
                    struct queue *queue, struct launch launch, struct error *error)
{
    if (!*kernel)
        *kernel = build(queue->compute, body, format, error);
    struct tiling tiling = tiling_for_conversion(queue->compute);
    launch.kernel = *kernel;
    launch.groups[0] = divide_up(launch.values[0], tiling.block_width);
    launch.groups[1] = divide_up(launch.values[1], tiling.block_height);
    return *kernel && queue_launch(queue, &launch, error);
}

/* Y = black + gain (red R + green G + blue B), and U and V are 128 plus their gains times what B
 * and R exceed that sum by. */
struct encoding {
    double black, gain, red, green, blue, u_gain, v_gain;
};

static struct encoding encoding_of(struct frame_shape shape)
{
    static const double weights[][2] = {[MATRIX_601] = {0.299, 0.114},
                                        [MATRIX_709] = {0.2126, 0.0722},
                                        [MATRIX_2020] = {0.2627, 0.0593},
                                        [MATRIX_240M] = {0.212, 0.087}};
    shape = frame_shape_tagged(shape);
    double red = weights[shape.matrix][0], blue = weights[shape.matrix][1];
    bool limited = shape.range == RANGE_LIMITED;
    double swing = limited ? 112.0 / 255 : 0.5;
    return (struct encoding){.black = limited ? 16 : 0,
                             .gain = limited ? 219.0 / 255 : 1,
                             .red = red,
                             .green = 1 - red - blue,
                             .blue = blue,
                             .u_gain = swing / (1 - blue),
                             .v_gain = swing / (1 - red)};
}

static int fixed(double factor)
{
    return (int)lround(factor * 0x1p20);
}

bool converter_unpack(struct converter *converter, struct queue *queue, cl_mem raw,
                      struct frame_shape shape, const struct surface *to, struct error *error)
{
    struct encoding by = encoding_of(shape);
    struct launch launch = {
        .memory = {raw, to->memory},
        .values = {shape.width, shape.height, fixed(by.black), fixed(1 / by.gain),
                   fixed(1 / by.v_gain), fixed(-by.blue / by.green / by.u_gain),
                   fixed(-by.red / by.green / by.v_gain), fixed(1 / by.u_gain)},
        .value_count = 8,
    };
    return enqueue(&converter->unpack[shape.format], embedded_unpack_cl, shape.format, queue,
                   launch, error);
}

bool converter_pack(struct converter *converter, struct queue *queue, const struct surface *from,
                    cl_mem raw, struct frame_shape shape, struct error *error)
{
    struct encoding by = encoding_of(shape);
    struct launch launch = {
        .memory = {from->memory, raw},
        .values = {shape.width, shape.height, fixed(by.black), fixed(by.gain), fixed(by.red),
                   fixed(by.blue), fixed(by.u_gain), fixed(by.v_gain)},
        .value_count = 8,
    };
    bool floats = shape.format == PIXEL_RGB_FLOAT || shape.format == PIXEL_GRAY_FLOAT;
    return enqueue(&converter->pack[shape.format],
                   floats ? embedded_pack_floats_cl : embedded_pack_cl, shape.format, queue, launch,
                   error);
}

bool converter_fit(struct converter *converter, struct queue *queue, const struct surface *from,
                   int shown_width, const struct surface *to, struct error *error)
{
    int width = shown_width, height = from->height;
    numbers_fit(&width, &height, to->width, to->height);
    struct launch launch = {
        .memory = {from->memory, to->memory},
        .values = {to->width, to->height, from->width, from->height, width, height},
        .value_count = 6,
    };
    return enqueue(&converter->fit, embedded_fit_cl, PIXEL_BGRA, queue, launch, error);
}

static void release(cl_kernel kernel)
{
    if (kernel)
        clReleaseKernel(kernel);
}

void converter_close(struct converter *converter)
{
    for (int i = 0; i < PIXEL_FORMATS; i++) {
        release(converter->unpack[i]);
        release(converter->pack[i]);
    }
    release(converter->fit);
    *converter = (struct converter){0};
}

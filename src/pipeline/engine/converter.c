#include "pipeline/engine/converter.h"

#include "base/numbers.h"
#include "compute/program.h"
#include "embedded.h"
#include "filter/tiling.h"
#include "pipeline/engine/raw_encoding.h"

#include <stdio.h>
#include <stdlib.h>

static void write_source(const struct compute *compute, const char *body, enum pixel_format format,
                         FILE *source)
{
    struct tiling tiling = tiling_for_conversion(compute);
    fprintf(source, "%s%s%s%s", tiling_define(&tiling).text, embedded_lanes_float_cl,
            embedded_lanes_halves_cl, body == embedded_unpack_cl ? "#define UNPACKS\n" : "");
    raw_write_source(format, source);
    fprintf(source, "%s%s", body, format == PIXEL_BGRA ? "" : embedded_convert_cl);
}

static cl_kernel build(const struct compute *compute, const char *body, enum pixel_format format,
                       struct error *error)
{
    char *source = NULL;
    size_t bytes;
    FILE *stream = open_memstream(&source, &bytes);
    if (stream)
        write_source(compute, body, format, stream);
    if (!stream || fclose(stream) != 0) {
        free(source);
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

bool converter_unpack(struct converter *converter, struct queue *queue, cl_mem raw,
                      struct frame_shape shape, const struct surface *to, struct error *error)
{
    struct launch launch = {
        .memory = {raw, to->memory},
        .values = {shape.width, shape.height, raw_encoding_of(shape)},
        .value_count = 3,
    };
    return enqueue(&converter->unpack[shape.format], embedded_unpack_cl, shape.format, queue,
                   launch, error);
}

bool converter_pack(struct converter *converter, struct queue *queue, const struct surface *from,
                    cl_mem raw, struct frame_shape shape, struct error *error)
{
    struct launch launch = {
        .memory = {from->memory, raw},
        .values = {shape.width, shape.height, raw_encoding_of(shape)},
        .value_count = 3,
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

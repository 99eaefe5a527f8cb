#include "filter/filter.h"

#include "base/numbers.h"
#include "compute/program.h"

#include <stdlib.h>

const struct filter_type *const filter_types[] = {&filter_gaussian,
                                                  &filter_median,
                                                  &filter_denoise,
                                                  &filter_bilateral,
                                                  &filter_sharpen,
                                                  &filter_gray,
                                                  &filter_gamma,
                                                  &filter_normalize,
                                                  &filter_resize,
                                                  &filter_crop,
                                                  &filter_flip,
                                                  &filter_kernel,
                                                  NULL};

int filter_parameter_count(const struct filter_type *type)
{
    int count = 0;
    while (count < FILTER_MAX_PARAMETERS && type->parameters[count].name)
        count++;
    return count;
}

bool filter_prepare(struct filter *filter, const struct filter_spec *spec,
                    const struct compute *compute, struct error *error)
{
    *filter = (struct filter){.spec = *spec};
    size_t length;
    FILE *source = open_memstream(&filter->source, &length);
    if (!source)
        return error_memory(error);
    bool complete = spec->type->write_source(filter, compute, source) && !ferror(source);
    return (fclose(source) == 0 && complete) || error_memory(error);
}

cl_program filter_build(const struct filter *filter, const struct compute *compute,
                        struct error *error)
{
    const struct filter_type *type = filter->spec.type;
    if (!type->from_user)
        return program_build(compute, filter->source, error);
    cl_program program = program_build_alone(compute, filter->source, error);
    if (!program)
        type->reword(&filter->spec, error);
    return program;
}

cl_program filter_load(const struct filter *filter, const struct compute *compute)
{
    return filter->spec.type->from_user ? NULL : program_load(compute, filter->source);
}

bool filter_attach(struct filter *filter, cl_program program, struct error *error)
{
    const char *const *names = filter->spec.type->kernel_names;
    for (int i = 0; i == 0 || (i < FILTER_MAX_KERNELS && names[i]); i++) {
        filter->kernels[i] = program_create_kernel(program, names[i] ? names[i] : "filter", error);
        if (!filter->kernels[i])
            return false;
    }
    return true;
}

bool filter_open(struct filter *filter, const struct filter_spec *spec,
                 const struct compute *compute, struct error *error)
{
    if (!filter_prepare(filter, spec, compute, error))
        return false;
    cl_program program = filter_build(filter, compute, error);
    if (!program)
        return false;
    bool attached = filter_attach(filter, program, error);
    clReleaseProgram(program);
    return attached;
}

static void forget(struct filter *filter)
{
    for (int i = 0; i < FILTER_MAX_MEMORIES; i++)
        opencl_release_memory(&filter->memories[i]);
    filter->age = 0;
}

void filter_close(struct filter *filter)
{
    forget(filter);
    for (int i = 0; i < FILTER_MAX_KERNELS && filter->kernels[i]; i++)
        clReleaseKernel(filter->kernels[i]);
    if (filter->sampler)
        clReleaseSampler(filter->sampler);
    free(filter->source);
    *filter = (struct filter){0};
}

bool filter_reshape(const struct filter_spec *spec, struct frame_shape *shape, struct error *error)
{
    return !spec->type->reshape || spec->type->reshape(spec, shape, error);
}

bool filter_enqueue(struct filter *filter, struct queue *queue, const struct surface *from,
                    const struct surface *to, struct error *error)
{
    if (from->width != filter->remembered.width || from->height != filter->remembered.height)
        forget(filter);
    filter->remembered = (struct dimensions){from->width, from->height};
    bool enqueued = filter->spec.type->enqueue(filter, queue, from, to, error);
    filter->age++;
    if (!enqueued)
        forget(filter);
    return enqueued;
}

bool filter_write_texts(struct filter *filter, struct tiling tiling, FILE *source,
                        const char *const *texts)
{
    filter->tiling = tiling;
    fputs(tiling_define(&tiling).text, source);
    for (; *texts; texts++)
        fputs(*texts, source);
    return true;
}

struct launch filter_launch(const struct filter *filter, const struct surface *from,
                            const struct surface *to)
{
    return tiling_launch(&filter->tiling, filter->kernels[0], from, to);
}

bool filter_enqueue_blocks(struct filter *filter, struct queue *queue, const struct surface *from,
                           const struct surface *to, struct error *error)
{
    struct launch launch = filter_launch(filter, from, to);
    return queue_launch(queue, &launch, error);
}

bool filter_remember(struct filter *filter, int index, const struct queue *queue, size_t bytes,
                     const void *contents, struct error *error)
{
    cl_int status;
    filter->memories[index] = contents
                                  ? clCreateBuffer(queue->compute->context, CL_MEM_COPY_HOST_PTR,
                                                   bytes, (void *)contents, &status)
                                  : compute_create_buffer(queue->compute, bytes, &status);
    return opencl_check(status, "allocate a filter's memory", error);
}

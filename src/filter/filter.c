#include "filter/filter.h"

#include "compute/program.h"

#include <stdlib.h>
#include <string.h>

enum { REPORT_FRAMES = 8 };

static int kernel_count(const struct filter_type *type)
{
    int count = 1;
    while (type->kernel_names && type->kernel_names[count])
        count++;
    return count;
}

static bool prepare(struct filter *filter, const struct compute *compute, struct error *error)
{
    const struct filter_spec *spec = &filter->spec;
    filter->kernels = calloc((size_t)kernel_count(spec->type) + 1, sizeof(cl_kernel));
    filter->buffers = calloc((size_t)spec->type->buffer_count + 1, sizeof(cl_mem));
    size_t length;
    FILE *source =
        filter->kernels && filter->buffers ? open_memstream(&filter->source, &length) : NULL;
    if (!source)
        return error_memory(error);
    bool complete = spec->type->write_source(filter, compute, source) && !ferror(source);
    return (fclose(source) == 0 && complete) || error_memory(error);
}

bool filter_prepare(struct filter *filter, const struct filter_spec *spec, bool general,
                    const struct compute *compute, struct error *error)
{
    *filter = (struct filter){.spec = *spec, .general = general};
    return prepare(filter, compute, error);
}

bool filter_prepare_pass(struct filter *pass, struct filter *const *members, int count,
                         const struct compute *compute, struct error *error)
{
    *pass = (struct filter){.spec.type = members[0]->spec.type->pass, .member_count = count};
    for (int i = 0; i < count; i++)
        pass->members[i] = members[i];
    return prepare(pass, compute, error);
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
    for (int i = 0; i < kernel_count(filter->spec.type); i++) {
        filter->kernels[i] = program_create_kernel(program, names ? names[i] : "filter", error);
        if (!filter->kernels[i])
            return false;
    }
    return true;
}

bool filter_open(struct filter *filter, const struct filter_spec *spec, bool general,
                 const struct compute *compute, struct error *error)
{
    if (!filter_prepare(filter, spec, general, compute, error))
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
    for (int i = 0; filter->buffers && i < filter->spec.type->buffer_count; i++)
        opencl_release_memory(&filter->buffers[i]);
    if (filter->state && filter->spec.type->free_state)
        filter->spec.type->free_state(filter->state);
    free(filter->state);
    filter->state = NULL;
    filter->age = 0;
    filter->changed = true;
}

void filter_close(struct filter *filter)
{
    forget(filter);
    for (int i = 0; filter->kernels && filter->kernels[i]; i++)
        clReleaseKernel(filter->kernels[i]);
    if (filter->sampler)
        clReleaseSampler(filter->sampler);
    free(filter->source);
    free(filter->kernels);
    free(filter->buffers);
    *filter = (struct filter){0};
}

void filter_inherit(struct filter *filter, struct filter *former)
{
    cl_mem *own = filter->buffers;
    filter->buffers = former->buffers;
    former->buffers = own;
    void *state = filter->state;
    filter->state = former->state;
    former->state = state;
    filter->input_size = former->input_size;
    filter->age = former->age;
    filter->measured = former->measured;
    filter->changed = former->changed || filter->general != former->general ||
                      !filter_spec_equal(&filter->spec, &former->spec);
}

void filter_imitate(struct filter *filter, const struct filter *model)
{
    if (!filter->state || !model->state)
        return;
    memcpy(filter->state, model->state, filter->spec.type->state_bytes);
    filter->age = model->age;
    filter->changed = false;
}

/* With a `pass`, that is left to do the filter's work on the picture. */
static bool advance(struct filter *filter, struct filter *pass, const struct frame_context *frame,
                    struct error *error)
{
    struct dimensions size = {frame->from->width, frame->from->height};
    if (size.width != filter->input_size.width || size.height != filter->input_size.height)
        forget(filter);
    filter->input_size = size;
    const struct filter_type *type = filter->spec.type;
    if (type->state_bytes && !filter->state)
        filter->state = error_allocate(type->state_bytes, error);
    bool enqueued = (!type->state_bytes || filter->state) &&
                    (!type->update || type->update(filter, frame, error)) &&
                    (pass || type->enqueue(filter, frame, error));
    if (pass)
        pass->changed |= filter->changed;
    filter->age++;
    filter->changed = false;
    if (!enqueued)
        forget(filter);
    return enqueued;
}

bool filter_enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    return advance(filter, NULL, frame, error);
}

bool filter_update_member(struct filter *pass, int member, const struct frame_context *frame,
                          struct error *error)
{
    return advance(pass->members[member], pass, frame, error);
}

bool filter_write_texts(struct filter *filter, struct tiling tiling, FILE *source,
                        const char *const *texts)
{
    filter->tiling = tiling;
    fprintf(source, "#define GENERAL %d\n%s", filter->general, tiling_define(&tiling).text);
    for (; *texts; texts++)
        fputs(*texts, source);
    return true;
}

struct launch filter_launch(const struct filter *filter, const struct frame_context *frame)
{
    return tiling_launch(&filter->tiling, filter->kernels[0], frame->from, frame->to);
}

bool filter_enqueue_blocks(struct filter *filter, const struct frame_context *frame,
                           struct error *error)
{
    struct launch launch = filter_launch(filter, frame);
    return queue_launch(frame->queue, &launch, error);
}

bool filter_report(struct filter *filter, const struct frame_context *frame, cl_mem buffer,
                   size_t offset, struct error *error)
{
    /* A transfer costs a GPU as much as a small kernel, and nobody reads the value that often. */
    return (filter->age % REPORT_FRAMES != 0 && filter->age > REPORT_FRAMES && !filter->changed) ||
           opencl_check(clEnqueueReadBuffer(frame->queue->handle, buffer, CL_FALSE, offset,
                                            sizeof filter->measured, &filter->measured, 0, NULL,
                                            queue_next_event(frame->queue)),
                        "read what a filter has measured", error);
}

bool filter_make_buffer(struct filter *filter, int index, const struct queue *queue, size_t bytes,
                        const void *contents, struct error *error)
{
    opencl_release_memory(&filter->buffers[index]);
    cl_int status;
    filter->buffers[index] = contents
                                 ? clCreateBuffer(queue->compute->context, CL_MEM_COPY_HOST_PTR,
                                                  bytes, (void *)contents, &status)
                                 : compute_create_buffer(queue->compute, bytes, &status);
    return opencl_check(status, "allocate a filter's memory", error);
}

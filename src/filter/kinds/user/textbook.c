#include "filter/kinds/user/textbook.h"

#include "base/numbers.h"
#include "filter/kinds/user/user_kernel.h"

static bool reserve(struct filter *filter, const struct compute *compute, struct dimensions size,
                    struct error *error)
{
    if (!compute->device.images)
        return error_fail(error,
                          "%s has no images, which '%s' needs; use another --device, or write a "
                          "per-pixel function",
                          compute->device.name, user_kernel_of(&filter->spec)->file.path.text);
    struct compute with_images = *compute;
    with_images.memory = MEMORY_IMAGE;
    /* Where frames are images, the kernel reads those themselves. */
    for (int i = USER_DRAWN; i <= (compute->memory == MEMORY_IMAGE ? USER_DRAWN : USER_GIVEN);
         i++) {
        struct surface image = {filter->buffers[i], size.width, size.height};
        if (!surface_reserve(&image, &with_images, size.width, size.height, error))
            return false;
        filter->buffers[i] = image.memory;
    }
    cl_int status = CL_SUCCESS;
    if (!filter->sampler)
        filter->sampler = clCreateSampler(compute->context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE,
                                          CL_FILTER_NEAREST, &status);
    return opencl_check(status, "create a sampler", error);
}

static cl_int set_arguments(const struct filter *filter, cl_mem source, cl_mem mask,
                            struct dimensions size)
{
    const struct {
        size_t bytes;
        const void *value;
    } values[] = {
        [ARGUMENT_SOURCE] = {sizeof(cl_mem), &source},
        [ARGUMENT_TARGET] = {sizeof(cl_mem), &filter->buffers[USER_DRAWN]},
        [ARGUMENT_SAMPLER] = {sizeof(cl_sampler), &filter->sampler},
        [ARGUMENT_WIDTH] = {sizeof(cl_int), &size.width},
        [ARGUMENT_HEIGHT] = {sizeof(cl_int), &size.height},
    };
    const struct user_kernel *kernel = user_kernel_of(&filter->spec);
    cl_uint index = 0;
    cl_int status = filter->general ? clSetKernelArg(filter->kernels[0], index++, sizeof(cl_mem),
                                                     &filter->buffers[USER_VALUES])
                                    : CL_SUCCESS;
    if (kernel->type.needs[ANALYSIS_MASK] && status == CL_SUCCESS)
        status = clSetKernelArg(filter->kernels[0], index++, sizeof(cl_mem), &mask);
    for (int i = 0; i < kernel->argument_count && status == CL_SUCCESS; i++)
        status = clSetKernelArg(filter->kernels[0], index++, values[kernel->arguments[i]].bytes,
                                values[kernel->arguments[i]].value);
    return status;
}

/* Many kernels never check their place, or take the frame's size from get_global_size(). So a
 * work-group divides the frame exactly, unless the kernel cares about its shape. All usual frame
 * sizes get the same one. */
static cl_int launch(const struct filter *filter, struct queue *queue, struct dimensions size)
{
    size_t group[3] = {0};
    cl_int status =
        clGetKernelWorkGroupInfo(filter->kernels[0], queue->compute->device.id,
                                 CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof group, group, NULL);
    if (group[0] == 0 && user_kernel_of(&filter->spec)->uses_groups) {
        group[0] = group[1] = 16;
    } else if (group[0] == 0) {
        group[0] = (size_t)min_int(size.width & -size.width, 16);
        group[1] = (size_t)min_int(size.height & -size.height, 8);
    }
    size_t items[2] = {(size_t)round_up(size.width, (int)group[0]),
                       (size_t)round_up(size.height, (int)group[1])};
    return status != CL_SUCCESS
               ? status
               : clEnqueueNDRangeKernel(queue->handle, filter->kernels[0], 2, NULL, items, group, 0,
                                        NULL, queue_next_event(queue));
}

bool textbook_enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    struct dimensions size = {frame->from->width, frame->from->height};
    if (!reserve(filter, frame->queue->compute, size, error))
        return false;
    bool images = frame->queue->compute->memory == MEMORY_IMAGE;
    cl_mem drawn = filter->buffers[USER_DRAWN],
           given = images ? frame->from->memory : filter->buffers[USER_GIVEN];
    const size_t origin[3] = {0}, region[3] = {(size_t)size.width, (size_t)size.height, 1};

    /* What the kernel leaves out is black, and never part of an earlier frame. */
    cl_int status = clEnqueueFillImage(frame->queue->handle, drawn, (const float[4]){0}, origin,
                                       region, 0, NULL, queue_next_event(frame->queue));
    if (status == CL_SUCCESS && !images)
        status =
            clEnqueueCopyBufferToImage(frame->queue->handle, frame->from->memory, given, 0, origin,
                                       region, 0, NULL, queue_next_event(frame->queue));
    if (status == CL_SUCCESS)
        status = set_arguments(filter, given, frame->analyses[ANALYSIS_MASK], size);
    if (status == CL_SUCCESS)
        status = launch(filter, frame->queue, size);
    if (status == CL_SUCCESS && !images)
        status = clEnqueueCopyImageToBuffer(frame->queue->handle, drawn, frame->to->memory, origin,
                                            region, 0, 0, NULL, queue_next_event(frame->queue));

    struct launch finish = filter_launch(filter, frame);
    finish.kernel = filter->kernels[1];
    finish.memory[2] = images ? drawn : NULL;
    return opencl_check(status, "run your kernel", error) &&
           queue_launch(frame->queue, &finish, error);
}

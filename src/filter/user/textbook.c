#include "filter/user/textbook.h"

#include "base/numbers.h"
#include "filter/user/user_kernel.h"

/* The filter's memories. The kernel reads frames themselves where they are images. */
enum { DRAWN, GIVEN };

static bool reserve(struct filter *filter, const struct compute *compute, struct dimensions size,
                    struct error *error)
{
    if (!compute->device.images)
        return error_fail(error,
                          "%s has no images, which '%s' needs; use another --device, or write a "
                          "per-pixel function",
                          compute->device.name, user_kernel_of(&filter->spec)->path.text);
    struct compute with_images = *compute;
    with_images.memory = MEMORY_IMAGE;
    for (int i = 0; i <= (compute->memory == MEMORY_IMAGE ? DRAWN : GIVEN); i++) {
        struct surface image = {filter->memories[i], size.width, size.height};
        if (!surface_reserve(&image, &with_images, size.width, size.height, error))
            return false;
        filter->memories[i] = image.memory;
    }
    cl_int status = CL_SUCCESS;
    if (!filter->sampler)
        filter->sampler = clCreateSampler(compute->context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE,
                                          CL_FILTER_NEAREST, &status);
    return opencl_check(status, "create a sampler", error);
}

static cl_int set_arguments(const struct filter *filter, cl_mem source, struct dimensions size)
{
    const struct {
        size_t bytes;
        const void *value;
    } values[] = {
        [ARGUMENT_SOURCE] = {sizeof(cl_mem), &source},
        [ARGUMENT_TARGET] = {sizeof(cl_mem), &filter->memories[DRAWN]},
        [ARGUMENT_SAMPLER] = {sizeof(cl_sampler), &filter->sampler},
        [ARGUMENT_WIDTH] = {sizeof(cl_int), &size.width},
        [ARGUMENT_HEIGHT] = {sizeof(cl_int), &size.height},
    };
    const struct user_kernel *kernel = user_kernel_of(&filter->spec);
    cl_int status = CL_SUCCESS;
    for (int i = 0; i < kernel->argument_count && status == CL_SUCCESS; i++)
        status = clSetKernelArg(filter->kernels[0], (cl_uint)i, values[kernel->arguments[i]].bytes,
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

bool textbook_enqueue(struct filter *filter, struct queue *queue, const struct surface *from,
                      const struct surface *to, struct error *error)
{
    struct dimensions size = {from->width, from->height};
    if (!reserve(filter, queue->compute, size, error))
        return false;
    bool images = queue->compute->memory == MEMORY_IMAGE;
    cl_mem drawn = filter->memories[DRAWN], given = images ? from->memory : filter->memories[GIVEN];
    const size_t origin[3] = {0}, region[3] = {(size_t)size.width, (size_t)size.height, 1};

    /* What the kernel leaves out is black, and never part of an earlier frame. */
    cl_int status = clEnqueueFillImage(queue->handle, drawn, (const float[4]){0}, origin, region, 0,
                                       NULL, queue_next_event(queue));
    if (status == CL_SUCCESS && !images)
        status = clEnqueueCopyBufferToImage(queue->handle, from->memory, given, 0, origin, region,
                                            0, NULL, queue_next_event(queue));
    if (status == CL_SUCCESS)
        status = set_arguments(filter, given, size);
    if (status == CL_SUCCESS)
        status = launch(filter, queue, size);
    if (status == CL_SUCCESS && !images)
        status = clEnqueueCopyImageToBuffer(queue->handle, drawn, to->memory, origin, region, 0, 0,
                                            NULL, queue_next_event(queue));

    struct launch finish = filter_launch(filter, from, to);
    finish.kernel = filter->kernels[1];
    finish.memory[2] = images ? drawn : NULL;
    return opencl_check(status, "run your kernel", error) && queue_launch(queue, &finish, error);
}

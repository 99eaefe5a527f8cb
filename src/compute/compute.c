#include "compute/compute.h"

#include "base/frame.h"
#include "base/system.h"

#include <stdlib.h>
#include <string.h>

static enum lane_kind fastest_lanes(const struct device *device)
{
    /* NVIDIA GPUs have the minimum and maximum of packed halves from Ampere on. */
    if (device->nvidia_generation >= 8)
        return LANES_PACKED;
    bool uses_clang = device_is_pocl(device) || strstr(device->platform, "Intel");
    return device->kind == DEVICE_CPU && uses_clang ? LANES_VECTOR : LANES_STANDARD;
}

static int lane_pixels(const struct device *device, enum lane_kind lanes)
{
    if (lanes != LANES_VECTOR)
        return 1;
    return device->vector_ints >= 16 ? 16 : device->vector_ints >= 8 ? 8 : 4;
}

bool compute_open(struct compute *compute, const struct compute_params *params, struct error *error)
{
    *compute = (struct compute){.memory = params->memory};
    struct device_list list;
    const struct device *device =
        device_list_read(&list, error) ? device_choose(&list, params->device, error) : NULL;
    if (!device)
        return false;
    compute->device = *device;
    if (compute->memory == MEMORY_IMAGE && !device->images)
        return error_fail(error, "%s has no image support; use --memory buffer", device->name);
    if (compute->memory == MEMORY_AUTO)
        compute->memory =
            device->images && device->kind != DEVICE_CPU ? MEMORY_IMAGE : MEMORY_BUFFER;
    compute->lanes = params->standard_lanes ? LANES_STANDARD : fastest_lanes(device);
    compute->lane_pixels = lane_pixels(device, compute->lanes);
    compute->shares_frames = device->kind == DEVICE_INTEGRATED_GPU ||
                             (device->kind == DEVICE_CPU && compute->memory == MEMORY_BUFFER);

    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)device->platform_id, 0};
    cl_int status;
    compute->context = clCreateContext(properties, 1, &device->id, NULL, NULL, &status);
    if (!opencl_check(status, "open the device", error))
        return false;
    compute->map_queue = compute_create_queue(compute, error);
    return compute->map_queue != NULL;
}

void compute_close(struct compute *compute)
{
    if (compute->map_queue)
        clReleaseCommandQueue(compute->map_queue);
    if (compute->context)
        clReleaseContext(compute->context);
    *compute = (struct compute){0};
}

cl_command_queue compute_create_queue(const struct compute *compute, struct error *error)
{
    cl_int status;
    cl_command_queue queue = clCreateCommandQueue(compute->context, compute->device.id,
                                                  CL_QUEUE_PROFILING_ENABLE, &status);
    return opencl_check(status, "create a queue", error) ? queue : NULL;
}

static void CL_CALLBACK free_pages(cl_mem buffer, void *pages)
{
    (void)buffer;
    free(pages);
}

cl_mem compute_create_buffer(const struct compute *compute, size_t bytes, cl_int *status)
{
    if (compute->device.kind != DEVICE_CPU)
        return clCreateBuffer(compute->context, CL_MEM_READ_WRITE, bytes, NULL, status);
    void *pages = system_allocate_pages(bytes);
    *status = CL_OUT_OF_HOST_MEMORY;
    cl_mem buffer =
        pages ? clCreateBuffer(compute->context, CL_MEM_USE_HOST_PTR, bytes, pages, status) : NULL;
    if (buffer)
        *status = clSetMemObjectDestructorCallback(buffer, free_pages, pages);
    if (*status != CL_SUCCESS) {
        opencl_release_memory(&buffer);
        free(pages);
    }
    return buffer;
}

bool compute_works_in_place(const struct compute *compute, enum pixel_format format)
{
    return compute->shares_frames && (format != PIXEL_BGRA || compute->memory == MEMORY_BUFFER);
}

int compute_chunk_pixels(const struct compute *compute)
{
    return compute->lanes == LANES_VECTOR ? compute->lane_pixels : 4;
}

bool compute_check_size(const struct compute *compute, int width, int height, struct error *error)
{
    const struct device *device = &compute->device;
    if (!frame_size_check(width, height, error))
        return false;
    if (compute->memory == MEMORY_IMAGE &&
        ((size_t)width > device->image_width || (size_t)height > device->image_height))
        return error_fail(error,
                          "a %dx%d frame is over the %zux%zu limit for images on %s; use "
                          "--memory buffer or a smaller size",
                          width, height, device->image_width, device->image_height, device->name);
    struct frame_shape shape = {.format = PIXEL_BGRA, .width = width, .height = height};
    if (frame_shape_bytes(shape) > device->allocation_bytes)
        return error_fail(error,
                          "a %dx%d frame is over the limit of %lu MiB on %s; use a smaller size or "
                          "another --device",
                          width, height, (unsigned long)(device->allocation_bytes >> 20),
                          device->name);
    return true;
}

const char *memory_layout_name(enum memory_layout memory)
{
    static const char *const names[] = {"auto", "image", "buffer"};
    return names[memory];
}

const char *lane_kind_name(enum lane_kind lanes)
{
    static const char *const names[] = {"standard", "vector", "packed"};
    return names[lanes];
}

#include "compute/surface.h"

static size_t surface_bytes(const struct surface *surface)
{
    return (size_t)surface->width * (size_t)surface->height * 4;
}

bool surface_reserve(struct surface *surface, const struct compute *compute, int width, int height,
                     struct error *error)
{
    if (surface->memory && surface->width == width && surface->height == height)
        return true;
    surface_release(surface);
    if (!compute_check_size(compute, width, height, error))
        return false;
    *surface = (struct surface){.width = width, .height = height};

    /* This is the only BGRA type that OpenCL guarantees. */
    const cl_image_format format = {CL_BGRA, CL_UNORM_INT8};
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                 .image_width = (size_t)width,
                                 .image_height = (size_t)height};
    cl_int status;
    surface->memory =
        compute->memory == MEMORY_IMAGE
            ? clCreateImage(compute->context, CL_MEM_READ_WRITE, &format, &shape, NULL, &status)
            : compute_create_buffer(compute, surface_bytes(surface), &status);
    return opencl_check(status, "allocate a frame", error);
}

void surface_release(struct surface *surface)
{
    opencl_release_memory(&surface->memory);
}

bool surface_upload(const struct surface *surface, struct queue *queue, const void *pixels,
                    struct error *error)
{
    const size_t origin[3] = {0}, region[3] = {(size_t)surface->width, (size_t)surface->height, 1};
    cl_event *event = queue_next_event(queue);
    cl_int status = queue->compute->memory == MEMORY_IMAGE
                        ? clEnqueueWriteImage(queue->handle, surface->memory, CL_FALSE, origin,
                                              region, 0, 0, pixels, 0, NULL, event)
                        : clEnqueueWriteBuffer(queue->handle, surface->memory, CL_FALSE, 0,
                                               surface_bytes(surface), pixels, 0, NULL, event);
    return opencl_check(status, "upload a frame", error);
}

bool surface_download(const struct surface *surface, struct queue *queue, void *pixels,
                      struct error *error)
{
    const size_t origin[3] = {0}, region[3] = {(size_t)surface->width, (size_t)surface->height, 1};
    cl_event *event = queue_next_event(queue);
    cl_int status = queue->compute->memory == MEMORY_IMAGE
                        ? clEnqueueReadImage(queue->handle, surface->memory, CL_FALSE, origin,
                                             region, 0, 0, pixels, 0, NULL, event)
                        : clEnqueueReadBuffer(queue->handle, surface->memory, CL_FALSE, 0,
                                              surface_bytes(surface), pixels, 0, NULL, event);
    return opencl_check(status, "download a frame", error);
}

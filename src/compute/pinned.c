#include "compute/pinned.h"

#include "base/system.h"

#include <stdlib.h>

enum { PAGE_BYTES = 4096 };

static void *enqueue_map(cl_command_queue queue, const struct frame *frame, cl_bool blocking,
                         cl_event *event, cl_int *status)
{
    return clEnqueueMapBuffer(queue, frame->storage, blocking, CL_MAP_READ | CL_MAP_WRITE, 0,
                              frame->capacity, 0, NULL, event, status);
}

bool pinned_adopt(struct frame *frame, void *pages, struct error *error)
{
    const struct compute *compute = frame->owner;
    cl_int status;
    cl_mem buffer =
        clCreateBuffer(compute->context, pages ? CL_MEM_USE_HOST_PTR : CL_MEM_ALLOC_HOST_PTR,
                       frame->capacity, pages, &status);
    frame->storage = buffer;
    if (status == CL_SUCCESS)
        frame->data = enqueue_map(compute->map_queue, frame, CL_TRUE, NULL, &status);
    if (opencl_check(status, "allocate a pinned frame", error))
        return true;
    opencl_release_memory(&buffer);
    return false;
}

void pinned_disown(const struct frame *frame)
{
    const struct compute *compute = frame->owner;
    clEnqueueUnmapMemObject(compute->map_queue, frame->storage, frame->data, 0, NULL, NULL);
    clFinish(compute->map_queue);
    clReleaseMemObject(frame->storage);
}

static bool allocate(void *context, struct frame *frame, struct error *error)
{
    (void)context;
    const struct compute *compute = frame->owner;
    /* A GPU's driver makes a hidden copy of memory that does not fill whole pages. */
    if (compute->shares_frames && compute->device.kind != DEVICE_CPU)
        frame->capacity = ((frame->capacity - 1) | (PAGE_BYTES - 1)) + 1;
    /* Only a buffer over our own memory is sure to be mapped at the same address each time. */
    void *pages = compute->shares_frames ? system_allocate_pages(frame->capacity) : NULL;
    if (compute->shares_frames && !pages)
        return error_memory(error);
    if (pinned_adopt(frame, pages, error))
        return true;
    if (!device_is_gpu(&compute->device)) {
        free(pages);
        return false;
    }
    /* The source must keep delivering while a GPU fails, so it gets ordinary memory. Transfers
     * still work with that, and lending it fails on the thread that can give the device up. */
    frame->storage = NULL;
    frame->data = pages ? pages : system_allocate_pages(frame->capacity);
    return frame->data || error_memory(error);
}

static void free_frame(void *context, struct frame *frame)
{
    (void)context;
    const struct compute *compute = frame->owner;
    if (frame->storage)
        pinned_disown(frame);
    if (compute->shares_frames || !frame->storage)
        free(frame->data);
}

struct frame_allocator pinned_allocator(const struct compute *compute)
{
    return (struct frame_allocator){.allocate = allocate, .free = free_frame, .owner = compute};
}

bool pinned_lend(const struct frame *frame, struct queue *queue, struct error *error)
{
    cl_int status = frame->storage
                        ? clEnqueueUnmapMemObject(queue->handle, frame->storage, frame->data, 0,
                                                  NULL, queue_next_event(queue))
                        : CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return opencl_check(status, "hand a frame to the device", error);
}

bool pinned_reclaim(const struct frame *frame, struct queue *queue, struct error *error)
{
    cl_int status;
    enqueue_map(queue->handle, frame, CL_FALSE, queue_next_event(queue), &status);
    return opencl_check(status, "take a frame back from the device", error);
}

bool pinned_upload(const struct frame *frame, struct queue *queue, cl_mem to, struct error *error)
{
    cl_int status =
        clEnqueueWriteBuffer(queue->handle, to, CL_FALSE, 0, frame_shape_bytes(frame->shape),
                             frame->data, 0, NULL, queue_next_event(queue));
    return opencl_check(status, "upload a frame", error);
}

bool pinned_download(struct frame *frame, struct queue *queue, cl_mem from, struct error *error)
{
    cl_int status =
        clEnqueueReadBuffer(queue->handle, from, CL_FALSE, 0, frame_shape_bytes(frame->shape),
                            frame->data, 0, NULL, queue_next_event(queue));
    return opencl_check(status, "download a frame", error);
}

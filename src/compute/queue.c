#include "compute/queue.h"

#include "base/numbers.h"

#include <string.h>

void launch_add(struct launch *launch, int value)
{
    launch->values[launch->value_count++] = value;
}

void launch_add_float(struct launch *launch, double value)
{
    memcpy(&launch->values[launch->value_count++], &(float){(float)value}, sizeof(float));
}

bool queue_open(struct queue *queue, const struct compute *compute, struct error *error)
{
    *queue = (struct queue){.compute = compute, .handle = compute_create_queue(compute, error)};
    return queue->handle != NULL;
}

void queue_close(struct queue *queue)
{
    if (queue->handle) {
        clFinish(queue->handle);
        clReleaseCommandQueue(queue->handle);
    }
    opencl_release_memory(&queue->scratch);
    *queue = (struct queue){0};
}

static cl_int set_arguments(const struct launch *launch)
{
    cl_int status = CL_SUCCESS;
    cl_uint index = 0;
    for (int i = 0; i < COUNT_OF(launch->memory) && launch->memory[i] && status == CL_SUCCESS; i++)
        status = clSetKernelArg(launch->kernel, index++, sizeof(cl_mem), &launch->memory[i]);
    for (int i = 0; i < launch->value_count && status == CL_SUCCESS; i++)
        status = clSetKernelArg(launch->kernel, index++, sizeof(cl_int), &launch->values[i]);
    return status;
}

bool queue_launch(struct queue *queue, const struct launch *launch, struct error *error)
{
    /* Each kernel declares its work-group size, to which its tiling is fitted. */
    size_t group[3];
    cl_int status =
        clGetKernelWorkGroupInfo(launch->kernel, queue->compute->device.id,
                                 CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof group, group, NULL);
    if (status == CL_SUCCESS)
        status = set_arguments(launch);
    if (status == CL_SUCCESS) {
        size_t items[2] = {group[0] * (size_t)launch->groups[0],
                           group[1] * (size_t)launch->groups[1]};
        status = clEnqueueNDRangeKernel(queue->handle, launch->kernel, 2, NULL, items, group, 0,
                                        NULL, queue_next_event(queue));
    }
    return opencl_check(status, "run a kernel", error);
}

bool queue_flush(struct queue *queue, struct error *error)
{
    return opencl_check(clFlush(queue->handle), "start a frame", error);
}

static void check_events(struct queue *queue)
{
    if (queue->unchecked_count > 0 && queue->failure == CL_SUCCESS)
        queue->failure = clWaitForEvents((cl_uint)queue->unchecked_count, queue->unchecked);
    while (queue->unchecked_count > 0)
        clReleaseEvent(queue->unchecked[--queue->unchecked_count]);
}

static void keep_newest_event(struct queue *queue)
{
    if (queue->unchecked_count == QUEUE_EVENTS)
        check_events(queue);
    if (queue->newest && *queue->newest)
        clRetainEvent(queue->unchecked[queue->unchecked_count++] = *queue->newest);
    queue->newest = NULL;
}

bool queue_finish(struct queue *queue, struct error *error)
{
    cl_int status = clFinish(queue->handle);
    keep_newest_event(queue);
    check_events(queue);
    status = status == CL_SUCCESS ? queue->failure : status;
    queue->failure = CL_SUCCESS;
    return opencl_check(status, "finish a frame", error);
}

cl_mem queue_scratch(struct queue *queue, size_t bytes, struct error *error)
{
    if (queue->scratch && queue->scratch_bytes >= bytes)
        return queue->scratch;
    opencl_release_memory(&queue->scratch);
    cl_int status;
    queue->scratch = compute_create_buffer(queue->compute, bytes, &status);
    queue->scratch_bytes = bytes;
    return opencl_check(status, "allocate a filter's working memory", error) ? queue->scratch
                                                                             : NULL;
}

static void release_event(cl_event *event)
{
    if (*event)
        clReleaseEvent(*event);
    *event = NULL;
}

cl_event *queue_next_event(struct queue *queue)
{
    keep_newest_event(queue);
    struct span *span = queue->span;
    if (!span)
        return NULL;
    release_event(&span->last);
    return queue->newest = span->first ? &span->last : &span->first;
}

double span_take_ms(struct span *span)
{
    cl_ulong start = 0, end = 0;
    if (span->first) {
        clGetEventProfilingInfo(span->first, CL_PROFILING_COMMAND_START, sizeof start, &start,
                                NULL);
        clGetEventProfilingInfo(span->last ? span->last : span->first, CL_PROFILING_COMMAND_END,
                                sizeof end, &end, NULL);
    }
    release_event(&span->first);
    release_event(&span->last);
    return start > 0 && end > start ? (double)(end - start) * 1e-6 : 0;
}

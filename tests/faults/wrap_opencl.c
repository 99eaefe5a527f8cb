/* Every OpenCL call that the program makes. Objects are also counted, since the leak checker has to
 * pass over all that a driver allocates. */
#include "compute/opencl.h"
#include "faults/faults.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_long objects;

__attribute__((destructor)) static void check_objects(void)
{
    if (objects == 0)
        return;
    fprintf(stderr, "%ld OpenCL objects are not released\n", (long)objects);
    abort();
}

static void *refuse(cl_int *status)
{
    if (status)
        *status = CL_OUT_OF_RESOURCES;
    return NULL;
}

#define ASK(name, parameters, arguments)                                                           \
    WRAP(name, cl_int, parameters, arguments, CL_OUT_OF_RESOURCES)

/* `made` tells from the `result` whether there is one more object. */
#define COUNTED(name, type, parameters, arguments, failure, made)                                  \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        type result = faults_strike(#name) ? (failure) : __real_##name arguments;                  \
        objects += (made);                                                                         \
        return result;                                                                             \
    }

#define LIST(...) __VA_ARGS__
#define CREATE(name, type, parameters, arguments)                                                  \
    COUNTED(name, type, (LIST parameters, cl_int * status), (LIST arguments, status),              \
            refuse(status), result != NULL)

#define WAITS cl_uint count, const cl_event *waits, cl_event *event
#define ENQUEUE(name, parameters, arguments)                                                       \
    COUNTED(name, cl_int, (cl_command_queue queue, LIST parameters, WAITS),                        \
            (queue, LIST arguments, count, waits, event), CL_OUT_OF_RESOURCES,                     \
            event &&result == CL_SUCCESS)

#define INFO(name, parameters, arguments)                                                          \
    ASK(name, (LIST parameters, cl_uint what, size_t room, void *value, size_t *bytes),            \
        (LIST arguments, what, room, value, bytes))

/* These have no failure that a caller could act on. */
#define REFER(name, type, change)                                                                  \
    cl_int __real_##name(type object);                                                             \
    cl_int __wrap_##name(type object)                                                              \
    {                                                                                              \
        objects += (change);                                                                       \
        return __real_##name(object);                                                              \
    }

typedef const size_t *sizes;

ASK(clGetPlatformIDs, (cl_uint a, cl_platform_id *b, cl_uint *c), (a, b, c))
ASK(clGetDeviceIDs, (cl_platform_id a, cl_device_type b, cl_uint c, cl_device_id *d, cl_uint *e),
    (a, b, c, d, e))
ASK(clBuildProgram,
    (cl_program a, cl_uint b, const cl_device_id *c, const char *d, void *e, void *f),
    (a, b, c, d, e, f))
ASK(clSetKernelArg, (cl_kernel a, cl_uint b, size_t c, const void *d), (a, b, c, d))
ASK(clSetMemObjectDestructorCallback, (cl_mem a, void *b, void *c), (a, b, c))
ASK(clFlush, (cl_command_queue a), (a))
/* A queue that reports a failure has stopped working. */
WRAP(clFinish, cl_int, (cl_command_queue a), (a), (__real_clFinish(a), CL_OUT_OF_RESOURCES))
WRAP(clWaitForEvents, cl_int, (cl_uint a, const cl_event *b), (a, b),
     (__real_clWaitForEvents(a, b), CL_OUT_OF_RESOURCES))

INFO(clGetPlatformInfo, (cl_platform_id a), (a))
INFO(clGetDeviceInfo, (cl_device_id a), (a))
INFO(clGetProgramInfo, (cl_program a), (a))
INFO(clGetProgramBuildInfo, (cl_program a, cl_device_id b), (a, b))
INFO(clGetKernelWorkGroupInfo, (cl_kernel a, cl_device_id b), (a, b))
INFO(clGetEventInfo, (cl_event a), (a))
INFO(clGetEventProfilingInfo, (cl_event a), (a))

CREATE(clCreateContext, cl_context,
       (const cl_context_properties *a, cl_uint b, const cl_device_id *c, void *d, void *e),
       (a, b, c, d, e))
CREATE(clCreateCommandQueue, cl_command_queue, (cl_context a, cl_device_id b, cl_bitfield c),
       (a, b, c))
CREATE(clCreateBuffer, cl_mem, (cl_context a, cl_mem_flags b, size_t c, void *d), (a, b, c, d))
CREATE(clCreateImage, cl_mem,
       (cl_context a, cl_mem_flags b, const cl_image_format *c, const cl_image_desc *d, void *e),
       (a, b, c, d, e))
CREATE(clCreateSampler, cl_sampler, (cl_context a, cl_bool b, cl_uint c, cl_uint d), (a, b, c, d))
CREATE(clCreateProgramWithSource, cl_program, (cl_context a, cl_uint b, const char **c, sizes d),
       (a, b, c, d))
CREATE(clCreateProgramWithBinary, cl_program,
       (cl_context a, cl_uint b, const cl_device_id *c, sizes d, const unsigned char **e,
        cl_int *f),
       (a, b, c, d, e, f))
CREATE(clCreateKernel, cl_kernel, (cl_program a, const char *b), (a, b))

/* A kernel may also be taken, and then terminated. Only its event tells. */
static cl_int terminate(cl_command_queue queue, cl_event *event)
{
    cl_context context;
    if (!event || clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL))
        return CL_OUT_OF_RESOURCES;
    *event = clCreateUserEvent(context, NULL);
    return clSetUserEventStatus(*event, CL_OUT_OF_RESOURCES);
}

COUNTED(clEnqueueNDRangeKernel, cl_int,
        (cl_command_queue queue, cl_kernel a, cl_uint b, sizes c, sizes d, sizes e, WAITS),
        (queue, a, b, c, d, e, count, waits, event), terminate(queue, event),
        event &&result == CL_SUCCESS)
ENQUEUE(clEnqueueReadBuffer, (cl_mem a, cl_bool b, size_t c, size_t d, void *e), (a, b, c, d, e))
ENQUEUE(clEnqueueWriteBuffer, (cl_mem a, cl_bool b, size_t c, size_t d, const void *e),
        (a, b, c, d, e))
ENQUEUE(clEnqueueReadImage, (cl_mem a, cl_bool b, sizes c, sizes d, size_t e, size_t f, void *g),
        (a, b, c, d, e, f, g))
ENQUEUE(clEnqueueWriteImage,
        (cl_mem a, cl_bool b, sizes c, sizes d, size_t e, size_t f, const void *g),
        (a, b, c, d, e, f, g))
ENQUEUE(clEnqueueFillBuffer, (cl_mem a, const void *b, size_t c, size_t d, size_t e),
        (a, b, c, d, e))
ENQUEUE(clEnqueueFillImage, (cl_mem a, const void *b, sizes c, sizes d), (a, b, c, d))
ENQUEUE(clEnqueueCopyBufferToImage, (cl_mem a, cl_mem b, size_t c, sizes d, sizes e),
        (a, b, c, d, e))
ENQUEUE(clEnqueueCopyImageToBuffer, (cl_mem a, cl_mem b, sizes c, sizes d, size_t e),
        (a, b, c, d, e))
ENQUEUE(clEnqueueUnmapMemObject, (cl_mem a, void *b), (a, b))
COUNTED(clEnqueueMapBuffer, void *,
        (cl_command_queue a, cl_mem b, cl_bool c, cl_map_flags d, size_t e, size_t f, WAITS,
         cl_int *status),
        (a, b, c, d, e, f, count, waits, event, status), refuse(status), event &&result)

REFER(clReleaseContext, cl_context, -1)
REFER(clReleaseCommandQueue, cl_command_queue, -1)
REFER(clReleaseMemObject, cl_mem, -1)
REFER(clReleaseSampler, cl_sampler, -1)
REFER(clReleaseProgram, cl_program, -1)
REFER(clReleaseKernel, cl_kernel, -1)
REFER(clReleaseEvent, cl_event, -1)
REFER(clRetainEvent, cl_event, +1)
REFER(clRetainMemObject, cl_mem, +1)

/* An OpenCL layer that passes off the first device as a GPU, with the fault that MOCK_GPU names.
 *
 *     MOCK_GPU          words: `integrated` (else it is discrete), and any of
 *         refuses-reads     reading back without blocking fails, as Intel's driver may do
 *         refuses-copies    no buffer is read or written by a command
 *         refuses-pages     no buffer can lie in the program's own memory, and it says so
 *         pins-little       no buffer of over 1 MiB can lie in the host's memory
 *         miscompiles       the median makes one column of an image one level too red
 *         crashes           building a program ends the process
 *         tires=N           the Nth launch for a frame 96 pixels wide fails, and all after it
 *     MOCK_GPU_DRIVER   its driver's version
 */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_layer.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

enum { TIRING_WIDTH = 96 };

static cl_icd_dispatch real, ours;
static cl_device_id gpu;
static const char *words = "";
static atomic_long tiring_launches;

static bool has(const char *word)
{
    return strstr(words, word) != NULL;
}

static bool is_gpu_context(cl_context context)
{
    cl_device_id device = NULL;
    real.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL);
    return device == gpu;
}

static bool is_gpu_queue(cl_command_queue queue)
{
    cl_device_id device = NULL;
    real.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    return device == gpu;
}

static cl_int answer(const void *data, size_t bytes, size_t room, void *value, size_t *length)
{
    if (value && room < bytes)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, data, bytes);
    if (length)
        *length = bytes;
    return CL_SUCCESS;
}

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                          cl_device_id *devices, cl_uint *count)
{
    cl_int status = real.clGetDeviceIDs(platform, type, room, devices, count);
    if (status == CL_SUCCESS && devices && !gpu)
        gpu = devices[0];
    return status;
}

static cl_int get_info(cl_device_id device, cl_device_info what, size_t room, void *value,
                       size_t *length)
{
    const char *driver = getenv("MOCK_GPU_DRIVER");
    if (device == gpu && what == CL_DEVICE_TYPE)
        return answer(&(cl_device_type){CL_DEVICE_TYPE_GPU}, sizeof(cl_device_type), room, value,
                      length);
    if (device == gpu && what == CL_DEVICE_HOST_UNIFIED_MEMORY)
        return answer(&(cl_bool){has("integrated")}, sizeof(cl_bool), room, value, length);
    if (device == gpu && what == CL_DEVICE_NAME)
        return answer("Mock GPU", sizeof "Mock GPU", room, value, length);
    if (device == gpu && what == CL_DRIVER_VERSION && driver)
        return answer(driver, strlen(driver) + 1, room, value, length);
    return real.clGetDeviceInfo(device, what, room, value, length);
}

static cl_program create_program(cl_context context, cl_uint count, const char **texts,
                                 const size_t *lengths, cl_int *status)
{
    if (has("crashes") && is_gpu_context(context))
        raise(SIGKILL); /* a sanitizer would report any other end */
    if (!has("miscompiles") || !is_gpu_context(context) || !strstr(texts[0], "median"))
        return real.clCreateProgramWithSource(context, count, texts, lengths, status);
    static const char error[] =
        "static void miswrite(write_only image2d_t image, int2 at, float4 value) {\n"
        "    write_imagef(image, at, value + (float4)((at.x == 300) / 255.0f, 0, 0, 0));\n"
        "}\n#undef write_imagef\n#define write_imagef miswrite\n";
    return real.clCreateProgramWithSource(context, 2, (const char *[]){error, texts[0]}, NULL,
                                          status);
}

#define WAITS cl_uint count, const cl_event *waits, cl_event *event

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t bytes, void *to, WAITS)
{
    if ((has("refuses-copies") || (has("refuses-reads") && !blocks)) && is_gpu_queue(queue))
        return CL_OUT_OF_RESOURCES;
    return real.clEnqueueReadBuffer(queue, buffer, blocks, offset, bytes, to, count, waits, event);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t bytes, const void *from, WAITS)
{
    if (has("refuses-copies") && is_gpu_queue(queue))
        return CL_OUT_OF_RESOURCES;
    return real.clEnqueueWriteBuffer(queue, buffer, blocks, offset, bytes, from, count, waits,
                                     event);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *pages,
                            cl_int *status)
{
    bool on_host = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR);
    bool refused = (has("refuses-pages") && pages && on_host) ||
                   (has("pins-little") && on_host && bytes > 1 << 20);
    if (!refused || !is_gpu_context(context))
        return real.clCreateBuffer(context, flags, bytes, pages, status);
    fputs("mock GPU: pages refused\n", stderr);
    *status = CL_INVALID_HOST_PTR;
    return NULL;
}

/* A kernel's first value after its memory is the frame's width, and the same thread launches it. */
static _Thread_local bool tiring, has_width;

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t bytes, const void *value)
{
    if (index == 0)
        tiring = has_width = false;
    if (!has_width && bytes == sizeof(int)) {
        has_width = true;
        tiring = *(const int *)value == TIRING_WIDTH;
    }
    return real.clSetKernelArg(kernel, index, bytes, value);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
                     const size_t *items, const size_t *group, WAITS)
{
    const char *limit = strstr(words, "tires=");
    if (limit && tiring && is_gpu_queue(queue) &&
        ++tiring_launches >= strtol(limit + strlen("tires="), NULL, 10))
        return CL_OUT_OF_RESOURCES;
    return real.clEnqueueNDRangeKernel(queue, kernel, axes, offset, items, group, count, waits,
                                       event);
}

EXPORTED cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret)
{
    if (param_name != CL_LAYER_API_VERSION)
        return CL_INVALID_VALUE;
    return answer(&(cl_layer_api_version){CL_LAYER_API_VERSION_100}, sizeof(cl_layer_api_version),
                  param_value_size, param_value, param_value_size_ret);
}

EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                            cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    *num_entries_ret = sizeof real / sizeof(void *);
    if (num_entries < *num_entries_ret)
        return CL_INVALID_VALUE;
    const char *setting = getenv("MOCK_GPU");
    words = setting ? setting : "";
    ours = real = *target_dispatch;
    ours.clGetDeviceIDs = get_devices;
    ours.clGetDeviceInfo = get_info;
    ours.clCreateProgramWithSource = create_program;
    ours.clCreateBuffer = create_buffer;
    ours.clEnqueueReadBuffer = read_buffer;
    ours.clEnqueueWriteBuffer = write_buffer;
    ours.clSetKernelArg = set_argument;
    ours.clEnqueueNDRangeKernel = launch;
    *layer_dispatch_ret = &ours;
    return CL_SUCCESS;
}

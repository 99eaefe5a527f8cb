/* Loads the OpenCL drivers, and reads what each of their devices can do. */
#include "compute/device.h"

#include "base/numbers.h"
#include "base/system.h"
#include "base/text.h"
#include "compute/missing_driver.h"
#include "compute/pocl_cache.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* These come from OpenCL 2.0, whose names the 1.2 headers hide. */
enum { QUERY_SVM = 0x1053, SVM_COARSE_BUFFER = 1, SVM_FINE_BUFFER = 2, SVM_FINE_SYSTEM = 4 };

/* A property that the device does not know leaves `value` as it was. */
#define READ(device, property, value)                                                              \
    clGetDeviceInfo((device)->id, property, sizeof(value), &(value), NULL)

static void read_text(const struct device *device, cl_device_info property, char *text)
{
    char raw[DEVICE_TEXT] = "";
    READ(device, property, raw);
    snprintf(text, DEVICE_TEXT, "%s", text_trim(raw));
}

static enum device_kind read_kind(const struct device *device)
{
    cl_device_type type = 0;
    cl_bool shares_host_memory = CL_FALSE;
    READ(device, CL_DEVICE_TYPE, type);
    READ(device, CL_DEVICE_HOST_UNIFIED_MEMORY, shares_host_memory);
    switch (type & ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT) {
    case CL_DEVICE_TYPE_GPU:
        return shares_host_memory ? DEVICE_INTEGRATED_GPU : DEVICE_DISCRETE_GPU;
    case CL_DEVICE_TYPE_CPU:
        return DEVICE_CPU;
    default:
        return DEVICE_OTHER; /* accelerators, and simulators that claim every type */
    }
}

static const char *read_rejection(const struct device *device)
{
    cl_bool available = CL_FALSE, compiler = CL_FALSE, little_endian = CL_FALSE;
    char language[DEVICE_TEXT];
    READ(device, CL_DEVICE_AVAILABLE, available);
    READ(device, CL_DEVICE_COMPILER_AVAILABLE, compiler);
    READ(device, CL_DEVICE_ENDIAN_LITTLE, little_endian);
    read_text(device, CL_DEVICE_OPENCL_C_VERSION, language);
    if (!available)
        return "its driver reports it as unavailable";
    if (!compiler)
        return "its driver has no compiler";
    if (!little_endian)
        return "it is big-endian";
    if (strcmp(language, "OpenCL C 1.2") < 0)
        return "its driver is older than OpenCL 1.2";
    if (device->group_items < 128 || device->local_bytes < 32 << 10)
        return "it lacks work-groups of 128 items with 32 KiB of local memory";
    if (device_is_pocl(device) && !pocl_cache_is_usable())
        return "it has no room for its cache, so free some space or set POCL_CACHE_DIR";
    return NULL;
}

static const char *read_svm(const struct device *device)
{
    cl_bitfield svm = 0;
    READ(device, QUERY_SVM, svm);
    return svm & SVM_FINE_SYSTEM     ? "fine-grained system"
           : svm & SVM_FINE_BUFFER   ? "fine-grained buffer"
           : svm & SVM_COARSE_BUFFER ? "coarse-grained buffer"
                                     : "none";
}

static void describe(struct device *device)
{
    read_text(device, CL_DEVICE_NAME, device->name);
    read_text(device, CL_DEVICE_VENDOR, device->vendor);
    read_text(device, CL_DRIVER_VERSION, device->driver);
    device->kind = read_kind(device);
    device->svm = read_svm(device);

    cl_bool images = CL_FALSE;
    READ(device, CL_DEVICE_IMAGE_SUPPORT, images);
    device->images = images;
    READ(device, CL_DEVICE_IMAGE2D_MAX_WIDTH, device->image_width);
    READ(device, CL_DEVICE_IMAGE2D_MAX_HEIGHT, device->image_height);
    READ(device, CL_DEVICE_VENDOR_ID, device->vendor_id);
    READ(device, CL_DEVICE_MAX_COMPUTE_UNITS, device->compute_units);
    READ(device, CL_DEVICE_MAX_CLOCK_FREQUENCY, device->clock_mhz);
    READ(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, device->vector_ints);
    READ(device, CL_DEVICE_GLOBAL_MEM_SIZE, device->global_bytes);
    READ(device, CL_DEVICE_LOCAL_MEM_SIZE, device->local_bytes);
    READ(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->allocation_bytes);
    READ(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, device->group_items);
    /* Other drivers for NVIDIA cards answer this query too, but take no PTX. */
    if (strcmp(device->platform, "NVIDIA CUDA") == 0)
        READ(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, device->nvidia_generation);
    device->rejection = read_rejection(device);
}

static void add_devices(struct device_list *list, cl_platform_id platform)
{
    char name[DEVICE_TEXT] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    list->has_rusticl |= strcmp(name, "rusticl") == 0;
    cl_device_id ids[DEVICE_LIST_CAPACITY];
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, COUNT_OF(ids), ids, &count) != CL_SUCCESS)
        return; /* a driver without its hardware */
    for (cl_uint i = 0; i < count && list->count < DEVICE_LIST_CAPACITY; i++) {
        struct device *device = &list->devices[list->count];
        *device = (struct device){.platform_id = platform, .id = ids[i], .index = list->count++};
        memcpy(device->platform, name, sizeof name);
        describe(device);
    }
}

/* PoCL wakes all its workers twice for each kernel, and a call has some 40 kernels in a frame. The
 * call's own program needs processors too. */
static void limit_workers(void)
{
    static const char *const counts[] = {"1", "1", "2", "3", "4"};
    int half = min_int(system_count_processors() / 2, COUNT_OF(counts) - 1);
    setenv("POCL_MAX_PTHREAD_COUNT", counts[half], 0);
}

void device_configure_drivers(bool for_call)
{
    setenv("RUSTICL_ENABLE", RUSTICL_DRIVERS, 0);
    pocl_cache_rescue();
    if (for_call)
        limit_workers();
    /* PoCL's workers tend to wake on one core, which doubles the time of short kernels. It can bind
     * them to the first cores, which is right only where there is one worker for each. */
    if (system_has_all_processors() && !getenv("POCL_MAX_PTHREAD_COUNT"))
        setenv("POCL_AFFINITY", "1", 0);
    /* A program's binary has code for any size of work-group. Generating more for the size in use
     * would double the first build, and is no faster. */
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
}

/* The loader that comes with CUDA cuts this list of drivers short, in the environment itself, and
 * child processes would lose all but the first. */
static cl_uint read_platforms(cl_platform_id *platforms, cl_uint capacity)
{
    char *drivers = getenv("OCL_ICD_FILENAMES"), *whole = drivers ? strdup(drivers) : NULL;
    cl_uint count = 0;
    if (clGetPlatformIDs(capacity, platforms, &count) != CL_SUCCESS)
        count = 0;
    if (whole && strcmp(drivers, whole) != 0)
        memcpy(drivers, whole, strlen(whole) + 1);
    free(whole);
    return count;
}

bool device_list_read(struct device_list *list, struct error *error)
{
    cl_platform_id platforms[16];
    cl_uint count = read_platforms(platforms, COUNT_OF(platforms));
    list->count = 0;
    list->has_rusticl = false;
    for (int i = 0; i < min_int((int)count, COUNT_OF(platforms)); i++)
        add_devices(list, platforms[i]);
    if (list->count > 0)
        return true;
    struct error advice;
    bool advised = missing_driver_find(list, "", &advice);
    return error_fail(error,
                      "no OpenCL %s found; install your GPU's OpenCL driver, or one for the CPU "
                      "with `sudo apt install pocl-opencl-icd`%s%s",
                      count ? "device" : "platform", advised ? "; " : "",
                      advised ? advice.text : "");
}

/* The OpenCL devices of all platforms, and the choice among them. */
#pragma once

#include "compute/opencl.h"

/* The kinds are listed in order of preference. */
enum device_kind { DEVICE_DISCRETE_GPU, DEVICE_INTEGRATED_GPU, DEVICE_CPU, DEVICE_OTHER };

enum { DEVICE_TEXT = 256, DEVICE_LIST_CAPACITY = 32 };

struct device {
    cl_platform_id platform_id;
    cl_device_id id;
    int index; /* in the list */
    enum device_kind kind;
    char name[DEVICE_TEXT], vendor[DEVICE_TEXT], platform[DEVICE_TEXT], driver[DEVICE_TEXT];
    const char *rejection; /* why it cannot be used, or NULL */

    cl_uint vendor_id;
    cl_uint compute_units, clock_mhz;
    cl_uint vector_ints;       /* 32-bit values in a native vector */
    cl_uint nvidia_generation; /* major compute capability; 0 for other makers */
    cl_ulong global_bytes, local_bytes, allocation_bytes;
    size_t group_items;
    bool images;
    size_t image_width, image_height;
    const char *svm; /* the finest kind of shared virtual memory, or "none" */
};

struct device_list {
    struct device devices[DEVICE_LIST_CAPACITY];
    int count;
    bool has_rusticl; /* Mesa's driver is installed, whether or not it offers a device */
};

/* Sets the environment variables that drivers read when they load. Call it first, before any thread
 * starts. A run that is `for_call` shares the processor with the call's own program. */
void device_configure_drivers(bool for_call);

/* Fails where there is no device at all. The first call loads the drivers, which change the
 * environment, so it too must come before any thread starts. Later calls suit any thread. */
bool device_list_read(struct device_list *list, struct error *error);

/* `wish` is the text of --device. */
const struct device *device_choose(const struct device_list *list, const char *wish,
                                   struct error *error);

const char *device_kind_name(enum device_kind kind);
bool device_is_gpu(const struct device *device);
bool device_is_pocl(const struct device *device);

#include "compute/device.h"

#include <string.h>

const char *device_kind_name(enum device_kind kind)
{
    static const char *const names[] = {"discrete GPU", "integrated GPU", "CPU", "other"};
    return names[kind];
}

bool device_is_gpu(const struct device *device)
{
    return device->kind == DEVICE_DISCRETE_GPU || device->kind == DEVICE_INTEGRATED_GPU;
}

bool device_is_pocl(const struct device *device)
{
    return strcmp(device->platform, "Portable Computing Language") == 0;
}

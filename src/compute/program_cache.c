#include "compute/program_cache.h"

#include "compute/cache.h"
#include "compute/pocl_repair.h"

#include <stdlib.h>

cl_program program_cache_load(const struct compute *compute, const char *source)
{
    const struct device *device = &compute->device;
    size_t bytes;
    uint8_t *binary = device->kind == DEVICE_CPU ? cache_read(device, source, &bytes) : NULL;
    if (!binary)
        return NULL;
    if (device_is_pocl(device))
        pocl_repair_program(binary, bytes);
    cl_program program = clCreateProgramWithBinary(compute->context, 1, &device->id, &bytes,
                                                   &(const uint8_t *){binary}, NULL, NULL);
    free(binary);
    return program;
}

void program_cache_store(const struct compute *compute, const char *source, cl_program program)
{
    if (compute->device.kind != DEVICE_CPU)
        return;
    size_t bytes = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL);
    uint8_t *binary = bytes > 0 ? malloc(bytes) : NULL;
    if (binary &&
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS)
        cache_write(&compute->device, source, binary, bytes);
    free(binary);
}

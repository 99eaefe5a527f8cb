#include "compute/program.h"

#include "base/numbers.h"
#include "embedded.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Warnings are off because PoCL prints their count on standard error. */
static const char build_options[] = "-cl-std=CL1.2 -w";

static void explain_failure(const struct compute *compute, cl_program program, struct error *error)
{
    cl_device_id device = compute->device.id;
    size_t bytes = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = calloc(bytes + 1, 1);
    if (!log)
        return;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    error_set(error, EXIT_FAILED,
              "%s cannot compile a kernel; try another --device. " PROGRAM_LOG_FOLLOWS "%s",
              compute->device.name, log);
    free(log);
}

static cl_program build(const struct compute *compute, const char **parts, cl_uint count,
                        struct error *error)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(compute->context, count, parts, NULL, &status);
    if (!opencl_check(status, "load a kernel", error))
        return NULL;
    status = clBuildProgram(program, 1, &compute->device.id, build_options, NULL, NULL);
    if (opencl_check(status, "build a kernel", error))
        return program;
    if (status == CL_BUILD_PROGRAM_FAILURE)
        explain_failure(compute, program, error);
    clReleaseProgram(program);
    return NULL;
}

cl_program program_build(const struct compute *compute, const char *source, struct error *error)
{
    char settings[256];
    snprintf(settings, sizeof settings,
             "#define LANES %d\n#define VECTOR_LANES %d\n#define PACKED_LANES %d\n"
             "#define NVIDIA_GENERATION %u\n#define IMAGE_FRAMES %d\n",
             compute->lane_pixels, compute->lanes == LANES_VECTOR, compute->lanes == LANES_PACKED,
             compute->device.nvidia_generation, compute->memory == MEMORY_IMAGE);
    const char *parts[] = {settings, embedded_lanes_cl, embedded_frame_cl, source};
    return build(compute, parts, COUNT_OF(parts), error);
}

cl_program program_build_alone(const struct compute *compute, const char *source,
                               struct error *error)
{
    return build(compute, &source, 1, error);
}

cl_kernel program_create_kernel(cl_program program, const char *name, struct error *error)
{
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    return opencl_check(status, "create a kernel", error) ? kernel : NULL;
}

#include "compute/program.h"

#include "compute/pocl_repair.h"
#include "compute/program_cache.h"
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

static cl_program compile(const struct compute *compute, const char *source, struct error *error)
{
    if (device_is_pocl(&compute->device))
        pocl_repair_all();
    cl_int status;
    cl_program program = clCreateProgramWithSource(compute->context, 1, &source, NULL, &status);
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

static cl_program load(const struct compute *compute, const char *source)
{
    cl_program program = program_cache_load(compute, source);
    if (!program ||
        clBuildProgram(program, 1, &compute->device.id, build_options, NULL, NULL) == CL_SUCCESS)
        return program;
    clReleaseProgram(program);
    return NULL;
}

static cl_program load_or_compile(const struct compute *compute, const char *source,
                                  struct error *error)
{
    cl_program program = load(compute, source);
    if (!program && (program = compile(compute, source, error)))
        program_cache_store(compute, source, program);
    return program;
}

/* Puts the settings and headers before the source, in memory for free(); or gives NULL. */
static char *with_headers(const struct compute *compute, const char *source)
{
    char *whole;
    int length =
        asprintf(&whole,
                 "#define LANES %d\n#define VECTOR_LANES %d\n#define PACKED_LANES %d\n"
                 "#define NVIDIA_GENERATION %u\n#define IMAGE_FRAMES %d\n%s%s%s",
                 compute->lane_pixels, compute->lanes == LANES_VECTOR,
                 compute->lanes == LANES_PACKED, compute->device.nvidia_generation,
                 compute->memory == MEMORY_IMAGE, embedded_lanes_cl, embedded_frame_cl, source);
    return length < 0 ? NULL : whole;
}

cl_program program_load(const struct compute *compute, const char *source)
{
    char *whole = with_headers(compute, source);
    cl_program program = whole ? load(compute, whole) : NULL;
    free(whole);
    return program;
}

cl_program program_build(const struct compute *compute, const char *source, struct error *error)
{
    char *whole = with_headers(compute, source);
    if (!whole) {
        (void)error_memory(error);
        return NULL;
    }
    cl_program program = load_or_compile(compute, whole, error);
    free(whole);
    return program;
}

cl_program program_build_alone(const struct compute *compute, const char *source,
                               struct error *error)
{
    /* A source that includes a file is not cached, as a change there would go unnoticed. */
    bool self_contained = !strstr(source, "include") && !strstr(source, "import");
    return (self_contained ? load_or_compile : compile)(compute, source, error);
}

cl_kernel program_create_kernel(cl_program program, const char *name, struct error *error)
{
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    return opencl_check(status, "create a kernel", error) ? kernel : NULL;
}

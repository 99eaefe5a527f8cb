#define CL_TARGET_OPENCL_VERSION 200
#include "offload/svm.h"

#include "base/clock.h"
#include "compute/program.h"

#include <string.h>

enum { RESULT = OFFLOAD_MAX_INPUTS };

bool svm_suits(const struct worker *worker)
{
    return worker->task->job->input_count == OFFLOAD_MAX_INPUTS &&
           strcmp(worker->compute.device.svm, "none") != 0;
}

bool svm_allocate(struct svm *svm, const struct worker *worker, struct error *error)
{
    for (int i = 0; i <= RESULT; i++) {
        svm->arrays[i] = clSVMAlloc(worker->compute.context, CL_MEM_READ_WRITE,
                                    offload_task_bytes(worker->task), 0);
        if (!svm->arrays[i])
            return error_memory(error);
    }
    /* NVIDIA's driver does not take shared memory for an argument that has had a buffer. */
    cl_program program = NULL;
    clGetKernelInfo(worker->filter.kernels[0], CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    svm->kernel = program_create_kernel(program, "filter", error);
    return svm->kernel != NULL;
}

void svm_release(struct svm *svm, const struct worker *worker)
{
    for (int i = 0; i <= RESULT; i++)
        if (svm->arrays[i])
            clSVMFree(worker->compute.context, svm->arrays[i]);
    if (svm->kernel)
        clReleaseKernel(svm->kernel);
    *svm = (struct svm){0};
}

static bool map(const struct worker *worker, void *array, cl_map_flags use, struct error *error)
{
    return opencl_check(clEnqueueSVMMap(worker->queue.handle, CL_TRUE, use, array,
                                        offload_task_bytes(worker->task), 0, NULL, NULL),
                        "map shared memory", error);
}

static bool unmap(const struct worker *worker, void *array, struct error *error)
{
    return opencl_check(clEnqueueSVMUnmap(worker->queue.handle, array, 0, NULL, NULL),
                        "unmap shared memory", error);
}

static bool enqueue(const struct svm *svm, struct worker *worker, struct error *error)
{
    struct launch launch = worker_launch(worker);
    launch.kernel = svm->kernel;
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i <= RESULT && status == CL_SUCCESS; i++)
        status = clSetKernelArgSVMPointer(launch.kernel, i, svm->arrays[i]);
    for (cl_uint i = 0; i < 2 && status == CL_SUCCESS; i++)
        status = clSetKernelArg(launch.kernel, RESULT + 1 + i, sizeof(cl_int), &launch.values[i]);
    return opencl_check(status, "pass shared memory to a kernel", error) &&
           queue_launch(&worker->queue, &launch, error);
}

bool svm_run(struct svm *svm, struct worker *worker, double *ms, void *result, struct error *error)
{
    size_t bytes = offload_task_bytes(worker->task);
    for (int i = 0; i < RESULT; i++) {
        if (!map(worker, svm->arrays[i], CL_MAP_WRITE_INVALIDATE_REGION, error))
            return false;
        memcpy(svm->arrays[i], worker->task->inputs[i], bytes);
    }
    double start = clock_now();
    if (!unmap(worker, svm->arrays[0], error) || !unmap(worker, svm->arrays[1], error) ||
        !enqueue(svm, worker, error) || !map(worker, svm->arrays[RESULT], CL_MAP_READ, error))
        return false;
    *ms = clock_ms_since(start);
    if (result)
        memcpy(result, svm->arrays[RESULT], bytes);
    return unmap(worker, svm->arrays[RESULT], error) && queue_finish(&worker->queue, error);
}

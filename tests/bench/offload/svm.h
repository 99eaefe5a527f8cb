/* A job on floats in shared virtual memory, where the host and the device use the same pointers. */
#pragma once

#include "offload/worker.h"

/* Starts as zeros. */
struct svm {
    cl_kernel kernel;
    void *arrays[OFFLOAD_MAX_INPUTS + 1]; /* the inputs, then the result */
};

bool svm_suits(const struct worker *worker);

/* For the task that the worker is prepared for. Release it after a failure too. */
bool svm_allocate(struct svm *svm, const struct worker *worker, struct error *error);
void svm_release(struct svm *svm, const struct worker *worker);

/* As worker_run_kernel(). The time runs from when the host has written the inputs to when it may
 * read the result. */
bool svm_run(struct svm *svm, struct worker *worker, double *ms, void *result, struct error *error);

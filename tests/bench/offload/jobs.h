/* The jobs that are timed, and each in plain C. An element is four bytes: a pixel or a float. */
#pragma once

#include <stddef.h>

enum { OFFLOAD_JOBS = 5, OFFLOAD_MAX_INPUTS = 2, OFFLOAD_SINE_STEPS = 16 };

struct offload_task {
    const struct offload_job *job;
    int width, height;
    void *inputs[OFFLOAD_MAX_INPUTS];
};

struct offload_job {
    const char *name;
    int input_count;
    void (*do_row)(const struct offload_task *task, int y, void *row);

    /* On a device, one of: a filter of camfilter's, on pixels; a function in jobs.cl, on floats. */
    const char *filter, *function;
    double tolerance; /* in levels, or absolute */
};

extern const struct offload_job offload_jobs[OFFLOAD_JOBS];

size_t offload_task_bytes(const struct offload_task *task);

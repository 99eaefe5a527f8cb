/* The times of all jobs, sizes and ways of doing them; as text, as JSON and as a plot. */
#pragma once

#include "chart.h"
#include "offload/svm.h"
#include "plan.h"

enum way_kind { WAY_ONE_THREAD, WAY_OPENMP, WAY_KERNEL, WAY_TRANSFERS, WAY_SVM };

/* The host's two ways come first, at the index of their kind. Each device has the other three. */
enum { HOST_WAYS = 2, DEVICE_WAYS = 3, SURVEY_DEVICES = (CHART_CURVES - HOST_WAYS) / DEVICE_WAYS };

struct way {
    enum way_kind kind;
    struct worker *worker; /* NULL on the host */
    char place[16];        /* "C", or "device 0" */
    char name[48];         /* the place, then how */
};

struct survey {
    const struct plan *plan;
    struct worker workers[SURVEY_DEVICES];
    int worker_count, threads;
    struct way ways[CHART_CURVES];
    int way_count;
    double ms[OFFLOAD_JOBS][PLAN_CAPACITY][CHART_CURVES]; /* by size; NAN where a way is unsuited */
};

void survey_print_heading(const struct survey *survey);
/* The job's times, and where each way starts to win. */
void survey_print_job(const struct survey *survey, int job);

bool survey_write_json(const struct survey *survey, const char *path, struct error *error);
bool survey_write_plot(const struct survey *survey, const char *path, struct error *error);

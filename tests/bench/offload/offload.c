#include "offload/offload.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "base/random.h"
#include "base/system.h"
#include "base/text.h"
#include "offload/cores.h"
#include "offload/survey.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_SAMPLES = 3, MOST_SAMPLES = 101 };
static const double sampling_seconds = 0.03, slow_ms = 200;

/* One task, with room for the first way's result and for each other's. */
struct trial {
    struct offload_task task;
    void *expected, *result;
    struct svm svm;
};

static void add_way(struct survey *survey, enum way_kind kind, struct worker *worker)
{
    static const char *const manners[] = {"one thread", "OpenMP", "kernel", "+transfers", "SVM"};
    struct way *way = &survey->ways[survey->way_count++];
    *way = (struct way){kind, worker, .place = "C"};
    if (worker)
        snprintf(way->place, sizeof way->place, "device %d", worker->compute.device.index);
    text_append(way->name, sizeof way->name, "%s %s", way->place, manners[kind]);
}

static bool gather_ways(struct survey *survey, struct error *error)
{
    int threads = 0;
#pragma omp parallel reduction(+ : threads)
    threads++;
    survey->threads = threads;
    add_way(survey, WAY_ONE_THREAD, NULL);
    add_way(survey, WAY_OPENMP, NULL);

    struct device_list list;
    const char *wish = survey->plan->device;
    const struct device *chosen =
        device_list_read(&list, error) ? device_choose(&list, wish, error) : NULL;
    for (int i = 0; chosen && i < list.count && survey->worker_count < SURVEY_DEVICES; i++) {
        const struct device *device = &list.devices[i];
        if (device->rejection || (device != chosen && strcmp(wish, "auto") != 0))
            continue;
        struct worker *worker = &survey->workers[survey->worker_count++];
        if (!worker_open(worker, device, error))
            return false;
        for (enum way_kind kind = WAY_KERNEL; kind <= WAY_SVM; kind++)
            add_way(survey, kind, worker);
    }
    return chosen != NULL;
}

static double run_on_host(const struct offload_task *task, bool parallel, uint32_t *result)
{
    double start = clock_now();
    if (parallel) {
#pragma omp parallel for schedule(static)
        for (int y = 0; y < task->height; y++)
            task->job->do_row(task, y, result + y * task->width);
    } else {
        for (int y = 0; y < task->height; y++)
            task->job->do_row(task, y, result + y * task->width);
    }
    return clock_ms_since(start);
}

/* Only with `fetch` is the trial's result sure to be filled. */
static bool run_once(const struct way *way, struct trial *trial, bool fetch, double *ms,
                     struct error *error)
{
    void *result = fetch ? trial->result : NULL;
    switch (way->kind) {
    case WAY_KERNEL:
        return worker_run_kernel(way->worker, ms, result, error);
    case WAY_TRANSFERS:
        return worker_run_with_transfers(way->worker, ms, result, error);
    case WAY_SVM:
        return svm_run(&trial->svm, way->worker, ms, result, error);
    default:
        *ms = run_on_host(&trial->task, way->kind == WAY_OPENMP, trial->result);
        return true;
    }
}

static bool agrees(const struct trial *trial)
{
    const struct offload_job *job = trial->task.job;
    size_t bytes = offload_task_bytes(&trial->task);
    const uint8_t *levels = trial->result, *expected_levels = trial->expected;
    const float *floats = trial->result, *expected_floats = trial->expected;
    bool close = true;
    for (size_t i = 0; job->filter && i < bytes; i++)
        close &= abs(levels[i] - expected_levels[i]) <= (int)job->tolerance;
    for (size_t i = 0; job->function && i < bytes / sizeof(float); i++)
        close &= fabsf(floats[i] - expected_floats[i]) <= job->tolerance;
    return close;
}

/* The first run warms up, and is checked against the result of one thread. */
static bool measure(const struct way *way, struct trial *trial, double *ms, struct error *error)
{
    const struct offload_task *task = &trial->task;
    memset(trial->result, 0xff, offload_task_bytes(task));
    clock_sleep_until(clock_now() + 0.01); /* the last way's threads may still spin */
    if (!run_once(way, trial, true, ms, error))
        return false;
    if (way->kind == WAY_ONE_THREAD)
        memcpy(trial->expected, trial->result, offload_task_bytes(task));
    else if (!agrees(trial))
        return error_fail(error, "%s gives a wrong result for %s at %dx%d", way->name,
                          task->job->name, task->width, task->height);

    double samples[MOST_SAMPLES], end = clock_now() + sampling_seconds;
    int count = 0;
    do {
        if (!run_once(way, trial, false, &samples[count++], error))
            return false;
    } while (count < MOST_SAMPLES && samples[0] < slow_ms &&
             (count < FEWEST_SAMPLES || clock_now() < end));
    *ms = numbers_percentile(samples, count, 0.5);
    return true;
}

static bool time_way(const struct way *way, struct trial *trial, double *ms, struct error *error)
{
    *ms = NAN;
    if (way->kind == WAY_KERNEL && !worker_prepare(way->worker, &trial->task, error))
        return false;
    if (way->kind == WAY_OPENMP) {
        cpu_set_t allowed = cores_assign();
        bool done = measure(way, trial, ms, error);
        cores_release(&allowed);
        return done;
    }
    if (way->kind != WAY_SVM)
        return measure(way, trial, ms, error);
    bool done = !svm_suits(way->worker) ||
                (svm_allocate(&trial->svm, way->worker, error) && measure(way, trial, ms, error));
    svm_release(&trial->svm, way->worker);
    return done;
}

/* Random pixels, or floats from 0 to 1. */
static void fill(const struct offload_task *task)
{
    uint64_t random = 0;
    for (int input = 0; input < task->job->input_count; input++) {
        for (int i = 0; i < task->width * task->height; i++) {
            if (task->job->filter)
                ((uint32_t *)task->inputs[input])[i] = (uint32_t)(random_unit(&random) * 0x1p32);
            else
                ((float *)task->inputs[input])[i] = (float)random_unit(&random);
        }
    }
}

static bool time_task(struct survey *survey, int job, int size, struct error *error)
{
    struct trial trial = {.task = {&offload_jobs[job],
                                   survey->plan->sizes[size].width,
                                   survey->plan->sizes[size].height,
                                   {NULL}}};
    void **arrays[] = {&trial.task.inputs[0], &trial.task.inputs[1], &trial.expected,
                       &trial.result};
    bool done = true;
    for (int i = 0; done && i < COUNT_OF(arrays); i++) {
        *arrays[i] = system_allocate_pages(offload_task_bytes(&trial.task));
        done = *arrays[i] || error_memory(error);
    }
    if (done)
        fill(&trial.task);
    for (int i = 0; done && i < survey->way_count; i++)
        done = time_way(&survey->ways[i], &trial, &survey->ms[job][size][i], error);
    for (int i = 0; i < COUNT_OF(arrays); i++)
        free(*arrays[i]);
    return done;
}

static bool time_jobs(struct survey *survey, struct error *error)
{
    survey_print_heading(survey);
    for (int job = 0; job < OFFLOAD_JOBS; job++) {
        for (int size = 0; size < survey->plan->size_count; size++)
            if (!time_task(survey, job, size, error))
                return false;
        survey_print_job(survey, job);
    }
    return true;
}

bool offload_run(const struct plan *plan, struct error *error)
{
    struct survey *survey = error_allocate(sizeof *survey, error);
    if (!survey)
        return false;
    survey->plan = plan;
    bool done = gather_ways(survey, error) && time_jobs(survey, error) &&
                (!plan->json || survey_write_json(survey, plan->json, error)) &&
                (!plan->plot || survey_write_plot(survey, plan->plot, error));
    for (int i = 0; i < survey->worker_count; i++)
        worker_close(&survey->workers[i]);
    free(survey);
    return done;
}

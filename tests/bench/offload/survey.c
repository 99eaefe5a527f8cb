#include "offload/survey.h"

#include "base/numbers.h"
#include "base/text.h"
#include "results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct size_text {
    char text[32];
};

static struct size_text size_text(const struct survey *survey, int size)
{
    struct size_text result;
    snprintf(result.text, sizeof result.text, "%dx%d", survey->plan->sizes[size].width,
             survey->plan->sizes[size].height);
    return result;
}

static bool took_part(const struct survey *survey, int job, int way)
{
    return !isnan(survey->ms[job][0][way]);
}

/* The first size from which the way stays ahead of its rival; the count of sizes if none. */
static int first_lasting_win(const struct survey *survey, int job, int way, int rival)
{
    int size = survey->plan->size_count;
    while (size > 0 && survey->ms[job][size - 1][way] < survey->ms[job][size - 1][rival])
        size--;
    return size;
}

void survey_print_heading(const struct survey *survey)
{
    printf("Milliseconds until the result is there. OpenMP has %d threads.\n", survey->threads);
    for (int i = 0; i < survey->worker_count; i++) {
        const struct device *device = &survey->workers[i].compute.device;
        printf("Device %d is %s; shared virtual memory (SVM): %s.\n", device->index, device->name,
               device->svm);
    }
}

static void print_wins(const struct survey *survey, int job, int rival, const char *label)
{
    printf("%-22s", label);
    for (int way = 0; way < survey->way_count; way++) {
        int size = first_lasting_win(survey, job, way, rival);
        if (took_part(survey, job, way))
            printf(" %10s", way <= rival                       ? ""
                            : size == survey->plan->size_count ? "never"
                                                               : size_text(survey, size).text);
    }
    putchar('\n');
}

void survey_print_job(const struct survey *survey, int job)
{
    for (int line = 0; line < 2; line++) {
        printf("\n%-22s", line ? offload_jobs[job].name : "");
        for (int i = 0; i < survey->way_count; i++) {
            const struct way *way = &survey->ways[i];
            if (took_part(survey, job, i))
                printf(" %10s", line ? way->name + strlen(way->place) + 1 : way->place);
        }
    }
    putchar('\n');
    for (int size = 0; size < survey->plan->size_count; size++) {
        printf("%-22s", size_text(survey, size).text);
        for (int way = 0; way < survey->way_count; way++)
            if (took_part(survey, job, way))
                table_print_number(survey->ms[job][size][way], 10, 3);
        putchar('\n');
    }
    print_wins(survey, job, WAY_ONE_THREAD, "beats one thread from");
    print_wins(survey, job, WAY_OPENMP, "beats OpenMP from");
    fflush(stdout);
}

static void add_result(cJSON *list, const struct survey *survey, int job, int size)
{
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(list, item);
    cJSON_AddStringToObject(item, "job", offload_jobs[job].name);
    cJSON_AddNumberToObject(item, "width", survey->plan->sizes[size].width);
    cJSON_AddNumberToObject(item, "height", survey->plan->sizes[size].height);
    cJSON *times = cJSON_AddObjectToObject(item, "ms");
    for (int way = 0; way < survey->way_count; way++)
        if (took_part(survey, job, way))
            cJSON_AddNumberToObject(times, survey->ways[way].name, survey->ms[job][size][way]);
}

bool survey_write_json(const struct survey *survey, const char *path, struct error *error)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "threads", survey->threads);
    cJSON *devices = cJSON_AddObjectToObject(root, "devices");
    for (const struct way *way = survey->ways; way < survey->ways + survey->way_count; way++)
        if (way->kind == WAY_KERNEL)
            cJSON_AddStringToObject(devices, way->place, way->worker->compute.device.name);
    cJSON *list = cJSON_AddArrayToObject(root, "results");
    for (int job = 0; job < OFFLOAD_JOBS; job++)
        for (int size = 0; size < survey->plan->size_count; size++)
            add_result(list, survey, job, size);
    return json_save(path, root, error);
}

bool survey_write_plot(const struct survey *survey, const char *path, struct error *error)
{
    static const int sides[] = {16, 32, 64, 128, 256, 512, 1024, 2048, 4096};
    const struct plan *plan = survey->plan;
    int count = OFFLOAD_JOBS * plan->size_count;
    struct chart_point *points = error_allocate((size_t)count * sizeof *points, error);
    if (!points)
        return false;
    for (int i = 0; i < count; i++) {
        int job = i / plan->size_count, size = i % plan->size_count;
        points[i].size = sqrt(plan->sizes[size].width * plan->sizes[size].height);
        points[i].ms = survey->ms[job][size];
        text_append(points[i].title, sizeof points[i].title, "%s: ms by the side of a square",
                    offload_jobs[job].name);
    }
    char heading[1024] = "";
    struct chart chart = {.heading = heading,
                          .curve_count = survey->way_count,
                          .ticks = sides,
                          .tick_count = COUNT_OF(sides),
                          .points = points,
                          .point_count = count};
    text_append(heading, sizeof heading, "OpenMP: %d threads", survey->threads);
    for (int i = 0; i < survey->way_count; i++) {
        const struct way *way = &survey->ways[i];
        chart.curves[i] = (struct chart_curve){way->name, !way->worker, way->kind == WAY_KERNEL};
        if (way->kind == WAY_KERNEL)
            text_append(heading, sizeof heading, "; %s: %s", way->place,
                        way->worker->compute.device.name);
    }
    bool written = chart_write(&chart, path, error);
    free(points);
    return written;
}

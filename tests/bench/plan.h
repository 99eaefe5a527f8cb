/* What the benchmark's command line asks for. */
#pragma once

#include "filter/filter.h"

enum { PLAN_CAPACITY = 256, PLAN_PYTHONS = 4 };

struct plan {
    const char *device, *json, *plot, *picture;
    const char *pythons[PLAN_PYTHONS];
    int python_count;
    struct {
        int width, height;
    } sizes[PLAN_CAPACITY];
    int size_count;
    struct filter_spec specs[PLAN_CAPACITY];
    int spec_count;
    bool noise, brief, offload, help;
};

bool plan_parse(struct plan *plan, int count, char **arguments, struct error *error);
void plan_print_help(void);

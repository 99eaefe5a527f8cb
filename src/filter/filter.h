/* What a filter is: its row in the table, a choice of parameters, and that choice on a device. */
#pragma once

#include "compute/surface.h"
#include "filter/tiling.h"

#include <stdio.h>

enum { FILTER_MAX_PARAMETERS = 4, FILTER_MAX_SIZE = 255, FILTER_TEXT = 96 };

enum parameter_kind {
    PARAMETER_WINDOW, /* an odd width, which may also be given as `radius=` */
    PARAMETER_NUMBER,
};

struct filter_parameter {
    const char *name;
    enum parameter_kind kind;
    double minimum, maximum, preset;
    const char *help;
};

struct filter_spec {
    const struct filter_type *type;
    double values[FILTER_MAX_PARAMETERS]; /* in the order of the type's parameters */
};

struct filter {
    struct filter_spec spec;
    struct tiling tiling;
    char *source; /* its program, which equal filters and some others share */
    cl_kernel kernel;
};

struct filter_type {
    const char *name, *title, *help;
    struct filter_parameter parameters[FILTER_MAX_PARAMETERS]; /* the first has no need of a name */

    /* Optional. Derives values that were not given, which are NAN; presets fill the rest. */
    void (*derive)(struct filter_spec *spec);
    /* Chooses the filter's tiling, and writes a program with one kernel, named `filter`. */
    bool (*write_source)(struct filter *filter, const struct compute *compute, FILE *source,
                         struct error *error);
    bool (*enqueue)(const struct filter *filter, struct queue *queue, const struct surface *from,
                    const struct surface *to, struct error *error);
};

/* The table, which ends with NULL. `none` is no row: it is the empty chain. */
extern const struct filter_type *const filter_types[];
extern const struct filter_type filter_gaussian, filter_median;
/* Not in the table: the floor for the benchmark, and what too narrow a Gaussian comes to. */
extern const struct filter_type filter_copy;

int filter_parameter_count(const struct filter_type *type);

/* Fills in everything but the kernel. Quick. */
bool filter_prepare(struct filter *filter, const struct filter_spec *spec,
                    const struct compute *compute, struct error *error);
/* Takes the kernel from a program built from the filter's source. */
bool filter_attach(struct filter *filter, cl_program program, struct error *error);
/* Both steps and the build between them. */
bool filter_open(struct filter *filter, const struct filter_spec *spec,
                 const struct compute *compute, struct error *error);
/* Accepts a zeroed or half-open one. */
void filter_close(struct filter *filter);

/* `from` and `to` have the same size and are not the same. One thread at a time. */
bool filter_enqueue(const struct filter *filter, struct queue *queue, const struct surface *from,
                    const struct surface *to, struct error *error);

/* An `enqueue` for kernels that take (source, target, width, height), a block to a work-group. */
bool filter_enqueue_blocks(const struct filter *filter, struct queue *queue,
                           const struct surface *from, const struct surface *to,
                           struct error *error);

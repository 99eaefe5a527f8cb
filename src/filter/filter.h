/* What a filter is: its row in the table, a choice of parameters, and that choice on a device. */
#pragma once

#include "base/pixel_format.h"
#include "compute/surface.h"
#include "filter/parameter.h"
#include "filter/tiling.h"

#include <stdio.h>

enum { FILTER_MAX_PARAMETERS = 8, FILTER_MAX_KERNELS = 4, FILTER_MAX_MEMORIES = 4 };
enum { FILTER_MAX_SIZE = 255, FILTER_TEXT = 96 };

struct filter_spec {
    const struct filter_type *type;
    double values[FILTER_MAX_PARAMETERS]; /* in the order of the type's parameters */
};

struct filter {
    struct filter_spec spec;
    struct tiling tiling;
    char *source; /* its program, which equal filters and some others share */
    cl_kernel kernels[FILTER_MAX_KERNELS];

    /* Set before each frame. */
    bool live;
    long age; /* frames since the start, or since the source or its size changed */

    /* What it keeps on the device from frame to frame, for pictures of this size. */
    cl_mem memories[FILTER_MAX_MEMORIES];
    struct dimensions remembered;
    cl_sampler sampler;
};

/* What a filter does with alpha, which decides how a transparent picture is given to it. */
enum alpha_use {
    ALPHA_MIXED,   /* it averages all four channels of neighbouring pixels */
    ALPHA_IGNORED, /* it may mix or move colours, but leaves alpha where it was */
    ALPHA_KEPT,    /* it changes each pixel's colour in place */
    ALPHA_MOVED,   /* it moves whole pixels */
};

struct filter_type {
    const char *name, *title, *help;
    const char *aliases[3]; /* other programs' words for something like it, to suggest it */
    struct filter_parameter parameters[FILTER_MAX_PARAMETERS];
    const char *kernel_names[FILTER_MAX_KERNELS]; /* where there is more than one, `filter` */
    enum alpha_use alpha;

    /* Optional. Derives values that were not given, which are NAN; presets fill the rest. */
    void (*derive)(struct filter_spec *spec);
    /* Optional. Turns the shape of its input into that of its result, or says why it cannot. */
    bool (*reshape)(const struct filter_spec *spec, struct frame_shape *shape, struct error *error);
    /* Optional, for a filter that moves whole rows. The row of its input that becomes the first. */
    int (*first_row)(const struct filter_spec *spec, int height);
    /* Chooses the filter's tiling, and writes its program. False only for lack of memory. */
    bool (*write_source)(struct filter *filter, const struct compute *compute, FILE *source);
    bool (*enqueue)(struct filter *filter, struct queue *queue, const struct surface *from,
                    const struct surface *to, struct error *error);

    /* For a user's file, which is built without the shared headers. */
    bool from_user;
    void (*reword)(const struct filter_spec *spec, struct error *error); /* a failed build's */
};

/* The table, which ends with NULL. `none` is no row: it is the empty chain. */
extern const struct filter_type *const filter_types[];
extern const struct filter_type filter_gaussian, filter_median, filter_denoise, filter_bilateral,
    filter_sharpen, filter_gray, filter_gamma, filter_normalize, filter_resize, filter_crop,
    filter_flip, filter_kernel;
/* Not in the table: the floor for the benchmark, and what too narrow a Gaussian comes to. */
extern const struct filter_type filter_copy;

int filter_parameter_count(const struct filter_type *type);

/* Fills in everything but the kernels. Quick. */
bool filter_prepare(struct filter *filter, const struct filter_spec *spec,
                    const struct compute *compute, struct error *error);
/* Builds the filter's source. The caller releases the program. */
cl_program filter_build(const struct filter *filter, const struct compute *compute,
                        struct error *error);
/* The same only if that needs no compiler, and otherwise NULL. */
cl_program filter_load(const struct filter *filter, const struct compute *compute);
/* Takes the kernels from a program built from the filter's source. */
bool filter_attach(struct filter *filter, cl_program program, struct error *error);
/* All three steps. */
bool filter_open(struct filter *filter, const struct filter_spec *spec,
                 const struct compute *compute, struct error *error);
/* Accepts a zeroed or half-open one. */
void filter_close(struct filter *filter);

bool filter_reshape(const struct filter_spec *spec, struct frame_shape *shape, struct error *error);

/* `to` has the size that filter_reshape() gives, and is not `from`. One thread at a time. */
bool filter_enqueue(struct filter *filter, struct queue *queue, const struct surface *from,
                    const struct surface *to, struct error *error);

/* ---- For the filters themselves ---- */

/* Makes `tiling` the filter's, and writes it and then the texts. True. */
#define filter_write(filter, tiling, source, ...)                                                  \
    filter_write_texts(filter, tiling, source, (const char *[]){__VA_ARGS__, NULL})
bool filter_write_texts(struct filter *filter, struct tiling tiling, FILE *source,
                        const char *const *texts);

/* For a first kernel that takes (source, target, width, height), with a work-group for each block
 * of the target. Callers may add to it. */
struct launch filter_launch(const struct filter *filter, const struct surface *from,
                            const struct surface *to);

/* An `enqueue` that needs no more than that. */
bool filter_enqueue_blocks(struct filter *filter, struct queue *queue, const struct surface *from,
                           const struct surface *to, struct error *error);

/* Allocates one of the filter's memories, which must be empty, and copies `contents` into it
 * unless that is NULL. All are emptied when the size of the input changes. */
bool filter_remember(struct filter *filter, int index, const struct queue *queue, size_t bytes,
                     const void *contents, struct error *error);

/* What a filter is: its type, a choice of values for it, and that choice on a device. */
#pragma once

#include "base/notices.h"
#include "base/pixel_format.h"
#include "filter/parameter.h"
#include "filter/tiling.h"

#include <stdio.h>

enum { FILTER_MAX_PARAMETERS = 9, FILTER_MAX_SIZE = 255, FILTER_TEXT = 96 };
enum { PASS_MAX_MEMBERS = 6 };

/* The build defines CAMFILTER_PERSON_MODEL as 0 or 1. */
#define PERSON_MODEL_REMEDY                                                                        \
    "run `./dev build`, which fetches it, or configure with -DCAMFILTER_MODEL=FOLDER"

/* What filters can ask to know about their input. src/analysis/ has the kernels. */
enum analysis {
    /* Two words, whose low bytes are 255 less the lowest level, and the highest level. */
    ANALYSIS_EXTREMES,
    /* How likely a person is in each cell of a grid over the whole picture, whatever its shape:
     * PEOPLE_ROWS rows of PEOPLE_COLUMNS floats from 0 to 1. All are 0 without the model. */
    ANALYSIS_PEOPLE,
    /* The same with sharp edges, from 0 to 255: a byte for each pixel, in rows of mask_pitch()
     * bytes. A filter that needs it needs ANALYSIS_PEOPLE too. */
    ANALYSIS_MASK,
    ANALYSES
};

enum { PEOPLE_COLUMNS = 128, PEOPLE_ROWS = 72 };

/* A mask's rows are padded, so that any chunk of one can be loaded whole. */
static inline int mask_pitch(int width)
{
    return (width + 63) / 64 * 64;
}

/* What a filter does with alpha, which decides how a transparent picture is given to it. */
enum alpha_use {
    ALPHA_MIXED,   /* it averages all four channels of neighbouring pixels */
    ALPHA_IGNORED, /* it may mix or move colours, but leaves alpha where it was */
    ALPHA_KEPT,    /* it changes each pixel's colour in place */
    ALPHA_MOVED,   /* it moves whole pixels */
};

struct pixel_stage;

struct filter_spec {
    const struct filter_type *type;
    struct value values[FILTER_MAX_PARAMETERS]; /* in the order of the type's parameters */
};

/* All that a filter is given for one frame. */
struct frame_context {
    struct queue *queue;
    const struct surface *from, *to; /* never the same; `to` has the size of filter_reshape() */
    cl_mem analyses[ANALYSES];       /* of `from`, as far as the filter needs them */
    /* ANALYSIS_MASK of the frame before, if a later filter hides all else. It may be NULL. */
    cl_mem last_shown;
    /* The frame's time in seconds, from any start. It follows the clock in a live run, and the
     * source's frame rate otherwise. It may stand still, when a frame is filtered again. */
    double time;
    double pixel_aspect; /* of `from`; 0 for square pixels */
    double enlargement;  /* how much earlier filters have spread the source's pixels, if above 1 */
    struct notices *notices; /* for a problem that the filter gets round; it may be NULL */
    bool live;               /* the picture is to be kept steady from frame to frame */
    bool transparent;        /* pixels with an alpha of 0 are not part of it */
};

struct filter {
    struct filter_spec spec; /* its files belong to the chain */
    bool general;            /* see `has_general_program` */
    struct tiling tiling;
    char *source;       /* its program, which equal filters and some others share */
    cl_kernel *kernels; /* one for each of the type's names */
    cl_sampler sampler;
    /* Only for a type that is others' `pass`: the two or more filters whose work it does. */
    struct filter *members[PASS_MAX_MEMBERS];
    int member_count;

    /* Its memory, which passes to the filter that replaces it. A new input size empties it. */
    cl_mem *buffers;
    void *state; /* on the host, `state_bytes` that start as zeros */
    struct dimensions input_size;
    long age;       /* frames since the start, or since the source or its size changed */
    bool changed;   /* its values or its input size are new, so tables must be made again */
    float measured; /* see filter_report(); 0 if there is nothing to report */
};

struct filter_type {
    const char *name, *title, *help;
    const char *aliases[3]; /* other programs' words for something like it, to suggest it */
    struct filter_parameter parameters[FILTER_MAX_PARAMETERS];

    const char *const *kernel_names; /* ended by NULL; without them, one kernel named `filter` */
    int buffer_count;
    size_t state_bytes;
    bool needs[ANALYSES];
    bool needs_person_model; /* it is of no use where the person analyses never find anybody */
    enum alpha_use alpha;
    bool sets_scene; /* it decides what others can see, so it goes only when it is named */
    bool moves_pixels;
    /* Its fastest program has values compiled in. With `general`, it writes one that takes them
     * with each frame instead and gives the same bytes, to run while the other is built. */
    bool has_general_program;

    /* Optional. Derives values that were not given from those that were. */
    void (*derive)(struct filter_spec *spec);
    /* Optional. Turns the shape of its input into that of its result, or says why it cannot. */
    bool (*reshape)(const struct filter_spec *spec, struct frame_shape *shape, struct error *error);
    /* Optional, for a filter that moves whole rows. The row of its input that becomes the first,
     * or -1 if these values mix rows. */
    int (*first_row)(const struct filter_spec *spec, struct frame_shape input);
    /* Optional. How many times as large it makes things, in pixels. */
    double (*enlargement)(const struct filter_spec *spec, struct frame_shape input);
    /* Optional, in place of `alpha` where that depends on the values. */
    enum alpha_use (*alpha_for)(const struct filter_spec *spec);
    /* Optional. Whether its result has straight alpha, with black where that is 0, whatever its
     * input has. */
    bool (*makes_transparent)(const struct filter_spec *spec);
    /* Optional. Whether it hides everything that lies outside ANALYSIS_MASK. */
    bool (*hides_room)(const struct filter_spec *spec);
    /* Chooses the filter's tiling, and writes its program. False only for lack of memory. */
    bool (*write_source)(struct filter *filter, const struct compute *compute, FILE *source);
    /* Optional. It comes before `enqueue` in each frame, to make tables and to measure. */
    bool (*update)(struct filter *filter, const struct frame_context *frame, struct error *error);
    bool (*enqueue)(struct filter *filter, const struct frame_context *frame, struct error *error);

    /* Optional. Frees what the filter's `state` points to. */
    void (*free_state)(void *state);

    /* Optional. Neighbours with the same `pass` go over the frame once: each has its `update`
     * called, and then a filter of that type is enqueued in place of them all. Only the first may
     * need analyses or look at the picture; for the others `from` and `to` give just the sizes. */
    const struct filter_type *pass;
    struct pixel_stage (*pixel_stage)(const struct filter_spec *spec); /* see pixel_pass.h */

    /* For a user's file, which is built without the shared headers and is not trusted to end. */
    bool from_user;
    void (*reword)(const struct filter_spec *spec, struct error *error); /* a failed build's */
};

int filter_parameter_count(const struct filter_type *type);
/* The first parameter that has STEP_LEADS, or -1. */
int filter_leading_parameter(const struct filter_type *type);
/* Fails if the type needs the person model and the build has none. `name` is for the message. */
bool filter_check_model(const struct filter_type *type, const char *name, struct error *error);
bool filter_spec_equal(const struct filter_spec *a, const struct filter_spec *b);
/* Gives the values that were not given their defaults, or derives them. */
void filter_spec_complete(struct filter_spec *spec);
enum alpha_use filter_alpha_use(const struct filter_spec *spec);
bool filter_makes_transparent(const struct filter_spec *spec);
bool filter_reshape(const struct filter_spec *spec, struct frame_shape *shape, struct error *error);

/* Fills in everything but the kernels. It is quick. */
bool filter_prepare(struct filter *filter, const struct filter_spec *spec, bool general,
                    const struct compute *compute, struct error *error);
/* The same for the pass of these filters, which have to outlast it. */
bool filter_prepare_pass(struct filter *pass, struct filter *const *members, int count,
                         const struct compute *compute, struct error *error);
/* Builds the filter's source. The caller releases the program. */
cl_program filter_build(const struct filter *filter, const struct compute *compute,
                        struct error *error);
/* The same only if that needs no compiler, and otherwise NULL. */
cl_program filter_load(const struct filter *filter, const struct compute *compute);
/* Takes the kernels from a program that was built from the filter's source. */
bool filter_attach(struct filter *filter, cl_program program, struct error *error);
/* Prepares, builds and attaches. */
bool filter_open(struct filter *filter, const struct filter_spec *spec, bool general,
                 const struct compute *compute, struct error *error);
/* Accepts a zeroed or half-open one. */
void filter_close(struct filter *filter);

/* Takes over the memory of another filter of the same type, which is not used again. */
void filter_inherit(struct filter *filter, struct filter *former);

/* Copies the `state` of an equal filter that has just had this frame, so that both do the same with
 * it. That state must hold no pointers. */
void filter_imitate(struct filter *filter, const struct filter *model);

/* One thread at a time. */
bool filter_enqueue(struct filter *filter, const struct frame_context *frame, struct error *error);

/* Call it for each member, with that one's sizes, before its pass is enqueued. */
bool filter_update_member(struct filter *pass, int member, const struct frame_context *frame,
                          struct error *error);

/* ---- For the filters themselves ---- */

#define KERNEL_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Makes `tiling` the filter's, and writes it and then the texts. It is always true. */
#define filter_write(filter, tiling, source, ...)                                                  \
    filter_write_texts(filter, tiling, source, (const char *[]){__VA_ARGS__, NULL})
bool filter_write_texts(struct filter *filter, struct tiling tiling, FILE *source,
                        const char *const *texts);

/* tiling_launch() for the filter's first kernel. */
struct launch filter_launch(const struct filter *filter, const struct frame_context *frame);
/* An `enqueue` that needs no more than that launch. */
bool filter_enqueue_blocks(struct filter *filter, const struct frame_context *frame,
                           struct error *error);

/* Has the float at this byte of a buffer shown to the user, as what the filter has found for the
 * automatic value of its leading parameter. Call it in each frame, after the kernel that writes it.
 */
bool filter_report(struct filter *filter, const struct frame_context *frame, cl_mem buffer,
                   size_t offset, struct error *error);

/* Replaces one of the filter's buffers, and copies `contents` into it unless that is NULL. */
bool filter_make_buffer(struct filter *filter, int index, const struct queue *queue, size_t bytes,
                        const void *contents, struct error *error);

/* What the two person analyses share: one program, and a look, which is one run of the network on
 * a window of the frame. */
#pragma once

#include "analysis/network.h"
#include "base/numbers.h"

enum person_kernel {
    NETWORK,
    LOOK,
    MAP_PEOPLE,
    WATCH,
    REDUCE,
    AIM,
    VERIFY,
    COLLECT,
    WEIGH,
    FIT,
    DRAW
};
extern const char *const person_kernel_names[];

enum { PEOPLE_CELLS = PEOPLE_COLUMNS * PEOPLE_ROWS, PEOPLE_BYTES = PEOPLE_CELLS * sizeof(float) };
enum { GRID_PLANES = 11 };

/* In shares of the frame's sides. With a negative width it is mirrored, and `x` is its right side.
 */
struct window {
    cl_float x, y, width, height;
};

static const struct dimensions one_group = {1, 1};

#define VALUES(...) .values = {__VA_ARGS__}, .value_count = COUNT_OF(((int[]){__VA_ARGS__}))

bool person_write_source(struct filter *filter, const struct compute *compute, FILE *source);

/* Runs a kernel on blocks that cover this many columns and rows. */
bool person_run(const struct filter *filter, const struct frame_context *frame,
                enum person_kernel kernel, struct dimensions size, struct launch launch,
                struct error *error);

/* Gives the filter this buffer, full of zeros, unless it has it. */
bool person_keep_buffer(struct filter *filter, int index, struct queue *queue, size_t bytes,
                        struct error *error);

/* `window` is a buffer that starts with one. `map` gets the result in the form of ANALYSIS_PEOPLE.
 */
bool person_look(const struct filter *filter, const struct frame_context *frame,
                 const struct network *network, cl_mem window, cl_mem map, struct error *error);

/* What `background` and `chromakey` put behind a person: a blur, nothing, a colour or a file.
 * kernels/backdrop*.cl are the other half. */
#pragma once

#include "filter/filter.h"
#include "filter/kinds/backdrop/file.h"

enum { BACKDROP_BLURRED = PARAMETER_WORD(0), BACKDROP_TRANSPARENT = PARAMETER_WORD(1) };

#define BACKDROP_PARAMETER(name)                                                                   \
    {                                                                                              \
        name, "what is shown behind people: a blur, nothing, a colour, a picture or a video",      \
            PARAMETER_COLOUR, .default_value = BACKDROP_BLURRED, .words = {"blur", "transparent"}, \
                              .file_kind = &backdrop_file_kind                                     \
    }

/* Both filters start their kernels and their buffers with these. */
enum { BACKDROP_COMPOSE, BACKDROP_GATHER, BACKDROP_BLUR, BACKDROP_KERNELS };
#define BACKDROP_KERNEL_NAMES "filter", "gather", "blur"
enum { BACKDROP_CELLS, BACKDROP_BLUR_ROWS, BACKDROP_OWN_ROWS, BACKDROP_BUFFERS };

/* The first member of both filters' state. */
struct backdrop_state {
    struct player *player;
    long uploaded; /* the player's frame that is in BACKDROP_OWN_ROWS */
    bool gave_up;  /* on the player's file */
};

/* As the kernels' backdrop_at() takes them. */
struct backdrop {
    cl_mem rows;
    int count, shift;
    bool blurred;         /* it has no rows yet, and the filter is to blur the room */
    struct frame *pinned; /* the host's frame that has the rows, if the device reads them there */
};

/* Writes a program with these kernels of the filter's own. `first` may be empty. */
bool backdrop_write_source(struct filter *filter, const struct compute *compute, FILE *source,
                           const char *first, const char *second);
void backdrop_free_state(void *state);

/* Gives what the value asks for at this frame, or a blur while its file cannot be shown. */
bool backdrop_choose(struct filter *filter, const struct frame_context *frame, struct value value,
                     struct backdrop *backdrop, struct error *error);

/* Blurs what the kernels take for room by `guide`. The deviation is `share` of the shorter side. */
bool backdrop_blur(struct filter *filter, const struct frame_context *frame, cl_mem guide,
                   double share, struct backdrop *blur, struct error *error);

/* Makes the buffer at `index` hold a mask, unless it does. */
bool backdrop_reserve_mask(struct filter *filter, const struct frame_context *frame, int index,
                           struct error *error);

/* The launch of BACKDROP_COMPOSE with the arguments that both filters have. */
struct launch backdrop_launch(const struct filter *filter, const struct frame_context *frame,
                              cl_mem mask, const struct backdrop *backdrop);
bool backdrop_compose(const struct frame_context *frame, const struct launch *launch,
                      const struct backdrop *backdrop, struct error *error);

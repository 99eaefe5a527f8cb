#include "base/numbers.h"
#include "embedded.h"
#include "filter/kinds/backdrop/backdrop.h"

enum { COLOR, SIMILARITY, SPILL, BEHIND };
enum { FIND = BACKDROP_KERNELS, KEY };
enum { SCREEN = BACKDROP_BUFFERS, MASK, BUFFERS };
enum { SCREEN_BYTES = 64 };  /* the kernels' `screen` */
enum { KEY_TILE_ROWS = 4 };  /* that `key` takes at once */
enum { LEAST_COLOUR = 24 };  /* by which a screen's highest channel exceeds its lowest */
enum { ASKING_FRAMES = 16 }; /* how often the host asks whether there is a screen */

/* The plate's blur follows shadows, and still hides a room in which no screen is found. */
static const double plate_share = 0.03;

struct state {
    struct backdrop_state backdrop;
    bool lacks_screen;
};

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    return backdrop_write_source(filter, compute, source, embedded_chromakey_screen_cl,
                                 embedded_chromakey_cl);
}

static bool check_colour(const struct filter_spec *spec, struct frame_shape *shape,
                         struct error *error)
{
    (void)shape;
    int colour = (int)spec->values[COLOR].number;
    int red = colour >> 16, green = colour >> 8 & 255, blue = colour & 255;
    return colour < 0 ||
           max_int(max_int(red, green), blue) - min_int(min_int(red, green), blue) >=
               LEAST_COLOUR ||
           error_usage(error,
                       "chromakey needs a screen with a strong colour, and %06x is nearly "
                       "gray; use the filter background, which needs no screen",
                       colour);
}

static bool find_screen(struct filter *filter, const struct frame_context *frame,
                        struct error *error)
{
    if (!filter->buffers[SCREEN] &&
        !filter_make_buffer(filter, SCREEN, frame->queue, SCREEN_BYTES, NULL, error))
        return false;
    struct launch launch = {
        .kernel = filter->kernels[FIND],
        .memory = {frame->from->memory, filter->buffers[SCREEN]},
        .values = {frame->from->width, frame->from->height, (int)filter->spec.values[COLOR].number,
                   filter->age > 0 && !filter->changed},
        .value_count = 4,
        .groups = {1, 1},
    };
    return queue_launch(frame->queue, &launch, error);
}

static bool make_mask(struct filter *filter, const struct frame_context *frame,
                      const struct backdrop *plate, struct error *error)
{
    if (!backdrop_reserve_mask(filter, frame, MASK, error))
        return false;
    struct launch launch = filter_launch(filter, frame);
    launch.kernel = filter->kernels[KEY];
    launch.memory[1] = filter->buffers[MASK];
    launch.memory[2] = filter->buffers[SCREEN];
    launch.memory[3] = plate->rows;
    launch.groups[1] = divide_up(launch.groups[1], KEY_TILE_ROWS);
    launch_add(&launch, plate->count);
    launch_add(&launch, plate->shift);
    launch_add_float(&launch, filter->spec.values[SIMILARITY].number);
    return queue_launch(frame->queue, &launch, error);
}

/* Says why everything is hidden, each time that the screen is lost. */
static bool explain_lack(struct filter *filter, const struct frame_context *frame,
                         struct error *error)
{
    struct state *state = filter->state;
    if (!frame->notices || filter->age % ASKING_FRAMES != 0)
        return true;
    float found;
    if (!opencl_check(clEnqueueReadBuffer(frame->queue->handle, filter->buffers[SCREEN], CL_TRUE, 0,
                                          sizeof found, &found, 0, NULL,
                                          queue_next_event(frame->queue)),
                      "look for a screen", error))
        return false;
    if (found == 0 && !state->lacks_screen)
        notices_tell(frame->notices, LOG_NOTICE,
                     "chromakey finds no green or blue screen, so it hides everything; light the "
                     "screen, name its colour as in chromakey=green, or use background");
    state->lacks_screen = found == 0;
    return true;
}

static bool enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    const struct value *values = filter->spec.values;
    struct backdrop plate, backdrop;
    if (!find_screen(filter, frame, error) ||
        !backdrop_blur(filter, frame, filter->buffers[SCREEN], plate_share, &plate, error) ||
        !make_mask(filter, frame, &plate, error) ||
        !backdrop_choose(filter, frame, values[BEHIND], &backdrop, error))
        return false;
    struct launch launch = backdrop_launch(filter, frame, filter->buffers[MASK], &backdrop);
    launch.memory[4] = filter->buffers[SCREEN];
    launch.memory[5] = plate.rows;
    launch_add(&launch, plate.count);
    launch_add(&launch, plate.shift);
    launch_add_float(&launch, values[SPILL].number);
    return backdrop_compose(frame, &launch, &backdrop, error) && explain_lack(filter, frame, error);
}

static bool makes_transparent(const struct filter_spec *spec)
{
    return spec->values[BEHIND].number == BACKDROP_TRANSPARENT;
}

const struct filter_type filter_chromakey = {
    .name = "chromakey",
    .title = "Chroma key",
    .help = "replaces a green or blue screen",
    .aliases = {"colorkey", "greenscreen", "despill"},
    .parameters = {[COLOR] = {"color", "roughly the screen's; auto finds a green or blue one",
                              PARAMETER_COLOUR, .default_value = PARAMETER_AUTOMATIC,
                              .words = {"auto"}},
                   [SIMILARITY] = {"similarity", "more takes out more; less keeps more hair",
                                   PARAMETER_NUMBER, 0, 1, 0.3, .step = STEP_LEADS, .stride = 0.05},
                   [SPILL] = {"spill", "how much of the screen's light is taken off people",
                              PARAMETER_NUMBER, 0, 1, 1, .stride = 0.1},
                   [BEHIND] = BACKDROP_PARAMETER("behind")},
    .kernel_names = KERNEL_NAMES(BACKDROP_KERNEL_NAMES, [FIND] = "find", [KEY] = "key"),
    .buffer_count = BUFFERS,
    .state_bytes = sizeof(struct state),
    .alpha = ALPHA_KEPT,
    .sets_scene = true,
    .reshape = check_colour,
    .makes_transparent = makes_transparent,
    .write_source = write_source,
    .enqueue = enqueue,
    .free_state = backdrop_free_state,
};

/* The source for --wait with no -i, while there is no camera yet. It becomes whichever camera comes
 * first: one of V4L2, or one that only PipeWire reaches. */
#include "source/camera/choice.h"
#include "source/kinds.h"
#include "source/pipewire/choice.h"

#include <stdlib.h>
#include <string.h>

struct awaited_camera {
    struct source source;
    struct source_params params;
    struct pipewire_listing listing; /* open until one kind has come */
    bool settled;
    struct source *v4l2;
    struct source *_Atomic current; /* `v4l2`, until a PipeWire camera takes its place */
};

static struct source *current_of(const struct source *source)
{
    return ((const struct awaited_camera *)source)->current;
}

static void mirror(struct source *source)
{
    const struct source *current = current_of(source);
    memcpy(source->node, current->node, sizeof source->node);
    memcpy(source->name, current->name, sizeof source->name);
    source->shape = current->shape;
    source->rate = current->rate;
}

/* V4L2 is asked after PipeWire has answered, so a webcam that both have just found goes to V4L2. */
static bool look_for_camera(struct awaited_camera *own, struct error *error)
{
    bool in_pipewire = pipewire_listing_update(&own->listing, NULL, error) &&
                       pipewire_choose(&own->listing.survey, NULL, error);
    bool in_v4l2 = camera_is_meant(NULL);
    if (in_pipewire && !in_v4l2) {
        struct source *camera = pipewire_camera_open(&own->params, error);
        if (!camera)
            return false;
        own->current = camera;
    }
    own->settled = in_pipewire || in_v4l2;
    return true;
}

static enum source_result read_frame(struct source *source, struct pool *pool, struct frame **frame,
                                     struct error *error)
{
    struct awaited_camera *own = (struct awaited_camera *)source;
    if (!own->settled && !look_for_camera(own, error))
        return SOURCE_FAILED;
    struct source *current = own->current;
    enum source_result result = current->read(current, pool, frame, error);
    own->settled |= result == SOURCE_FRAME;
    if (own->settled)
        pipewire_listing_close(&own->listing);
    mirror(source);
    return result;
}

static void suspend(struct source *source)
{
    struct source *current = current_of(source);
    current->suspend(current);
}

static bool request_next(struct source *source)
{
    struct source *current = current_of(source);
    return current->request_next(current);
}

static bool request_camera(struct source *source, const char *name, struct error *error)
{
    struct source *current = current_of(source);
    return current->request_camera(current, name, error);
}

static void request_mode(struct source *source, struct frame_shape shape, double rate)
{
    struct source *current = current_of(source);
    current->request_mode(current, shape, rate);
}

static bool set_controls(struct source *source, const char *const *settings, struct error *error)
{
    struct source *current = current_of(source);
    return current->set_controls
               ? current->set_controls(current, settings, error)
               : error_fail(error, "controls are for V4L2 cameras, and this one is PipeWire's");
}

static const char *const *controls(struct source *source)
{
    static const char *const none[] = {NULL};
    struct source *current = current_of(source);
    return current->controls ? current->controls(current) : none;
}

static int node_number(const struct source *source)
{
    const struct source *current = current_of(source);
    return current->node_number ? current->node_number(current) : -1;
}

static struct source_choice choice(struct source *source)
{
    struct source *current = current_of(source);
    return current->choice ? current->choice(current) : (struct source_choice){0};
}

static void close_source(struct source *source)
{
    struct awaited_camera *own = (struct awaited_camera *)source;
    struct source *current = own->current;
    if (current != own->v4l2)
        source_close(&current);
    source_close(&own->v4l2);
    pipewire_listing_close(&own->listing);
    free(own);
}

struct source *awaited_camera_open(const struct source_params *params, struct error *error)
{
    struct source *v4l2 = camera_open(params, error);
    struct awaited_camera *own = v4l2 ? error_allocate(sizeof *own, error) : NULL;
    if (!own) {
        source_close(&v4l2);
        return NULL;
    }
    *own = (struct awaited_camera){
        .source = {.read = read_frame,
                   .close = close_source,
                   .suspend = suspend,
                   .request_next = request_next,
                   .request_camera = request_camera,
                   .request_mode = request_mode,
                   .set_controls = set_controls,
                   .controls = controls,
                   .node_number = node_number,
                   .choice = choice,
                   .real_time = true,
                   .endless = true},
        .params = *params,
        .v4l2 = v4l2,
        .current = v4l2,
    };
    mirror(&own->source);
    return &own->source;
}

#include "control/opener.h"

#include "adapters/libav/libav.h"
#include "base/path.h"
#include "base/thread.h"
#include "control/settings/saved_state.h"
#include "source/pipewire/choice.h"
#include "source/table.h"
#include "window/display.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct opening {
    struct source_params params;
    struct waiter *waiter;
    struct error *error;
    struct source *source;
    atomic_bool done;
};

static void *open_source(void *argument)
{
    struct opening *opening = argument;
    opening->source = source_open(&opening->params, opening->error);
    atomic_store(&opening->done, true);
    waiter_wake(opening->waiter);
    return NULL;
}

/* Leaves the path empty where the default applies. True if that is because the camera is gone. */
static bool misses_last_camera(const struct options *options, const struct memory *memory,
                               struct node *node)
{
    struct camera_identity kept = memory_camera(memory),
                           last = saved_state_read_window(options).camera;
    struct error no_display;
    *node = (struct node){0};
    if (*kept.node.name)
        return !camera_find(&kept, node);
    return *last.node.name && display_check(&no_display) && !camera_find(&last, node);
}

static bool is_in_pipewire(const char *name)
{
    struct pipewire_listing listing = {0};
    struct error ignored;
    bool found = pipewire_listing_update(&listing, NULL, &ignored) &&
                 pipewire_choose(&listing.survey, name, &ignored);
    pipewire_listing_close(&listing);
    return found;
}

/* A camera or a mode of last time that cannot be had must not keep the run from starting. */
static void recall_camera(const struct memory *memory, struct source_params *params)
{
    const char *name = memory_pipewire_camera(memory);
    if (name && !params->controls[0] && is_in_pipewire(name))
        params->name = name;
    struct mode mode;
    if (camera_use_parse_mode(memory_mode(memory).text, &mode, &(struct error){0}) &&
        source_is_camera(params->name, params->wait)) {
        params->shape.width = mode.shape.width;
        params->shape.height = mode.shape.height;
        params->shape.format = mode.shape.format;
        params->rate = mode.rate;
        params->lenient = true;
    }
}

static bool writes_only_videos(const struct options *options)
{
    for (int i = 0; i < options->output_count; i++)
        if (!path_has_extension(options->outputs[i], VIDEO_OUTPUT_EXTENSIONS))
            return false;
    return options->output_count > 0;
}

struct source *opener_open(const struct options *options, const struct memory *memory,
                           struct waiter *waiter, struct error *error)
{
    struct node last;
    bool missed = misses_last_camera(options, memory, &last);
    struct opening opening = {
        .params =
            {
                .name = options->input,
                .shape = options->input_shape,
                .rate = options->rate,
                .may_use_demo = options->output_count == 0,
                .wait = options->wait,
                .on_demand = options->on_demand,
                .controls = options->controls,
                .ca_file = options->ca_file,
                .insecure = options->insecure,
                .keeps_hdr = writes_only_videos(options),
                .log = &options->log,
            },
        .waiter = waiter,
        .error = error,
    };
    memcpy(opening.params.usual_node, last.path, sizeof last.path);
    recall_camera(memory, &opening.params);
    struct thread thread = {0};
    if (!thread_start(&thread, "opener", open_source, &opening, error))
        return NULL;
    while (!atomic_load(&opening.done)) {
        if (!waiter_wait(waiter, INFINITY))
            continue;
        if (options->output_count == 0 || options->wait || options->on_demand)
            _Exit(EXIT_DONE);
        log_write(&options->log, LOG_ERROR,
                  "interrupted before the first frame; nothing is written");
        _Exit(EXIT_FAILED);
    }
    thread_join(&thread, INFINITY);
    struct source *source = opening.source;
    if (!source)
        return NULL;
    source->shape = frame_shape_retagged(source->shape, options->input_shape);
    if (missed && !source->notice)
        source->notice = "the camera of last time is not connected, so this is the first one";
    return source;
}

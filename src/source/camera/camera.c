/* A V4L2 camera. Being away is one of its ordinary states: each read connects it if need be. */
#include "base/clock.h"
#include "source/camera/connection.h"
#include "source/camera/selection.h"
#include "source/kinds.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PACE_SECONDS = 3 };

struct camera {
    struct source source;
    struct source_params params;
    struct grabber grabber;

    struct selection selection; /* all that the main thread shares */

    bool loopback;
    struct error busy; /* kept, since finding the holder is slow */
    bool settled; /* frames have flowed, or the camera was switched: nothing ends the run now */
    struct mode_text announced;

    double pace_start, last_captured;
    long pace_frames;
    bool pace_explained;
};

static void take_name(struct camera *camera, const struct node *node)
{
    snprintf(camera->source.name, sizeof camera->source.name, "%s", node->name);
    snprintf(camera->source.node, sizeof camera->source.node, "%s", node->path);
    camera->loopback = node->loopback;
}

/* The saved camera may be an infrared one, which version 0.2.0 took for the default. */
static bool choose_first(const struct source_params *params, struct node *node, struct error *error)
{
    return (*params->usual_node && camera_choose(params->usual_node, node, error) &&
            camera_is_colour(node)) ||
           camera_choose(params->name, node, error);
}

static bool locate(struct camera *camera, struct node *node, struct error *error)
{
    struct camera_identity chosen;
    if (selection_get(&camera->selection, &chosen) ? !camera_locate(&chosen, node, error)
                                                   : !choose_first(&camera->params, node, error))
        return false;
    snprintf(camera->source.node, sizeof camera->source.node, "%s", node->path);
    if (!camera_check(node, error))
        return false;
    selection_note_found(&camera->selection, node);
    take_name(camera, node);
    return true;
}

static bool check_free(struct camera *camera, const struct node *node, int descriptor,
                       struct error *error)
{
    bool was_busy = camera->busy.status != EXIT_DONE;
    if (was_busy ? node_release(descriptor) : camera_check_free(node, descriptor, &camera->busy)) {
        camera->busy.status = EXIT_DONE;
        return true;
    }
    *error = camera->busy;
    return false;
}

static void take_mode(struct camera *camera, const struct node *node, const struct mode *mode)
{
    camera->source.shape = grabber_shape(mode);
    if (mode->rate > 0)
        camera->source.rate = mode->rate;
    camera->pace_frames = 0;

    struct mode_text text = mode_describe(mode);
    bool converted = mode->shape.format == PIXEL_NONE && !mode_is_h264(mode);
    if (strcmp(text.text, camera->announced.text) != 0)
        log_write(camera->params.log, LOG_NOTICE, "camera %s (%s): %s%s", node->name, node->path,
                  text.text, converted ? ", converted by OpenCV" : "");
    camera->announced = text;
}

/* A wrong mode or control fails the run only until the first frame has come. */
static enum source_result set_up(struct camera *camera, const struct node *node, int descriptor,
                                 bool claim, struct error *error)
{
    if (claim && !check_free(camera, node, descriptor, error))
        return SOURCE_AWAY;
    struct connection_params params = {
        .node = node,
        .descriptor = descriptor,
        .wish = selection_wish(&camera->selection),
        .needs_libcamera = node_kind(node) == NODE_LIBCAMERA,
        .insist = !camera->settled && !camera->params.lenient,
    };
    if (!selection_restore_controls(&camera->selection, descriptor, error)) {
        if (params.insist)
            return SOURCE_FAILED;
        log_write(camera->params.log, LOG_NOTICE, "%s", error->text);
    }
    struct mode mode;
    enum source_result result =
        connection_open(&params, claim ? &camera->grabber : NULL, &mode, error);
    if (result != SOURCE_FRAME)
        return params.insist ? result : SOURCE_AWAY;
    take_mode(camera, node, &mode);
    return SOURCE_FRAME;
}

/* Returns SOURCE_FRAME if frames can now be read. Without `claim`, it only checks that they could
 * be. */
static enum source_result connect_camera(struct camera *camera, bool claim, struct error *error)
{
    struct node node;
    if (!locate(camera, &node, error))
        return error->status == EXIT_USAGE ? SOURCE_FAILED : SOURCE_AWAY;
    int descriptor = node_open(&node, error);
    if (descriptor < 0 && node_kind(&node) == NODE_LIBCAMERA)
        camera_explain_libcamera(&node, error);
    if (descriptor < 0)
        return SOURCE_AWAY;
    enum source_result result = set_up(camera, &node, descriptor, claim, error);
    close(descriptor);
    return result;
}

static void check_pace(struct camera *camera, double captured)
{
    if (captured - camera->last_captured > 0.4 + 2 / camera->source.rate)
        camera->pace_frames = 0; /* a stall, which exposure does not explain */
    camera->last_captured = captured;
    if (camera->pace_frames++ == 0)
        camera->pace_start = captured;
    if (captured - camera->pace_start < PACE_SECONDS)
        return;
    double rate = (double)(camera->pace_frames - 1) / (captured - camera->pace_start);
    camera->pace_frames = 0;
    if (rate > 0.75 * camera->source.rate || camera->pace_explained || camera->loopback)
        return;
    camera->pace_explained = true;
    log_write(camera->params.log, LOG_NOTICE,
              "%s sends %.1f of its %.4g frames a second, before any filtering. In dim light "
              "automatic exposure slows a camera: add light, or fix the exposure with --control",
              camera->source.name, rate, camera->source.rate);
}

static void suspend(struct source *source)
{
    grabber_close(&((struct camera *)source)->grabber);
}

static void follow_switch(struct camera *camera)
{
    struct camera_identity chosen;
    if (!selection_take_switch(&camera->selection) || !selection_get(&camera->selection, &chosen))
        return;
    suspend(&camera->source);
    take_name(camera, &chosen.node);
    camera->announced = (struct mode_text){""};
    camera->busy.status = EXIT_DONE;
    camera->pace_explained = false;
    camera->settled = true;
}

static enum source_result explain_silence(struct camera *camera, struct error *error)
{
    suspend(&camera->source); /* while it is open, the camera would return under another number */
    struct node node;
    if (!locate(camera, &node, error))
        return SOURCE_AWAY;
    if (camera->settled || camera->params.wait) {
        source_explain_stall(camera->source.name, error);
        return SOURCE_AWAY;
    }
    error_set(error, EXIT_FAILED,
              "%s sends no pictures; plug it into another port, or try a smaller --size",
              camera->source.name);
    return SOURCE_FAILED;
}

static enum source_result read_frame(struct source *source, struct pool *pool, struct frame **frame,
                                     struct error *error)
{
    struct camera *camera = (struct camera *)source;
    enum source_result result;
    do {
        follow_switch(camera);
        result = camera->grabber.read ? SOURCE_FRAME : connect_camera(camera, true, error);
        if (result == SOURCE_FRAME)
            result = grabber_read(&camera->grabber, pool, frame, error);
    } while (result == SOURCE_END && atomic_load(&camera->selection.switched));

    if (result == SOURCE_FRAME) {
        camera->settled = true;
        check_pace(camera, (*frame)->captured);
    }
    return result == SOURCE_END ? explain_silence(camera, error) : result;
}

static struct selection *selection_of(const struct source *source)
{
    return &((struct camera *)source)->selection;
}

static int node_number(const struct source *source)
{
    struct camera_identity chosen;
    return selection_get(selection_of(source), &chosen) ? chosen.node.number : -1;
}

static bool request_next(struct source *source)
{
    struct node node;
    if (!camera_after(node_number(source), &node))
        return false;
    selection_switch(selection_of(source), &node);
    return true;
}

static bool request_camera(struct source *source, const char *name, struct error *error)
{
    struct node node;
    if (!camera_choose(name, &node, error) || !camera_check(&node, error))
        return false;
    if (node.loopback && node.number != node_number(source) && node_is_open_here(&node))
        return error_fail(error, "%s is the output, so it cannot be the input; use another camera",
                          node.path);
    selection_switch(selection_of(source), &node);
    return true;
}

static void request_mode(struct source *source, struct frame_shape shape, double rate)
{
    selection_set_wish(selection_of(source), (struct mode){.shape = shape, .rate = rate});
}

static bool set_controls(struct source *source, const char *const *settings, struct error *error)
{
    return selection_set_controls(selection_of(source), settings, error);
}

static const char *const *controls(struct source *source)
{
    return selection_controls(selection_of(source));
}

static void close_source(struct source *source)
{
    suspend(source);
    selection_destroy(selection_of(source));
    free(source);
}

struct source *camera_open(const struct source_params *params, struct error *error)
{
    struct camera *camera = error_allocate(sizeof *camera, error);
    if (!camera)
        return NULL;
    *camera = (struct camera){
        .source = {.read = read_frame,
                   .close = close_source,
                   .suspend = suspend,
                   .request_next = request_next,
                   .request_camera = request_camera,
                   .request_mode = request_mode,
                   .set_controls = set_controls,
                   .controls = controls,
                   .node_number = node_number,
                   .name = "camera",
                   .shape = params->shape,
                   .rate = source_rate_or_default(params->rate),
                   .real_time = true,
                   .endless = true},
        .params = *params,
    };
    struct source *source = &camera->source;
    /* A missing module is told now, not hours later when the camera is wanted. */
    bool deferred = params->wait || params->on_demand;
    struct mode wish = {.shape = params->shape, .rate = params->rate};
    enum source_result result =
        !selection_init(&camera->selection, wish, params->controls, error) ||
                (deferred && !grabber_load_opencv(&camera->grabber, error))
            ? SOURCE_FAILED
            : connect_camera(camera, !params->on_demand, error);
    if (result == SOURCE_FAILED || (result == SOURCE_AWAY && !params->wait))
        source_close(&source);
    return source;
}

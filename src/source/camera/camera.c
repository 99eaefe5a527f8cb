/* A V4L2 camera. Being away is one of its ordinary states: each read connects it if need be. */
#include "base/clock.h"
#include "source/camera/choice.h"
#include "source/camera/connection.h"
#include "source/camera/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NO_NODE = -1, PACE_SECONDS = 3 };

struct camera {
    struct source source;
    struct source_params params;
    struct feed feed;

    bool known;                    /* a camera has been chosen, and no other will be unasked */
    struct camera_identity first;  /* the one that --control is for */
    struct camera_identity chosen; /* the same until Tab is pressed */
    atomic_int number, requested;  /* of its node, and of the one that Tab asks for */
    struct error busy;             /* kept, since finding the holder is slow */
    bool delivered;                /* any frame at all */
    struct mode_text announced;

    double pace_start, last_captured;
    long pace_frames;
    bool pace_explained;
};

static void adopt(struct camera *camera, const struct node *node)
{
    bool had_twin = camera->chosen.has_twin && camera_matches(&camera->chosen, node);
    camera->chosen = camera_identify(node);
    camera->chosen.has_twin |= had_twin;
    if (!camera->known)
        camera->first = camera->chosen;
    camera->known = true;
    atomic_store(&camera->number, node->number);
    snprintf(camera->source.name, sizeof camera->source.name, "%s", node->name);
}

static bool locate(struct camera *camera, struct node *node, struct error *error)
{
    if (camera->known && !camera_find(&camera->chosen, node))
        return error_fail(error, "%s is unplugged; plug it in again", camera->source.name);
    const char *wish = *camera->params.usual_node ? camera->params.usual_node : camera->params.name;
    if (!camera->known && !camera_choose(wish, node, error))
        return false;
    snprintf(camera->source.node, sizeof camera->source.node, "%s", node->path);
    if (!camera_check(node, error))
        return false;
    adopt(camera, node);
    return true;
}

static bool check_free(struct camera *camera, const struct node *node, int descriptor,
                       struct error *error)
{
    if (!node_is_busy(descriptor)) {
        camera->busy.status = EXIT_DONE;
        return true;
    }
    if (camera->busy.status == EXIT_DONE)
        error_set(&camera->busy, EXIT_FAILED,
                  "%s (%s) is in use by %s; close that, or choose another camera", node->name,
                  node->path, node_find_holders(node->path).text);
    *error = camera->busy;
    return false;
}

static void take_mode(struct camera *camera, const struct node *node, const struct mode *mode)
{
    camera->source.shape = mode->shape;
    if (mode->shape.format == PIXEL_NONE)
        camera->source.shape.format = PIXEL_BGR;
    if (mode->rate > 0)
        camera->source.rate = mode->rate;
    camera->pace_frames = 0;

    struct mode_text text = mode_describe(mode);
    if (strcmp(text.text, camera->announced.text) != 0)
        log_write(camera->params.log, LOG_NOTICE, "camera %s (%s): %s%s", node->name, node->path,
                  text.text, mode->shape.format == PIXEL_NONE ? ", converted by OpenCV" : "");
    camera->announced = text;
}

/* A wrong mode or control fails the run, until frames have flowed. From then on nothing does. */
static enum source_result set_up(struct camera *camera, const struct node *node, int descriptor,
                                 bool claim, struct error *error)
{
    if (claim && !check_free(camera, node, descriptor, error))
        return SOURCE_AWAY;
    bool first = camera_matches(&camera->first, node);
    struct connection_params params = {
        .node = node,
        .descriptor = descriptor,
        .wish = {.shape = camera->params.shape, .rate = camera->params.rate},
        .insist = first && !camera->delivered,
    };
    if (first && !settings_apply(descriptor, camera->params.controls, error)) {
        if (params.insist)
            return SOURCE_FAILED;
        log_write(camera->params.log, LOG_NOTICE, "%s", error->text);
    }
    struct mode mode;
    if (!connection_open(&params, claim ? &camera->feed : NULL, &mode, error))
        return params.insist ? SOURCE_FAILED : SOURCE_AWAY;
    take_mode(camera, node, &mode);
    return SOURCE_FRAME;
}

/* SOURCE_FRAME where frames can now be read, or without `claim` could be. */
static enum source_result connect_camera(struct camera *camera, bool claim, struct error *error)
{
    struct node node;
    if (!locate(camera, &node, error))
        return error->status == EXIT_USAGE ? SOURCE_FAILED : SOURCE_AWAY;
    int descriptor = node_open(&node, error);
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
    if (rate > 0.75 * camera->source.rate || camera->pace_explained || camera->chosen.node.loopback)
        return;
    camera->pace_explained = true;
    log_write(camera->params.log, LOG_NOTICE,
              "%s sends %.1f of its %.4g frames a second, before any filtering. In dim light "
              "automatic exposure slows a camera: add light, or fix the exposure with --control",
              camera->source.name, rate, camera->source.rate);
}

static void rest(struct source *source)
{
    feed_close(&((struct camera *)source)->feed);
}

static void follow_request(struct camera *camera)
{
    struct node node;
    int requested = atomic_exchange(&camera->requested, NO_NODE);
    if (requested == NO_NODE || !node_read(&node, requested))
        return;
    rest(&camera->source);
    adopt(camera, &node);
    camera->announced = (struct mode_text){""};
    camera->busy.status = EXIT_DONE;
    camera->params.wait = true;
}

static enum source_result explain_silence(struct camera *camera, struct error *error)
{
    rest(&camera->source); /* while it is open, the camera would return under another number */
    struct node node;
    if (!locate(camera, &node, error))
        return SOURCE_AWAY;
    if (camera->delivered || camera->params.wait) {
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
        follow_request(camera);
        result = camera->feed.capture ? SOURCE_FRAME : connect_camera(camera, true, error);
        if (result == SOURCE_FRAME)
            result = feed_read(&camera->feed, pool, frame, error);
    } while (result == SOURCE_END && atomic_load(&camera->requested) != NO_NODE);

    if (result == SOURCE_FRAME) {
        camera->delivered = true;
        check_pace(camera, (*frame)->captured);
    }
    return result == SOURCE_END ? explain_silence(camera, error) : result;
}

static bool request_next(struct source *source)
{
    struct camera *camera = (struct camera *)source;
    struct node node;
    if (!camera_after(atomic_load(&camera->number), &node))
        return false;
    atomic_store(&camera->number, node.number);
    atomic_store(&camera->requested, node.number);
    return true;
}

static int node_number(const struct source *source)
{
    return atomic_load(&((struct camera *)source)->number);
}

static void close_source(struct source *source)
{
    rest(source);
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
                   .rest = rest,
                   .request_next = request_next,
                   .node_number = node_number,
                   .name = "camera",
                   .shape = params->shape,
                   .rate = params->rate > 0 ? params->rate : SOURCE_DEFAULT_RATE,
                   .real_time = true,
                   .endless = true},
        .params = *params,
        .number = NO_NODE,
        .requested = NO_NODE,
    };
    struct source *source = &camera->source;
    /* A missing module is told now, not hours later when the camera is wanted. */
    bool deferred = params->wait || params->on_demand;
    enum source_result result = deferred && !feed_load(&camera->feed, error)
                                    ? SOURCE_FAILED
                                    : connect_camera(camera, !params->on_demand, error);
    if (result == SOURCE_FAILED || (result == SOURCE_AWAY && !params->wait))
        source_close(&source);
    return source;
}

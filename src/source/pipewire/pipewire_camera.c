/* A camera that is read through PipeWire. It may be away at any time, so each read connects it if
 * need be. */
#include "source/camera/mode_choice.h"
#include "source/kinds.h"
#include "source/pipewire/choice.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A camera that is silent for this long is started afresh. */
static const double silence_seconds = 10;

struct pipewire_source {
    struct source source;
    struct source_params params;
    struct pipewire_listing listing;
    struct pipewire_reader *reader; /* NULL while the camera is off or away */

    pthread_mutex_t lock;
    /* Guarded by `lock`: the camera that was chosen or requested last. No other is used unasked. */
    char wanted[PIPEWIRE_NAME], wanted_description[PIPEWIRE_NAME];
    struct mode wanted_mode; /* likewise, until it is taken into `params` */
    bool mode_is_new;

    char connected[PIPEWIRE_NAME]; /* the one that `reader` reads, or last read */
    bool insist;                   /* a failure ends the run, as it does until frames have flowed */
    struct mode_text announced;
    double due; /* when a camera that has no rates to choose from owes the next frame of --fps */
};

static void get_wanted(struct pipewire_source *own, char name[PIPEWIRE_NAME])
{
    pthread_mutex_lock(&own->lock);
    memcpy(name, own->wanted, PIPEWIRE_NAME);
    pthread_mutex_unlock(&own->lock);
}

static void set_wanted(struct pipewire_source *own, const struct pipewire_camera *camera)
{
    pthread_mutex_lock(&own->lock);
    memcpy(own->wanted, camera->name, PIPEWIRE_NAME);
    memcpy(own->wanted_description, camera->description, PIPEWIRE_NAME);
    pthread_mutex_unlock(&own->lock);
}

static bool another_is_wanted(struct pipewire_source *own)
{
    char wanted[PIPEWIRE_NAME];
    get_wanted(own, wanted);
    return strcmp(wanted, own->connected) != 0;
}

/* Tells whether there was one to take. */
static bool take_wanted_mode(struct pipewire_source *own)
{
    pthread_mutex_lock(&own->lock);
    bool is_new = own->mode_is_new;
    if (is_new) {
        own->params.shape = own->wanted_mode.shape;
        own->params.rate = own->wanted_mode.rate;
        own->mode_is_new = own->insist = false;
    }
    pthread_mutex_unlock(&own->lock);
    return is_new;
}

/* Gives the index of the camera with this name, or -1. */
static int index_of(const struct pipewire_survey *survey, const char *name)
{
    for (int i = 0; i < survey->count; i++)
        if (strcmp(survey->cameras[i].name, name) == 0)
            return i;
    return -1;
}

static const struct pipewire_camera *locate(struct pipewire_source *own, struct error *error)
{
    const struct pipewire_survey *survey = &own->listing.survey;
    struct mode wish = {.shape = own->params.shape, .rate = own->params.rate};
    if (!pipewire_listing_update(&own->listing, &wish, error))
        return NULL;
    char wanted[PIPEWIRE_NAME];
    get_wanted(own, wanted);
    if (!*wanted) {
        const struct pipewire_camera *camera = pipewire_choose(survey, own->params.name, error);
        if (camera)
            set_wanted(own, camera);
        return camera;
    }
    int index = index_of(survey, wanted);
    if (index < 0)
        error_set(error, EXIT_FAILED, "%s has left PipeWire; plug it in or start it again",
                  own->source.name);
    return index < 0 ? NULL : &survey->cameras[index];
}

/* libcamera's modes have no rate. For those, --fps drops frames instead of choosing a mode. */
static struct mode wish_for(const struct pipewire_source *own, const struct mode *like)
{
    return (struct mode){.shape = own->params.shape, .rate = like->rate > 0 ? own->params.rate : 0};
}

static const struct mode *choose_mode(const struct pipewire_source *own,
                                      const struct pipewire_camera *camera, struct error *error)
{
    const struct mode *usual = mode_choose(&camera->modes, &(struct mode){0});
    if (!usual) {
        error_set(error, EXIT_FAILED,
                  "%s has no format that camfilter reads through PipeWire; try -i 'gst:pipewiresrc "
                  "target-object=%s ! decodebin'",
                  camera->description, camera->name);
        return NULL;
    }
    struct mode wish = wish_for(own, usual);
    return mode_choose_for(camera->description, &camera->modes, &wish, own->insist, error);
}

static void take_mode(struct pipewire_source *own, const struct mode *mode)
{
    double rate = mode->rate > 0 ? mode->rate : own->params.rate;
    own->source.rate = source_rate_or_default(rate);
    own->source.shape = mode->shape;
    struct mode_text text = mode_describe(mode);
    if (strcmp(text.text, own->announced.text) != 0)
        log_write(own->params.log, LOG_NOTICE, "camera %s (pipewire:%s): %s", own->source.name,
                  own->connected, text.text);
    own->announced = text;
}

static void adopt(struct pipewire_source *own, const struct pipewire_camera *camera)
{
    struct source *source = &own->source;
    if (*own->connected && strcmp(own->connected, camera->name) != 0) {
        own->insist = false;
        own->announced = (struct mode_text){""};
    }
    memcpy(own->connected, camera->name, PIPEWIRE_NAME);
    snprintf(source->name, sizeof source->name, "%s", camera->description);
    if (*camera->device)
        snprintf(source->node, sizeof source->node, "%s", camera->device);
    else
        snprintf(source->node, sizeof source->node, "pipewire:%" PRIu64, camera->serial);
}

/* Returns SOURCE_FRAME if frames can now be read. Without `start`, it only checks that they could
 * be. */
static enum source_result connect_camera(struct pipewire_source *own, bool start,
                                         struct error *error)
{
    const struct pipewire_camera *camera = locate(own, error);
    if (!camera)
        return !own->listing.session || error->status == EXIT_USAGE ? SOURCE_FAILED : SOURCE_AWAY;
    adopt(own, camera);
    const struct mode *mode = choose_mode(own, camera, error);
    if (!mode)
        return own->insist ? SOURCE_FAILED : SOURCE_AWAY;
    if (!start) {
        take_mode(own, mode);
        return SOURCE_FRAME;
    }
    own->reader = own->listing.module->reader_open(own->listing.session, camera, mode, error);
    return own->reader ? SOURCE_FRAME : SOURCE_FAILED;
}

static void suspend(struct source *source)
{
    struct pipewire_source *own = (struct pipewire_source *)source;
    if (own->reader)
        own->listing.module->reader_close(own->reader);
    own->reader = NULL;
}

static bool is_patient(const struct pipewire_source *own)
{
    return !own->insist || own->params.wait || own->params.on_demand;
}

/* Explains a stream that is silent, or has ended for the reason in `error`. */
static enum source_result explain_loss(struct pipewire_source *own, bool silent,
                                       struct error *error)
{
    suspend(&own->source);
    const char *name = own->source.name;
    struct error reason = silent ? (struct error){.text = "it sends no pictures"} : *error;
    if (!locate(own, error))
        return SOURCE_AWAY;
    bool patient = is_patient(own);
    if (!own->listing.survey.has_session_manager)
        error_set(error, EXIT_FAILED,
                  "PipeWire has no session manager to connect %s; start one with " PIPEWIRE_REMEDY,
                  name);
    else if (silent && patient)
        source_explain_stall(name, error);
    else
        error_set(error, EXIT_FAILED,
                  "PipeWire cannot read %s: %.200s; close other programs that use the camera", name,
                  reason.text);
    return patient ? SOURCE_AWAY : SOURCE_FAILED;
}

/* A camera that is running already keeps its mode, whatever is asked of it. */
static bool check_mode(const struct pipewire_source *own, struct mode *mode, struct error *error)
{
    struct mode wish = wish_for(own, mode);
    return is_patient(own) || mode_choose(&(struct mode_list){mode, 1}, &wish) ||
           error_fail(error,
                      "another program is reading %s as %s; close that, or leave out --size, --fps "
                      "and --input-format",
                      own->source.name, mode_describe(mode).text);
}

static bool is_surplus(struct pipewire_source *own, const struct mode *mode, double captured)
{
    if (mode->rate > 0 || own->params.rate <= 0)
        return false;
    double period = 1 / own->params.rate;
    if (captured < own->due - period / 4)
        return true;
    own->due = fmax(own->due, captured - period / 2) + period;
    return false;
}

static enum source_result read_frame(struct source *source, struct pool *pool, struct frame **frame,
                                     struct error *error)
{
    struct pipewire_source *own = (struct pipewire_source *)source;
    for (;;) {
        if (take_wanted_mode(own) || another_is_wanted(own))
            suspend(source);
        enum source_result state = own->reader ? SOURCE_FRAME : connect_camera(own, true, error);
        if (state != SOURCE_FRAME)
            return state;
        struct mode mode;
        enum pipewire_result result =
            own->listing.module->read(own->reader, silence_seconds, pool, frame, &mode, error);
        if (result == PIPEWIRE_DAMAGED || result == PIPEWIRE_FAILED)
            return result == PIPEWIRE_DAMAGED ? SOURCE_DAMAGED : SOURCE_FAILED;
        if (result != PIPEWIRE_FRAME && (take_wanted_mode(own) || another_is_wanted(own))) {
            suspend(source);
            continue;
        }
        if (result != PIPEWIRE_FRAME)
            return explain_loss(own, result == PIPEWIRE_SILENT, error);
        if (!check_mode(own, &mode, error)) {
            frame_release(frame);
            return SOURCE_FAILED;
        }
        own->insist = false;
        take_mode(own, &mode);
        if (!is_surplus(own, &mode, (*frame)->captured))
            return SOURCE_FRAME;
        frame_release(frame);
    }
}

/* The two requests come from the main thread, and so have a listing of their own. */
static bool request_next(struct source *source)
{
    struct pipewire_source *own = (struct pipewire_source *)source;
    struct pipewire_listing listing = {0};
    const struct pipewire_survey *survey = &listing.survey;
    pipewire_listing_update(&listing, NULL, &(struct error){0});
    char wanted[PIPEWIRE_NAME];
    get_wanted(own, wanted);
    int current = index_of(survey, wanted);
    bool found = false;
    for (int step = 1; !found && step <= survey->count; step++) {
        int index = (current + step) % survey->count;
        found = index != current && pipewire_camera_is_usual(&survey->cameras[index]);
        if (found)
            set_wanted(own, &survey->cameras[index]);
    }
    pipewire_listing_close(&listing);
    return found;
}

static bool request_camera(struct source *source, const char *name, struct error *error)
{
    struct pipewire_listing listing = {0};
    const struct pipewire_camera *camera = pipewire_listing_update(&listing, NULL, error)
                                               ? pipewire_choose(&listing.survey, name, error)
                                               : NULL;
    bool found = camera != NULL;
    if (found)
        set_wanted((struct pipewire_source *)source, camera);
    pipewire_listing_close(&listing);
    return found;
}

static void request_mode(struct source *source, struct frame_shape shape, double rate)
{
    struct pipewire_source *own = (struct pipewire_source *)source;
    pthread_mutex_lock(&own->lock);
    own->wanted_mode = (struct mode){.shape = shape, .rate = rate};
    own->mode_is_new = true;
    pthread_mutex_unlock(&own->lock);
}

static struct source_choice choice(struct source *source)
{
    struct pipewire_source *own = (struct pipewire_source *)source;
    struct source_choice chosen = {0};
    pthread_mutex_lock(&own->lock);
    memcpy(chosen.name, own->wanted_description, PIPEWIRE_NAME);
    if (*own->wanted)
        snprintf(chosen.input, sizeof chosen.input, "pipewire:%s", own->wanted);
    pthread_mutex_unlock(&own->lock);
    return chosen;
}

static void close_source(struct source *source)
{
    suspend(source);
    pipewire_listing_close(&((struct pipewire_source *)source)->listing);
    free(source);
}

struct source *pipewire_camera_open(const struct source_params *params, struct error *error)
{
    if (params->controls && params->controls[0]) {
        error_set(
            error, EXIT_USAGE,
            "--control is for V4L2 cameras, and this one comes through PipeWire; leave it out");
        return NULL;
    }
    struct pipewire_source *own = error_allocate(sizeof *own, error);
    if (!own)
        return NULL;
    *own = (struct pipewire_source){
        .source = {.read = read_frame,
                   .close = close_source,
                   .suspend = suspend,
                   .request_next = request_next,
                   .request_camera = request_camera,
                   .request_mode = request_mode,
                   .choice = choice,
                   .name = "camera",
                   .shape = params->shape,
                   .rate = source_rate_or_default(params->rate),
                   .real_time = true,
                   .endless = true},
        .params = *params,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .insist = !params->lenient,
    };
    struct source *source = &own->source;
    /* The camera starts, and its light comes on, with the first read. */
    enum source_result result = connect_camera(own, false, error);
    if (result == SOURCE_FAILED || (result == SOURCE_AWAY && !params->wait))
        source_close(&source);
    return source;
}

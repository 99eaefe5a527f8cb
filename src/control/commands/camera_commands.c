/* The commands that choose the camera, its mode and its controls. */
#include "base/text.h"
#include "control/cli/lists.h"
#include "control/commands/call.h"
#include "source/camera/choice.h"
#include "source/pipewire/choice.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static struct source *source_of(const struct call *call)
{
    return call->controller->pipeline->params.source;
}

static bool check_camera(const struct call *call, struct error *error)
{
    return source_of(call)->is_camera ||
           error_fail(error, "the source is not a camera; start again with -i");
}

/* Has the capture thread take up a request at once. It is always true. */
static bool reconnect(struct call *call)
{
    call->controller->camera.changed = true;
    watchdog_interrupt(&call->controller->pipeline->capture.watchdog, false);
    return true;
}

static struct mode mode_of_options(const struct call *call)
{
    const struct options *options = call->controller->options;
    return (struct mode){.shape = options->input_shape, .rate = options->rate};
}

/* Lists have the cameras of both V4L2 and PipeWire, but a run reads only one kind. So "there is no
 * such camera" would be untrue for one of the other kind. It is always false. */
static bool explain_refusal(struct call *call, const char *name, struct error *error)
{
    struct source_choice choice = camera_use_choice(&call->controller->camera, source_of(call));
    bool is_other_kind =
        pipewire_is_meant(choice.input)
            ? !pipewire_is_meant(name) && camera_choose(name, &(struct node){0}, &(struct error){0})
            : pipewire_is_meant(name);
    if (is_other_kind)
        error_set(error, EXIT_FAILED,
                  "a run cannot change between V4L2's cameras and PipeWire's; stop it, and start "
                  "camfilter with -i '%s'",
                  name);
    return false;
}

bool command_camera(struct call *call, struct error *error)
{
    struct source *source = source_of(call);
    const char *name = call->arguments[0];
    if (!check_camera(call, error))
        return false;
    if (!name && !source->request_next(source))
        return error_fail(error, "there is no other camera");
    if (name && !source->request_camera(source, name, error))
        return explain_refusal(call, name, error);
    struct mode usual = mode_of_options(call);
    if (*call->controller->camera.mode.text)
        source->request_mode(source, usual.shape, usual.rate);
    call->controller->camera = (struct camera_use){0};
    return reconnect(call);
}

cJSON *call_list_cameras(struct call *call)
{
    struct source_choice choice = camera_use_choice(&call->controller->camera, source_of(call));
    const char *path = choice.input;
    cJSON *cameras = list_cameras_describe(*path ? path : NULL);
    for (cJSON *camera = cameras && !*path ? cameras->child : NULL; camera; camera = camera->next)
        cJSON_ReplaceItemInObject(camera, "chosen", cJSON_CreateFalse());
    return cameras;
}

static double number_in(const cJSON *object, const char *name)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, name));
}

static bool meets(const cJSON *listed, const struct mode *wish, const char *format)
{
    const char *own_format = cJSON_GetStringValue(cJSON_GetObjectItem(listed, "format"));
    double rate = number_in(listed, "fps");
    return number_in(listed, "width") == wish->shape.width &&
           number_in(listed, "height") == wish->shape.height &&
           (wish->rate == 0 || rate == 0 || fabs(rate - wish->rate) <= 0.01 * wish->rate) &&
           (!format ||
            (own_format &&
             strcasecmp(own_format,
                        wish->shape.format ? pixel_format_name(wish->shape.format) : format) == 0));
}

/* Finds the size of the camera's mode that meets the wish, or of its usual one for no wish. */
static bool find_size(struct call *call, const struct mode *wish, const char *format,
                      struct frame_shape *shape)
{
    cJSON *cameras = call_list_cameras(call), *camera = cameras ? cameras->child : NULL;
    while (camera && !cJSON_IsTrue(cJSON_GetObjectItem(camera, "chosen")))
        camera = camera->next;
    const cJSON *found = cJSON_GetObjectItem(camera, "default_mode");
    if (wish->shape.width > 0) {
        found = cJSON_GetArrayItem(cJSON_GetObjectItem(camera, "modes"), 0);
        while (found && !meets(found, wish, format))
            found = found->next;
    }
    bool exists = found != NULL;
    if (exists) {
        shape->width = (int)number_in(found, "width");
        shape->height = (int)number_in(found, "height");
    }
    cJSON_Delete(cameras);
    return exists;
}

bool command_mode(struct call *call, struct error *error)
{
    struct controller *controller = call->controller;
    struct mode_text text = {""};
    int count = 0;
    for (; call->arguments[count]; count++)
        text_append(text.text, sizeof text.text, "%s%s", count ? " " : "", call->arguments[count]);
    bool automatic = strcasecmp(text.text, "auto") == 0;
    struct mode wish = mode_of_options(call);
    if ((!automatic && !camera_use_parse_mode(text.text, &wish, error)) ||
        !check_camera(call, error))
        return false;
    struct frame_shape shape = controller->pipeline->source.shape;
    if (!find_size(call, &wish, count == 3 ? call->arguments[2] : NULL, &shape) && !automatic)
        return error_usage(error, "%s has no mode %s; see --list-cameras",
                           controller->pipeline->source.name, text.text);
    if (!chain_reshape(controller_chain(controller), &shape, error))
        return false;
    source_of(call)->request_mode(source_of(call), wish.shape, wish.rate);
    controller->camera.mode = automatic ? (struct mode_text){""} : text;
    return reconnect(call);
}

bool command_control(struct call *call, struct error *error)
{
    struct source *source = source_of(call);
    bool resets = !call->arguments[1] && strcasecmp(call->arguments[0], "reset") == 0;
    for (const char *const *setting = call->arguments; !resets && *setting; setting++)
        if (!strchr(*setting, '=') || **setting == '=')
            return error_usage(error, "'%.80s' is not NAME=VALUE; see --list-controls", *setting);
    if (!source->set_controls)
        return error_fail(error, "%s has no controls; they are for V4L2 cameras",
                          call->controller->pipeline->source.name);
    bool set = source->set_controls(source, resets ? NULL : call->arguments, error);
    call->controller->camera.changed |= set;
    return set;
}

cJSON *call_list_controls(struct call *call)
{
    struct node node;
    int descriptor =
        camera_use_node(source_of(call), &node) ? node_open(&node, &(struct error){0}) : -1;
    if (descriptor < 0)
        return cJSON_CreateArray();
    cJSON *controls = list_controls_describe(descriptor);
    close(descriptor);
    return controls;
}

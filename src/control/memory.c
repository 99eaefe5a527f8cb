#include "control/memory.h"

#include "base/clock.h"
#include "base/text.h"
#include "control/controller.h"
#include "control/settings/presets.h"
#include "control/settings/saved_chain.h"
#include "source/pipewire/choice.h"
#include "window/display.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

/* A slider that is dragged has the file written this often. */
static const double write_seconds = 0.5;

static const cJSON *recalled(const struct memory *memory, const char *name)
{
    return cJSON_GetObjectItem(memory->recalled, name);
}

static const char *text_in(const cJSON *object, const char *name)
{
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, name));
}

static bool is_call(const struct memory *memory)
{
    return memory->options && memory->file == SAVED_CALL;
}

static bool has_typed_chain(const struct options *options)
{
    return options->preset || presets_is_typed(options, "filter");
}

void memory_open(struct memory *memory, const struct options *options)
{
    bool plain_window = !options->no_config && !has_typed_chain(options) &&
                        options->output_count == 0 && !options->no_window;
    if (!options->remember && !(plain_window && display_check(&(struct error){0})))
        return;
    *memory = (struct memory){.options = options,
                              .file = options->remember ? SAVED_CALL : SAVED_WINDOW,
                              .tried_node = -1};
    memory->recalled = saved_state_load(memory->file, &memory->damaged);
    const cJSON *filters = recalled(memory, "filters");
    memory->damaged |= filters && !saved_chain_is_whole(filters);
}

static const cJSON *recalled_camera(const struct memory *memory)
{
    return is_call(memory) ? recalled(memory, "camera") : NULL;
}

struct camera_identity memory_camera(const struct memory *memory)
{
    return saved_state_parse_camera(
        is_call(memory) && !memory->options->input ? recalled_camera(memory) : NULL);
}

const char *memory_pipewire_camera(const struct memory *memory)
{
    const char *path = text_in(recalled_camera(memory), "path");
    return path && !memory->options->input && pipewire_is_meant(path) ? path : NULL;
}

struct mode_text memory_mode(const struct memory *memory)
{
    struct mode_text mode = {""};
    const char *text = text_in(recalled_camera(memory), "mode");
    if (text && !presets_is_typed(memory->options, "size") &&
        !presets_is_typed(memory->options, "fps") &&
        !presets_is_typed(memory->options, "input-format") &&
        camera_use_parse_mode(text, &(struct mode){0}, &(struct error){0}))
        text_append(mode.text, sizeof mode.text, "%s", text);
    return mode;
}

bool memory_has_virtual_camera_off(const struct memory *memory)
{
    return is_call(memory) && cJSON_IsFalse(recalled(memory, "virtual"));
}

/* The chain that the settings give is kept too, to tell when its user has edited them. The service
 * has it from its command line, and a run that the panel starts may have it from the file. */
static const char *given_name(const struct memory *memory)
{
    return has_typed_chain(memory->options) ? "given_by_option" : "given_by_file";
}

static bool given_has_changed(const struct memory *memory)
{
    const cJSON *older = recalled(memory, given_name(memory));
    cJSON *newer = saved_chain_describe(&memory->options->chain);
    bool changed = saved_chain_is_whole(older) && !cJSON_Compare(older, newer, true);
    cJSON_Delete(newer);
    return changed;
}

/* Nobody knows what a damaged file had, and it may have been a blur. */
static void assume_blur(struct memory *memory, struct chain *chain, struct frame_shape source,
                        struct notices *notices)
{
    cJSON *blur = cJSON_CreateStringArray((const char *[]){"background"}, 1);
    notices_tell(
        notices, LOG_ERROR,
        "the settings of last time cannot be read, so the room is blurred; set them again");
    if (!chain_hides_room(chain))
        memory->must_hide = !saved_chain_restore(chain, blur, NULL, source, notices);
    cJSON_Delete(blur);
}

void memory_recall_chain(struct memory *memory, struct chain *chain, struct frame_shape source,
                         struct notices *notices)
{
    const cJSON *filters = recalled(memory, "filters");
    if (memory->damaged && is_call(memory))
        assume_blur(memory, chain, source, notices);
    if (memory->damaged || !filters)
        return;
    chain_free(chain);
    memory->must_hide =
        !saved_chain_restore(chain, filters, text_in(memory->recalled, "folder"), source, notices);
    if (given_has_changed(memory))
        saved_chain_update(chain, recalled(memory, given_name(memory)), &memory->options->chain);
    log_write(&memory->options->log, LOG_DETAIL, "the chain of last time: %s",
              chain_format(chain).text);
}

static void recall_microphone(const struct memory *memory, struct microphone *microphone)
{
    const cJSON *last = recalled(memory, "microphone");
    const char *name = text_in(last, "name");
    struct error error;
    if (!name || memory->options->microphone_is_typed)
        return;
    if (!microphone_choose(microphone, *name ? name : "on", false, &error))
        log_write(&memory->options->log, LOG_NOTICE, "%s", error.text);
    if (!cJSON_IsTrue(cJSON_GetObjectItem(last, "on")))
        microphone_choose(microphone, "off", false, &error);
}

void memory_recall_switches(struct memory *memory, struct controller *controller)
{
    if (!is_call(memory))
        return;
    struct pipeline *pipeline = controller->pipeline;
    struct source *source = pipeline->params.source;
    pipeline->filtering.hidden = memory->must_hide || cJSON_IsTrue(recalled(memory, "hidden"));
    if (pipeline->filtering.hidden)
        log_write(&memory->options->log, LOG_NOTICE,
                  "the picture is hidden%s; `camfilter --send hide off` shows it",
                  memory->must_hide ? ", since a filter is missing" : ", as it was last time");
    recall_microphone(memory, &controller->microphone);
    if (source->is_camera)
        controller->camera.mode = memory_mode(memory);
    memory_poll(memory, controller);
}

/* The controls are for the camera that they were set on, which may be plugged in later. */
static void recall_controls(struct memory *memory, struct source *source)
{
    const cJSON *list = cJSON_GetObjectItem(recalled_camera(memory), "controls");
    int number =
        cJSON_GetArraySize(list) > 0 && source->node_number ? source->node_number(source) : -1;
    if (number < 0 || number == memory->tried_node)
        return;
    memory->tried_node = number;
    struct camera_identity camera = saved_state_parse_camera(recalled_camera(memory));
    struct node node;
    if (!camera_use_node(source, &node) || !camera_matches(&camera, &node))
        return;
    const char *settings[CAMERA_SETTINGS_CAPACITY + 1] = {0};
    for (int i = 0; i < CAMERA_SETTINGS_CAPACITY; i++)
        settings[i] = cJSON_GetStringValue(cJSON_GetArrayItem(list, i));
    struct error error;
    if (!source->set_controls(source, settings, &error))
        log_write(&memory->options->log, LOG_NOTICE,
                  "the camera's controls of last time are not set: %s", error.text);
    cJSON_DeleteItemFromObject(memory->recalled, "camera");
}

static bool is_among(const char *text, const char *const *texts)
{
    while (*texts && strcmp(*texts, text) != 0)
        texts++;
    return *texts != NULL;
}

/* Controls that the settings give are left out, so that an edit of those takes effect. */
static cJSON *describe_camera(struct controller *controller)
{
    struct source *source = controller->pipeline->params.source;
    struct node node;
    bool has_node = camera_use_node(source, &node);
    cJSON *camera = has_node ? saved_state_describe_camera(&node) : cJSON_CreateObject();
    if (!has_node)
        cJSON_AddStringToObject(camera, "path",
                                camera_use_path(&controller->camera, controller->pipeline));
    cJSON_AddStringToObject(camera, "mode", controller->camera.mode.text);
    cJSON *controls = cJSON_AddArrayToObject(camera, "controls");
    for (const char *const *text = source->controls ? source->controls(source) : NULL;
         text && *text; text++)
        if (!is_among(*text, controller->options->controls))
            cJSON_AddItemToArray(controls, cJSON_CreateString(*text));
    return camera;
}

static cJSON *describe(const struct memory *memory, struct controller *controller)
{
    cJSON *state = cJSON_CreateObject();
    cJSON_AddItemToObject(state, "filters", saved_chain_describe(controller_chain(controller)));
    if (is_call(memory)) {
        cJSON_AddBoolToObject(state, "hidden", controller->pipeline->filtering.hidden);
        cJSON_AddBoolToObject(state, "virtual",
                              destinations_camera(controller->destinations) != NULL);
        struct microphone_state sound = microphone_state(&controller->microphone);
        cJSON *microphone = cJSON_AddObjectToObject(state, "microphone");
        cJSON_AddBoolToObject(microphone, "on", sound.on);
        cJSON_AddStringToObject(microphone, "name", sound.name);
    }
    return state;
}

static bool is_private(const struct controller *controller)
{
    return controller->pipeline->filtering.hidden || chain_hides_room(controller_chain(controller));
}

/* Only what has changed during the run is written. So a camera, a file or a daemon that is missing
 * today is not forgotten. */
static void write_changes(struct memory *memory, struct controller *controller)
{
    cJSON *state = describe(memory, controller), *changes = cJSON_CreateObject();
    bool new_chain = !cJSON_Compare(cJSON_GetObjectItem(state, "filters"),
                                    cJSON_GetObjectItem(memory->seen, "filters"), true);
    for (const cJSON *item = state ? state->child : NULL; item; item = item->next)
        if (!cJSON_Compare(item, cJSON_GetObjectItem(memory->seen, item->string), true) ||
            (new_chain && strcmp(item->string, "hidden") == 0))
            cJSON_AddItemToObject(changes, item->string, cJSON_Duplicate(item, true));
    struct path folder;
    if (new_chain) {
        cJSON_AddStringToObject(changes, "folder",
                                getcwd(folder.text, sizeof folder.text) ? folder.text : "/");
        cJSON_AddItemToObject(changes, given_name(memory),
                              saved_chain_describe(&memory->options->chain));
    }
    if (is_call(memory) && controller->camera.changed) {
        cJSON_AddItemToObject(changes, "camera", describe_camera(controller));
        cJSON_DeleteItemFromObject(memory->recalled, "camera");
    }
    if (cJSON_GetArraySize(changes) > 0) {
        saved_state_store(memory->file, changes, &memory->options->log);
        memory->last_write = clock_now();
    } else {
        cJSON_Delete(changes);
    }
    cJSON_Delete(memory->seen);
    memory->seen = state;
    memory->seen_private = is_private(controller);
    memory->behind = controller->camera.changed = false;
}

void memory_begin(struct memory *memory, struct controller *controller)
{
    if (!memory->options)
        return;
    struct pipeline *pipeline = controller->pipeline;
    struct error error;
    if (is_call(memory) && cJSON_IsTrue(recalled(memory, "virtual")) &&
        !destinations_switch_cameras(controller->destinations, pipeline, true, &error))
        notices_tell(&pipeline->params.outcome->notices, LOG_ERROR, "%s", error.text);
    memory->seen = describe(memory, controller);
    /* A guess, and a chain whose settings are new, are written as if the user had chosen them. */
    if ((memory->damaged && is_call(memory)) ||
        (recalled(memory, "filters") &&
         (given_has_changed(memory) || !recalled(memory, given_name(memory)))))
        cJSON_DeleteItemFromObject(memory->seen, "filters");
    write_changes(memory, controller);
}

void memory_keep(struct memory *memory, struct controller *controller)
{
    memory->behind = memory->seen != NULL;
    if (memory->behind && (is_private(controller) != memory->seen_private ||
                           clock_now() >= memory->last_write + write_seconds))
        write_changes(memory, controller);
}

double memory_poll(struct memory *memory, struct controller *controller)
{
    recall_controls(memory, controller->pipeline->params.source);
    if (controller->camera.switching)
        camera_use_path(&controller->camera, controller->pipeline);
    if (memory->behind || controller->camera.changed)
        memory_keep(memory, controller);
    return memory->behind ? memory->last_write + write_seconds : INFINITY;
}

void memory_close(struct memory *memory, struct controller *controller)
{
    if (memory->behind)
        write_changes(memory, controller);
    cJSON_Delete(memory->recalled);
    cJSON_Delete(memory->seen);
    *memory = (struct memory){0};
}

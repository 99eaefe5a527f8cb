/* Following a run's state, and writing what changes in it. */
#include "control/memory.h"

#include "base/clock.h"
#include "control/controller.h"
#include "control/settings/saved_chain.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

/* A slider that is dragged has the file written this often. */
static const double write_seconds = 0.5;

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
                                camera_use_choice(&controller->camera, source).input);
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
    if (memory_is_for_calls(memory)) {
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
        cJSON_AddItemToObject(changes, memory_given_name(memory),
                              saved_chain_describe(&memory->options->chain));
    }
    if (memory_is_for_calls(memory) && controller->camera.changed) {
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

/* A guess, a chain whose settings are new, and a call's first chain that hides the room are written
 * as if the user had chosen them. */
static bool starts_with_new_chain(const struct memory *memory)
{
    if (memory->damaged)
        return true;
    if (!memory_recalled(memory, "filters"))
        return memory_is_for_calls(memory) && chain_hides_room(&memory->options->chain);
    return memory_given_has_changed(memory) || !memory_recalled(memory, memory_given_name(memory));
}

void memory_begin(struct memory *memory, struct controller *controller)
{
    if (!memory->options)
        return;
    struct pipeline *pipeline = controller->pipeline;
    struct error error;
    if (memory_is_for_calls(memory) && cJSON_IsTrue(memory_recalled(memory, "virtual")) &&
        !destinations_switch_cameras(controller->destinations, pipeline, true, &error))
        notices_tell(&pipeline->params.outcome->notices, LOG_ERROR, "%s", error.text);
    memory->seen = describe(memory, controller);
    if (starts_with_new_chain(memory))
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
    memory_recall_controls(memory, controller->pipeline->params.source);
    if (memory->behind)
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

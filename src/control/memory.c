#include "control/memory.h"

#include "base/text.h"
#include "control/controller.h"
#include "control/settings/presets.h"
#include "control/settings/saved_chain.h"
#include "source/pipewire/choice.h"
#include "window/display.h"

const cJSON *memory_recalled(const struct memory *memory, const char *name)
{
    return cJSON_GetObjectItem(memory->recalled, name);
}

static const char *text_in(const cJSON *object, const char *name)
{
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, name));
}

bool memory_is_for_calls(const struct memory *memory)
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
    /* A chain and its folder are always written together. */
    const cJSON *filters = memory_recalled(memory, "filters");
    memory->damaged |=
        (filters || memory_recalled(memory, "folder")) && !saved_chain_is_whole(filters);
}

static const cJSON *recalled_camera(const struct memory *memory)
{
    return memory_is_for_calls(memory) ? memory_recalled(memory, "camera") : NULL;
}

struct camera_identity memory_camera(const struct memory *memory)
{
    return saved_state_parse_camera(
        memory_is_for_calls(memory) && !memory->options->input ? recalled_camera(memory) : NULL);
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
    return memory_is_for_calls(memory) && cJSON_IsFalse(memory_recalled(memory, "virtual"));
}

const char *memory_given_name(const struct memory *memory)
{
    return has_typed_chain(memory->options) ? "given_by_option" : "given_by_file";
}

bool memory_given_has_changed(const struct memory *memory)
{
    const cJSON *older = memory_recalled(memory, memory_given_name(memory));
    /* One that is given for the first time yields to the memory, unless it hides the room. */
    if (!saved_chain_is_whole(older))
        return chain_hides_room(&memory->options->chain);
    cJSON *newer = saved_chain_describe(&memory->options->chain);
    bool changed = !cJSON_Compare(older, newer, true);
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

/* The service, the panel and a run by hand may each give another chain. Going from one to the next
 * must not show the room in a call. */
static void adopt_given(const struct memory *memory, struct chain *chain, struct notices *notices)
{
    const struct chain *given = &memory->options->chain;
    saved_chain_update(chain, memory_recalled(memory, memory_given_name(memory)), given,
                       memory_is_for_calls(memory));
    if (chain_hides_room(chain) && !chain_hides_room(given))
        notices_tell(notices, LOG_NOTICE,
                     "the room stays hidden, as it was last time; the panel or "
                     "`camfilter --send remove FILTER` shows it");
}

void memory_recall_chain(struct memory *memory, struct chain *chain, struct frame_shape source,
                         struct notices *notices)
{
    const cJSON *filters = memory_recalled(memory, "filters");
    if (memory->damaged && memory_is_for_calls(memory))
        assume_blur(memory, chain, source, notices);
    else if (memory->damaged)
        notices_tell(notices, LOG_NOTICE,
                     "the filters of last time cannot be read; set them again");
    if (memory->damaged || !filters)
        return;
    chain_free(chain);
    memory->gave_chain = true;
    memory->must_hide =
        !saved_chain_restore(chain, filters, text_in(memory->recalled, "folder"), source, notices);
    if (memory_given_has_changed(memory))
        adopt_given(memory, chain, notices);
    log_write(&memory->options->log, LOG_DETAIL, "the chain of last time: %s",
              chain_format(chain).text);
}

static void recall_microphone(const struct memory *memory, struct microphone *microphone)
{
    const cJSON *last = memory_recalled(memory, "microphone");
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
    if (!memory_is_for_calls(memory))
        return;
    struct pipeline *pipeline = controller->pipeline;
    struct source *source = pipeline->params.source;
    const cJSON *hidden = memory_recalled(memory, "hidden");
    pipeline->filtering.hidden = memory->must_hide || (hidden && !cJSON_IsFalse(hidden));
    if (pipeline->filtering.hidden)
        log_write(&memory->options->log, LOG_NOTICE,
                  "the picture is hidden%s; `camfilter --send hide off` shows it",
                  memory->must_hide ? ", since a filter is missing" : ", as it was last time");
    recall_microphone(memory, &controller->microphone);
    if (source->is_camera)
        controller->camera.mode = memory_mode(memory);
    memory_recall_controls(memory, source);
}

void memory_recall_controls(struct memory *memory, struct source *source)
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

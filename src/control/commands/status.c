#include "control/commands/status.h"

#include "base/secret.h"
#include "base/text.h"
#include "control/cli/listing.h"
#include "control/cli/lists.h"
#include "control/settings/presets.h"
#include "control/virtual_switch.h"

#include <string.h>
#include <unistd.h>

void status_add_text(cJSON *object, const char *name, const char *text)
{
    char copy[4096] = "";
    text_append(copy, sizeof copy, "%s", text);
    text_mend(copy);
    secret_hide_in_message(copy);
    cJSON_AddItemToObject(object, name, *copy ? cJSON_CreateString(copy) : cJSON_CreateNull());
}

static void add_filter(cJSON *item, const struct filter_spec *spec)
{
    status_add_text(item, "name", spec->type->name);
    if (spec->type->from_user)
        list_filters_add_type(item, spec->type);
    cJSON *values = cJSON_AddObjectToObject(item, "values");
    for (int i = 0; i < filter_parameter_count(spec->type); i++) {
        const struct filter_parameter *parameter = &spec->type->parameters[i];
        struct value value = spec->values[i];
        double number;
        if (value.file)
            status_add_text(values, parameter->name, value.file->path.text);
        else if (text_to_number(parameter_format(parameter, value).text, &number))
            cJSON_AddNumberToObject(values, parameter->name, number);
        else
            status_add_text(values, parameter->name, parameter_format(parameter, value).text);
    }
}

/* These change all the time, so they are left out of events, like the timing. */
static void add_measured(cJSON *filters, struct controller *controller)
{
    const struct chain *chain = controller_chain(controller);
    struct chain measured = pipeline_measured_chain(controller->pipeline);
    for (int i = 0; i < chain->count; i++) {
        const struct filter_spec *spec = &measured.specs[i];
        if (filter_spec_equal(spec, &chain->specs[i]))
            continue;
        int leading = filter_leading_parameter(spec->type);
        cJSON_AddNumberToObject(cJSON_AddObjectToObject(cJSON_GetArrayItem(filters, i), "measured"),
                                spec->type->parameters[leading].name, spec->values[leading].number);
    }
}

static void add_chain(cJSON *root, struct controller *controller)
{
    static const char *const states[] = {
        [BUILD_READY] = "running", [BUILD_BUSY] = "building", [BUILD_FAILED] = "failed"};
    const struct chain *chain = controller_chain(controller);
    status_add_text(root, "chain", chain_format(chain).text);
    cJSON *filters = cJSON_AddArrayToObject(root, "filters");
    for (int i = 0; i < chain->count; i++)
        add_filter(listing_add(filters), &chain->specs[i]);
    struct error problem = file_watcher_problem(&controller->pipeline->file_watcher);
    status_add_text(root, "state", states[pipeline_build_state(controller->pipeline, &problem)]);
    status_add_text(root, "problem", problem.text);
    status_add_text(root, "preset", presets_chosen(controller->options));
    cJSON *presets = list_presets_describe(controller->options);
    for (int i = 0; presets_label(controller->options, i); i++)
        cJSON_AddBoolToObject(cJSON_GetArrayItem(presets, i), "in_use",
                              presets_has_chain(controller->options, i, chain));
    cJSON_AddItemToObject(root, "presets", presets);
}

static void add_source(cJSON *item, struct controller *controller)
{
    const struct pipeline *pipeline = controller->pipeline;
    const struct source_state *state = &pipeline->source;
    struct source *source = pipeline->params.source;
    struct source_choice choice = camera_use_choice(&controller->camera, source);
    bool resting = *state->absence && strcmp(state->absence, pipeline->readers.notice) == 0;
    status_add_text(item, "name", resting && *choice.name ? choice.name : state->name);
    cJSON_AddBoolToObject(item, "camera", source->is_camera);
    status_add_text(item, "path", choice.input);
    status_add_text(item, "mode", controller->camera.mode.text);
    cJSON_AddNumberToObject(item, "width", state->shape.width);
    cJSON_AddNumberToObject(item, "height", state->shape.height);
    status_add_text(item, "format",
                    state->shape.format ? pixel_format_name(state->shape.format) : "");
    cJSON_AddNumberToObject(item, "fps", state->rate);
    status_add_text(item, "absence", state->absence);
    cJSON_AddBoolToObject(item, "resting", resting);
    cJSON *controls = cJSON_AddArrayToObject(item, "controls");
    for (const char *const *text = source->controls ? source->controls(source) : NULL;
         text && *text; text++)
        cJSON_AddItemToArray(controls, cJSON_CreateString(*text));
}

static void add_microphone(cJSON *item, struct microphone *microphone)
{
    struct microphone_state state = microphone_state(microphone);
    cJSON_AddBoolToObject(item, "on", state.on);
    status_add_text(item, "name", state.name);
    cJSON_AddBoolToObject(item, "open", state.open);
    status_add_text(item, "problem", state.problem);
}

static void add_timing(cJSON *item, struct pipeline *pipeline)
{
    struct hud hud = {.paused = pause_is_on(&pipeline->pause)};
    report_fill_hud(&pipeline->report, &hud);
    cJSON_AddNumberToObject(item, "frames", (double)pipeline->delivery.delivered);
    cJSON_AddNumberToObject(item, "dropped", (double)hud.dropped);
    cJSON_AddNumberToObject(item, "fps", hud.rate);
    cJSON_AddNumberToObject(item, "filter_ms", hud.typical_ms[STAGE_FILTER]);
    cJSON_AddNumberToObject(item, "total_ms", hud.median_ms);
    cJSON_AddNumberToObject(item, "total_p99_ms", hud.worst_ms);
    cJSON *stages = cJSON_AddArrayToObject(item, "stages");
    for (int i = 0; i < HUD_PARTS; i++) {
        cJSON *stage = listing_add(stages);
        cJSON_AddStringToObject(stage, "name", hud_part_name(i));
        cJSON_AddNumberToObject(stage, "ms", hud.typical_ms[i]);
    }
}

/* A virtual camera that is off is not among the outputs. */
static void add_outputs(cJSON *root, const struct destinations *destinations)
{
    cJSON *outputs = cJSON_AddArrayToObject(root, "outputs");
    for (int i = 0; i < destinations->count; i++) {
        struct sink *camera = virtual_switch_camera(destinations->sinks[i]);
        if (destinations->sinks[i]->is_camera && !camera)
            continue;
        cJSON *item = listing_add(outputs);
        status_add_text(item, "name", destinations->names[i]);
        if (camera && camera->has_readers)
            cJSON_AddBoolToObject(item, "read", camera->has_readers(camera));
    }
    const struct sink *camera = destinations_camera(destinations);
    cJSON *item = cJSON_AddObjectToObject(root, "virtual");
    cJSON_AddBoolToObject(item, "on", camera != NULL);
    cJSON_AddBoolToObject(item, "read", destinations_are_read(destinations));
    status_add_text(item, "name", camera ? camera->camera_name : "");
}

cJSON *status_describe(struct controller *controller)
{
    struct pipeline *pipeline = controller->pipeline;
    cJSON *root = cJSON_CreateObject();
    status_add_text(root, "version", CAMFILTER_VERSION);
    cJSON_AddNumberToObject(root, "pid", getpid());
    add_chain(root, controller);
    add_source(cJSON_AddObjectToObject(root, "source"), controller);
    status_add_text(root, "device", pipeline->engines.current->compute.device.name);
    add_outputs(root, controller->destinations);
    cJSON_AddBoolToObject(root, "hidden", pipeline->filtering.hidden);
    cJSON_AddBoolToObject(root, "paused", pause_is_on(&pipeline->pause));
    cJSON_AddBoolToObject(root, "recording", recorder_recording(&pipeline->recorder) != 0);
    add_microphone(cJSON_AddObjectToObject(root, "microphone"), &controller->microphone);
    cJSON_AddBoolToObject(root, "window", controller->viewer.window != NULL);
    cJSON_AddBoolToObject(root, "remember", memory_is_for_calls(&controller->memory));
    struct notice notice = notices_latest(&pipeline->params.outcome->notices);
    status_add_text(root, "notice", notice.text);
    status_add_text(root, "news", notice.answers_action ? "" : notice.text);
    return root;
}

void status_add_figures(cJSON *status, struct controller *controller)
{
    add_measured(cJSON_GetObjectItem(status, "filters"), controller);
    add_timing(cJSON_AddObjectToObject(status, "timing"), controller->pipeline);
}

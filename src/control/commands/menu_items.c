/* The items of the window's menu, and which of them are ticked. */
#include "control/commands/table.h"
#include "control/settings/presets.h"
#include "filter/chain_edit.h"

#include <string.h>

static const char *const headings[GROUPS] = {
    [GROUP_CALL] = "Camera", [GROUP_FILTERS] = "Filters",     [GROUP_PRESETS] = "Presets",
    [GROUP_VIEW] = "View",   [GROUP_RECORDING] = "Recording", [GROUP_PROGRAM] = "Program"};

/* A key that names a size, as in median=5, is ticked only for that size. */
static bool has_filter_of(const struct chain *chain, const char *text)
{
    struct chain own;
    if (!chain_parse(&own, text, &(struct error){0}))
        return false;
    bool found = own.count == 0 && chain_part(chain, false).count == 0;
    for (int i = 0; own.count > 0 && i < chain->count; i++)
        found |=
            chain->specs[i].type == own.specs->type &&
            (!strchr(text, '=') || value_equal(chain->specs[i].values[0], own.specs->values[0]));
    return found;
}

static bool is_ticked(struct controller *controller, const struct command *row)
{
    struct pipeline *pipeline = controller->pipeline;
    const struct window *window = controller->viewer.window;
    const struct view *view = window_view(window);
    if (row->key_argument)
        return has_filter_of(controller_chain(controller), row->key_argument);
    const struct {
        command_function *command;
        bool on;
    } switches[] = {
        {command_virtual, destinations_camera(controller->destinations) != NULL},
        {command_hide, pipeline->filtering.hidden},
        {command_begin_adding, controller->adding},
        {command_pin, controller->has_pin && view->on[VIEW_SPLIT]},
        {command_keypoints, controller->viewer.keypoints.on},
        {command_overlay, view->on[VIEW_OVERLAY]},
        {command_fullscreen, window_is_fullscreen(window)},
        {command_record, recorder_recording(&pipeline->recorder) != 0},
        {command_microphone, microphone_is_on(&controller->microphone)},
        {command_pause, pause_is_on(&pipeline->pause)},
        {command_trace_latency, pipeline->report.print_all},
    };
    for (int i = 0; i < COUNT_OF(switches); i++)
        if (row->run == switches[i].command)
            return switches[i].on;
    return row->run == command_view && view->on[row->option];
}

static void add_presets(struct menu *menu, const struct controller *controller)
{
    const struct options *options = controller->options;
    for (int i = 0; presets_has_key(options, i); i++) {
        char label[sizeof menu->items->label];
        snprintf(label, sizeof label, "F%d", i + 1);
        menu_add(menu, KEY_F1 + i, label, presets_label(options, i),
                 presets_has_chain(options, i, controller_chain(controller)));
    }
}

void command_list_keys(void *context, struct menu *menu)
{
    struct controller *controller = context;
    menu->count = 0;
    for (enum command_group group = GROUP_CALL; group < GROUPS; group++) {
        if (group == GROUP_PRESETS && !presets_has_key(controller->options, 0))
            continue;
        menu_add_heading(menu, headings[group]);
        if (group == GROUP_PRESETS)
            add_presets(menu, controller);
        for (const struct command *row = command_table; row->run; row++)
            if (row->group == group)
                menu_add(menu, row->keys[0], row->label ? row->label : "", command_key_help(row),
                         is_ticked(controller, row));
    }
}

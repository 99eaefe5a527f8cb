#include "control/commands/table.h"

#include "base/suggestion.h"
#include "control/settings/presets.h"

#include <string.h>
#include <strings.h>

#define SWITCH "[on|off]"
#define KEY(where, text, ...) .group = GROUP_##where, .label = (text), .keys = {__VA_ARGS__}
#define ITEM(where, number) .group = GROUP_##where, .keys = {KEY_OF_MENU + (number)}
#define TOGGLE(filter) .run = command_toggle, .option = TOGGLE_BY_KEY, .key_argument = (filter)
#define CHOOSE(filter) .run = command_choose, .key_argument = (filter)
#define VIEW(which) .run = command_view, .option = (which), .needs_window = true
#define PAN(key) .run = command_pan, .option = (key), .keys = {(key)}, .repeats = true

const struct command command_table[] = {
    {"filter", "CHAIN", "replace the whole chain", .run = command_filter},
    {"set", "FILTER.PARAMETER=VALUE...", "change values, as in gaussian.sigma=2",
     .run = command_set},
    {"add", "FILTER", "add a filter at the end", .run = command_add},
    {"place", "FILTER", "add a filter at its usual place, or set its values", .run = command_place},
    {"move", "FILTER PLACE", "move a filter to that place, counted from 1", .run = command_move},
    {"toggle", "FILTER", "take a filter out, or put it back", .run = command_toggle},
    {"choose", "CHAIN", "as a filter's key: replace all but the scene", .run = command_choose},

    {"panel", "", "open the control panel", .run = command_panel, KEY(CALL, "u", 'u')},
    {NULL, NULL, "hide the room", TOGGLE("background"), KEY(CALL, "x", 'x')},
    {NULL, NULL, "enhance the light", TOGGLE("enhance"), KEY(CALL, "e", 'e')},
    {NULL, NULL, "follow people", TOGGLE("follow"), KEY(CALL, "w", 'w')},
    {"zoom-in", "", "zoom in (or the wheel)", .run = command_zoom, .option = +1,
     KEY(CALL, "PgUp", KEY_PAGE_UP, KEY_WHEEL_UP), .key_argument = "zoom", .repeats = true},
    {"zoom-out", "", "zoom out", .run = command_zoom, .option = -1,
     KEY(CALL, "PgDn", KEY_PAGE_DOWN, KEY_WHEEL_DOWN), .repeats = true},
    {NULL, NULL, "pan, when zoomed in", .run = command_pan, ITEM(CALL, 0), .label = "Arrows"},
    {"left", "", "pan to the left", PAN(KEY_LEFT)},
    {"right", "", "pan to the right", PAN(KEY_RIGHT)},
    {"up", "", "pan upwards", PAN(KEY_UP)},
    {"down", "", "pan downwards", PAN(KEY_DOWN)},
    {"camera", "[NAME]", "that camera, or the next", .run = command_camera, KEY(CALL, "Tab", '\t'),
     .key_help = "next camera"},
    {"mode", "WxH [FPS [FORMAT]]", "change the camera's mode; or: mode auto", .run = command_mode},
    {"control", "NAME=VALUE...", "set the camera's controls; or: control reset",
     .run = command_control},
    {"virtual", SWITCH, "open or close the virtual camera", .run = command_virtual, ITEM(CALL, 1),
     .key_help = "virtual camera for calls"},
    {"hide", SWITCH, "send the placeholder in place of the picture", .run = command_hide,
     ITEM(CALL, 2), .key_help = "hide the whole picture"},

    {NULL, NULL, "Gaussian 3x3", CHOOSE("gaussian=3"), KEY(FILTERS, "g", 'g')},
    {NULL, NULL, "median 3x3", CHOOSE("median=3"), KEY(FILTERS, "3", '3')},
    {NULL, NULL, "median 5x5", CHOOSE("median=5"), KEY(FILTERS, "5", '5')},
    {NULL, NULL, "median 7x7", CHOOSE("median=7"), KEY(FILTERS, "7", '7')},
    {NULL, NULL, "median 9x9", CHOOSE("median=9"), KEY(FILTERS, "9", '9')},
    {NULL, NULL, "denoise", CHOOSE("denoise"), KEY(FILTERS, "d", 'd')},
    {NULL, NULL, "bilateral", CHOOSE("bilateral"), KEY(FILTERS, "b", 'b')},
    {NULL, NULL, "gray", CHOOSE("gray"), KEY(FILTERS, "y", 'y')},
    {NULL, NULL, "no filter", CHOOSE("none"), KEY(FILTERS, "n", 'n')},
    {"larger", "", "larger or stronger filter", .run = command_step_value, .option = +1,
     KEY(FILTERS, "+ =", '+', '='), .repeats = true},
    {"smaller", "", "smaller or weaker filter", .run = command_step_value, .option = -1,
     KEY(FILTERS, "-", '-'), .repeats = true},
    {NULL, NULL, "add the next key's filter", .run = command_begin_adding, KEY(FILTERS, "a", 'a')},
    {"remove", "[FILTER]", "remove that filter, or the newest", .run = command_remove,
     KEY(FILTERS, "Backspace", '\b'), .key_help = "remove the newest"},
    {"restore", "", "back to the starting chain", .run = command_restore, KEY(FILTERS, "0", '0')},

    {"preset", "NAME", "use a preset's chain and controls", .run = command_preset},
    {"save", "NAME", "keep the chain and controls as a preset", .run = command_save},
    {"rename", "NAME NEW", "rename a saved preset", .run = command_rename},
    {"delete", "NAME", "delete a saved preset", .run = command_rename},

    {"split", SWITCH, "split into before and after", VIEW(VIEW_SPLIT), KEY(VIEW, "c", 'c')},
    {"pin", "", "pin this chain on the left", .run = command_pin, KEY(VIEW, "p", 'p'),
     .needs_window = true},
    {"magnifier", SWITCH, "magnifier", VIEW(VIEW_LENS), KEY(VIEW, "z", 'z')},
    {"mirror", SWITCH, "mirror the preview", VIEW(VIEW_MIRROR), KEY(VIEW, "m", 'm')},
    {"keypoints", SWITCH, "AKAZE keypoints", .run = command_keypoints, KEY(VIEW, "k", 'k'),
     .needs_window = true},
    {"overlay", "[line|full|off]", "status line, full overlay, nothing", .run = command_overlay,
     KEY(VIEW, "i", 'i'), .needs_window = true},
    {"fullscreen", "", "full screen (or double click)", .run = command_fullscreen,
     KEY(VIEW, "F11", KEY_F11), .needs_window = true},

    {"snapshot", "", "save a snapshot", .run = command_snapshot, KEY(RECORDING, "s", 's')},
    {"record", SWITCH, "start or stop recording", .run = command_record, KEY(RECORDING, "r", 'r')},
    {"microphone", "[on|off|NAME]", "sound in recordings, and from where",
     .run = command_microphone, ITEM(RECORDING, 3), .key_help = "sound in recordings"},
    {"pause", SWITCH, "pause", .run = command_pause, KEY(RECORDING, "Space", ' ')},
    {"step", "", "step one frame", .run = command_step_frame, KEY(RECORDING, ".", '.'),
     .repeats = true},

    {"latency", "", "print the latency", .run = command_print_latency, KEY(PROGRAM, "f", 'f')},
    {"trace", SWITCH, "print it for every frame", .run = command_trace_latency,
     KEY(PROGRAM, "t", 't')},
    {"device", "", "next OpenCL device", .run = command_device, KEY(PROGRAM, "o", 'o')},
    {"keys", SWITCH, "show the list of keys", VIEW(VIEW_HELP), KEY(PROGRAM, "h ?", 'h', '?'),
     .key_help = "this list of keys"},
    {"window", "[DISPLAY [XAUTHORITY]]", "open the window, or raise it", .run = command_window},
    {NULL, NULL, "close this list; else as q", .run = command_back,
     KEY(PROGRAM, "Esc", KEY_ESCAPE)},
    {"close", "", "close the window; a run that began with it quits", .run = command_close,
     KEY(PROGRAM, "q", 'q'), .key_help = "quit"},
    {"status", "", "print the state as JSON", .run = command_status},
    {"list", "filters|cameras|controls|presets", "print that list as JSON", .run = command_list},
    {"events", "", "the same as status, and then a line for each change", .run = command_events},
    {"quit", "", "finish all files and end the run", .run = command_quit},
    {0},
};

static const struct command preset_keys = {.run = command_preset};

static bool has_label(const struct command *row, const char *name)
{
    size_t length = strlen(name);
    for (const char *word = row->label; word && length > 0; word = strchr(word + 1, ' ')) {
        word += *word == ' ';
        if (strncasecmp(word, name, length) == 0 && (!word[length] || word[length] == ' '))
            return true;
    }
    return false;
}

/* From 0 for "F1"; -1 for what is no preset's key. */
static int preset_key_of(const char *name)
{
    bool is_key =
        strncasecmp(name, "F", 1) == 0 && name[1] >= '1' && name[1] < '1' + PRESET_KEYS && !name[2];
    return is_key ? name[1] - '1' : -1;
}

static bool check_count(const char *name, const char *form, int count, struct error *error)
{
    int least = 0, most = 0;
    for (const char *letter = form; *letter; letter++) {
        bool starts_word = letter == form || letter[-1] == ' ';
        most += starts_word;
        least += starts_word && *letter != '[';
    }
    most = strstr(form, "...") ? CALL_MAX_ARGUMENTS : most;
    if (count >= least && count <= most)
        return true;
    if (!*form)
        return error_usage(error, "%s takes no argument; give it alone", name);
    return error_usage(error, "%s has %s arguments; write it as: %s %s", name,
                       count > most ? "too many" : "too few", name, form);
}

const struct command *command_find(const char *name, int argument_count, struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    if (preset_key_of(name) >= 0)
        return check_count(name, "", argument_count, error) ? &preset_keys : NULL;
    for (const struct command *row = command_table; row->run; row++) {
        bool named = row->name && strcasecmp(name, row->name) == 0;
        if (named || has_label(row, name))
            return check_count(name, named ? row->arguments : "", argument_count, error) ? row
                                                                                         : NULL;
        if (row->name)
            suggestion_consider(&suggestion, row->name, row->name);
    }
    suggestion_refuse(&suggestion, "unknown command", error);
    return NULL;
}

static bool run_row(const struct command *row, bool as_key, struct call *call, struct error *error)
{
    struct controller *controller = call->controller;
    bool adds = controller->adding && row->key_argument && row->run == command_choose;
    controller->adding &= !as_key;
    if (row->needs_window && !controller->viewer.window)
        return error_fail(error, "%s needs the window; open it with the command window", row->name);
    if (row->key_argument)
        call->arguments[0] = row->key_argument;
    call->option = row == &preset_keys ? call->option : row->option;
    bool done = (adds ? command_add : row->run)(call, error);
    memory_keep(&controller->memory, controller);
    if (controller->viewer.window)
        window_refresh_menu(controller->viewer.window);
    return done;
}

bool command_run(const char *name, struct call *call, struct error *error)
{
    int count = 0;
    while (call->arguments[count])
        count++;
    const struct command *row = command_find(name, count, error);
    call->option = preset_key_of(name);
    return row && run_row(row, !row->name || has_label(row, name), call, error);
}

void command_on_key(void *controller, int key, bool held)
{
    const struct command *row = command_table;
    while (row->run && key != row->keys[0] && key != row->keys[1])
        row++;
    if (key >= KEY_F1 && key < KEY_F1 + PRESET_KEYS)
        row = &preset_keys;
    struct call call = {.controller = controller, .option = key - KEY_F1, .key = key};
    struct error error;
    if (!row->run)
        call.controller->adding = false;
    else if ((!held || row->repeats) && !run_row(row, true, &call, &error))
        notices_tell(&call.controller->pipeline->params.outcome->notices, LOG_ERROR, "%s",
                     error.text);
}

void command_on_close(void *controller)
{
    command_close(&(struct call){.controller = controller}, &(struct error){0});
}

struct chain command_key_filters(void)
{
    struct chain filters = {0}, chain;
    struct error never;
    for (int i = COUNT_OF(command_table) - 1; i >= 0; i--) {
        const char *text = command_table[i].key_argument;
        if (text && chain_parse(&chain, text, &never) && chain.count > 0)
            filters.specs[filters.count++] = chain.specs[0];
    }
    return filters;
}

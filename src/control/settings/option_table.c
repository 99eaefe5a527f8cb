#include "control/settings/option_table.h"

#include "base/numbers.h"
#include "base/text.h"

#include <string.h>
#include <strings.h>

static bool set_size(struct options *options, const char *text, struct error *error)
{
    if (!text_to_size(text, &options->input_shape.width, &options->input_shape.height))
        return error_usage(error, "--size '%s' is not a size; write it like 1280x720", text);
    return true;
}

/* Also takes a fraction, as ffmpeg prints rates. */
static bool set_rate(struct options *options, const char *text, struct error *error)
{
    char copy[64], *rest = copy;
    snprintf(copy, sizeof copy, "%s", text);
    double frames, seconds = 1;
    bool valid = text_to_number(strsep(&rest, "/"), &frames) &&
                 (!rest || text_to_number(rest, &seconds)) && seconds > 0;
    options->rate = valid ? frames / seconds : 0;
    if (options->rate < 0.01 || options->rate > 100000)
        return error_usage(error,
                           "--fps '%s' is not a rate; use 0.01 to 100000, as in 30 or "
                           "30000/1001",
                           text);
    return true;
}

static bool set_input_format(struct options *options, const char *text, struct error *error)
{
    return strcasecmp(text, "y4m") == 0 || pixel_format_parse(text, &options->input_shape, error);
}

static bool set_matrix(struct options *options, const char *text, struct error *error)
{
    const char *number = strncasecmp(text, "bt", 2) == 0 ? text + 2 : text;
    options->input_shape.matrix = strcmp(number, "601") == 0    ? MATRIX_601
                                  : strcmp(number, "709") == 0  ? MATRIX_709
                                  : strcmp(number, "2020") == 0 ? MATRIX_2020
                                                                : MATRIX_UNTAGGED;
    return options->input_shape.matrix != MATRIX_UNTAGGED ||
           error_usage(error, "unknown --input-matrix '%s'; use 601, 709 or 2020", text);
}

static bool set_range(struct options *options, const char *text, struct error *error)
{
    options->input_shape.range = strcasecmp(text, "limited") == 0 ? RANGE_LIMITED
                                 : strcasecmp(text, "full") == 0  ? RANGE_FULL
                                                                  : RANGE_UNTAGGED;
    return options->input_shape.range != RANGE_UNTAGGED ||
           error_usage(error, "unknown --input-range '%s'; use limited or full", text);
}

static bool add_control(struct options *options, const char *text, struct error *error)
{
    if (!strchr(text, '=') || *text == '=')
        return error_usage(error, "--control '%s' is not NAME=VALUE; see --list-controls", text);
    if (options->control_count == CAMERA_SETTINGS_CAPACITY)
        return error_usage(error, "too many controls; use %d at most", CAMERA_SETTINGS_CAPACITY);
    options->controls[options->control_count++] = text;
    return true;
}

static bool set_chain(struct options *options, const char *text, struct error *error)
{
    /* Letting the last one win would silently leave out a filter. */
    if (options->chain.count > 0)
        return error_usage(error, "--filter is given twice; join them: -f %s,%s",
                           chain_format(&options->chain).text, text);
    return chain_parse(&options->chain, text, error);
}

static bool set_memory(struct options *options, const char *text, struct error *error)
{
    for (options->memory = MEMORY_AUTO; options->memory <= MEMORY_BUFFER; options->memory++)
        if (strcasecmp(text, memory_layout_name(options->memory)) == 0)
            return true;
    return error_usage(error, "unknown --memory '%s'; use auto, image or buffer", text);
}

static bool add_output(struct options *options, const char *text, struct error *error)
{
    if (options->output_count == OPTIONS_MAX_OUTPUTS)
        return error_usage(error, "too many outputs; use %d at most", OPTIONS_MAX_OUTPUTS);
    for (int i = 0; i < options->output_count; i++)
        if (strcmp(options->outputs[i], text) == 0)
            return error_usage(error, "output '%s' is given twice; keep one", text);
    options->outputs[options->output_count++] = text;
    options->video_on_stdout |= strcmp(text, "-") == 0;
    return true;
}

static bool set_output_format(struct options *options, const char *text, struct error *error)
{
    options->output_format_given = true;
    options->output_shape = (struct frame_shape){0};
    if (strcasecmp(text, "y4m") == 0)
        return true;
    if (!pixel_format_parse(text, &options->output_shape, error))
        return false;
    return options->output_shape.format != PIXEL_MJPEG ||
           error_usage(error, "mjpeg is only read; give --output-format a raw one, such as bgra");
}

static bool set_frames(struct options *options, const char *text, struct error *error)
{
    if (!text_to_integer(text, &options->frames) || options->frames < 1)
        return error_usage(error, "--frames '%s' is not a count; use a whole number from 1", text);
    return true;
}

static bool set_duration(struct options *options, const char *text, struct error *error)
{
    if (!text_to_number(text, &options->duration) || options->duration <= 0 ||
        options->duration > 1e9)
        return error_usage(error, "--duration '%s' is not a time; give seconds, as in 2.5", text);
    return true;
}

#define SET(function) .set = (function)
#define FIELD(member) .field = offsetof(struct options, member)
#define DO(what) .task = (what)
#define IN(where) .scope = SCOPE_##where

const struct option_row option_table[] = {
    {"input", 'i', "SOURCE", "a camera, file, folder, URL, pipewire, gst:PIPELINE, demo, or -",
     FIELD(input), IN(PRESET), .usual = "demo pipewire", .is_path = true},
    {"size", 0, "WxH", "frame size of the source", SET(set_size), IN(CAMERA),
     .usual = "640x480 1280x720 1920x1080 3840x2160"},
    {"fps", 0, "N", "frames a second of the source", SET(set_rate), IN(CAMERA),
     .usual = "15 30 60"},
    {"input-format", 0, "FORMAT", "bgra, bgr, rgb, gray, yuyv, uyvy, nv12, i420 or mjpeg",
     SET(set_input_format), IN(CAMERA), .usual = "bgra bgr rgb gray yuyv uyvy nv12 i420 mjpeg"},
    {"input-matrix", 0, "601|709", "colour matrix of a YUV source, whatever it says",
     SET(set_matrix), IN(CAMERA), .usual = "601 709 2020"},
    {"input-range", 0, "RANGE", "its range: limited or full", SET(set_range), IN(CAMERA),
     .usual = "limited full"},
    {"control", 0, "NAME=VALUE", "set a camera control; may repeat", SET(add_control), IN(CAMERA),
     .repeats = true},
    {"wait", 0, NULL, "wait for a camera that is absent or busy", FIELD(wait), IN(PRESET)},
    {"on-demand", 0, NULL, "use the camera only while the virtual one is read", FIELD(on_demand),
     IN(PRESET), .of_output = true},
    {"ca-file", 0, "FILE", "trust only this certificate for an https or rtsps source",
     FIELD(ca_file), IN(PRESET), .is_path = true},
    {"insecure", 0, NULL, "trust any certificate", FIELD(insecure), IN(PRESET)},
    {"filter", 'f', "CHAIN", "filters, as in median=5,gaussian=size=9:sigma=2", SET(set_chain),
     IN(ANYWHERE)},
    {"new-kernel", 0, "FILE", "write a starter for -f kernel=FILE, your own filter",
     FIELD(new_kernel), DO(TASK_NEW_KERNEL), .is_path = true},
    {"device", 0, "DEVICE", "auto, gpu, dgpu, igpu, cpu, an index or part of a name", FIELD(device),
     IN(ANYWHERE), .usual = "auto gpu dgpu igpu cpu"},
    {"memory", 0, "LAYOUT", "frames on the device: auto, image or buffer", SET(set_memory),
     IN(ANYWHERE), .usual = "auto image buffer"},
    {"output", 'o', "OUTPUT", "a picture, folder/, video, .npy, virtual, pipewire, node, or -",
     SET(add_output), IN(PRESET), .usual = "virtual pipewire", .is_path = true, .repeats = true},
    {"output-format", 0, "FORMAT", "for -o -: y4m, or a raw format as for the input",
     SET(set_output_format), IN(PRESET), .usual = "y4m bgra bgr rgb gray"},
    {"microphone", 0, "NAME", "sound in recordings: default, one of --list-microphones, or off",
     FIELD(microphone), IN(ANYWHERE), .usual = "default off"},
    {"overwrite", 'y', NULL, "replace existing files", FIELD(overwrite), IN(PRESET),
     .of_output = true},
    {"window", 0, NULL, "show a preview while converting", FIELD(window), IN(ANYWHERE)},
    {"no-window", 0, NULL, "show no preview", FIELD(no_window), IN(ANYWHERE)},
    {"no-overlay", 0, NULL, "draw nothing over the picture", FIELD(no_overlay), IN(ANYWHERE)},
    {"fullscreen", 0, NULL, "start in full screen", FIELD(fullscreen), IN(ANYWHERE)},
    {"keypoints", 0, NULL, "draw AKAZE keypoints over the preview", FIELD(keypoints), IN(ANYWHERE)},
    {"preset", 0, "NAME", "use this preset of the configuration file", FIELD(preset)},
    {"no-config", 0, NULL, "ignore that file, and all that is remembered", FIELD(no_config)},
    {"remember", 0, NULL, "keep what is set during the run, and start with what was kept",
     FIELD(remember)},
    {"panel", 0, NULL, "open the control panel, and start a run if there is none", FIELD(panel)},
    {"frames", 0, "N", "stop after N frames", SET(set_frames), IN(PRESET)},
    {"duration", 0, "SECONDS", "stop after this much video", SET(set_duration), IN(PRESET)},
    {"print-latency", 0, NULL, "print a latency line for every frame", FIELD(print_latency),
     IN(PRESET)},
    {"stats", 0, "FILE", "write every frame's timing as CSV", FIELD(stats), IN(PRESET),
     .is_path = true},
    {"send", 0, "COMMAND...", "act on the running program; see below", FIELD(send), DO(TASK_SEND)},
    {"socket", 0, "PATH", "where a run listens for commands, or --send sends them", FIELD(socket),
     IN(PRESET), .is_path = true},
    {"check", 0, NULL, "say what stands between you and a call, and how to mend it",
     DO(TASK_CHECK)},
    {"list-cameras", 0, NULL, "list the cameras and their modes", DO(TASK_LIST_CAMERAS)},
    {"list-controls", 0, NULL, "list the camera's controls", DO(TASK_LIST_CONTROLS)},
    {"list-devices", 0, NULL, "list the OpenCL devices", DO(TASK_LIST_DEVICES)},
    {"list-filters", 0, NULL, "list the filters and their parameters", DO(TASK_LIST_FILTERS)},
    {"list-microphones", 0, NULL, "list the microphones", DO(TASK_LIST_MICROPHONES)},
    {"list-presets", 0, NULL, "list the presets and their keys", DO(TASK_LIST_PRESETS)},
    {"json", 0, NULL, "print a list or the check as JSON", FIELD(json)},
    {"verbose", 'v', NULL, "print details too", FIELD(verbose), IN(ANYWHERE)},
    {"quiet", 'q', NULL, "print no messages but errors", FIELD(quiet), IN(ANYWHERE)},
    {"help", 'h', NULL, "print this help", DO(TASK_HELP)},
    {"version", 0, NULL, "print the version", DO(TASK_VERSION)},
    {"try-program", 0, "KIND", NULL, FIELD(tried_program), DO(TASK_TRY_PROGRAM)},
    {"test-driver", 0, NULL, NULL, DO(TASK_TEST_DRIVER)},
    {0},
};
_Static_assert(COUNT_OF(option_table) <= OPTION_MAX_ROWS, "each row needs a bit of `given`");

const struct option_row *option_find(const char *name)
{
    for (const struct option_row *row = option_table; row->name; row++)
        if (strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

struct option_name option_opposite(const struct option_row *row)
{
    struct option_name name;
    bool negative = strncmp(row->name, "no-", 3) == 0;
    snprintf(name.text, sizeof name.text, "%s%s", negative ? "" : "no-",
             row->name + (negative ? 3 : 0));
    if (row->value || row->scope == SCOPE_COMMAND_LINE || option_find(name.text))
        *name.text = '\0';
    return name;
}

bool option_apply(struct options *options, const struct option_row *row, const char *text, bool on,
                  struct error *error)
{
    if (row->value && !*text)
        return error_usage(error, "--%s is empty; give it a %s", row->name, row->value);
    option_note_given(options, row);
    if (row->set)
        return row->set(options, text, error);
    void *field = (char *)options + row->field;
    if (row->task != TASK_RUN)
        options->task = row->task;
    if (row->value)
        *(const char **)field = text;
    else if (row->task == TASK_RUN)
        *(bool *)field = on;
    return true;
}

void option_note_given(struct options *options, const struct option_row *row)
{
    options->given |= UINT64_C(1) << (row - option_table);
}

bool option_is_given(const struct options *options, const struct option_row *row)
{
    return options->given >> (row - option_table) & 1;
}

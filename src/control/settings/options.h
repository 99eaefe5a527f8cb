/* The command line, and what presets.h adds to it from the configuration file. */
#pragma once

#include "base/frame.h"
#include "base/log.h"
#include "filter/chain.h"
#include "source/camera/settings.h"

enum { OPTIONS_MAX_OUTPUTS = 8 };

enum task {
    TASK_RUN,
    TASK_HELP,
    TASK_VERSION,
    TASK_CHECK,
    TASK_LIST_CAMERAS,
    TASK_LIST_CONTROLS,
    TASK_LIST_DEVICES,
    TASK_LIST_FILTERS,
    TASK_LIST_MICROPHONES,
    TASK_LIST_PRESETS,
    TASK_NEW_KERNEL,
    TASK_SEND,
    TASK_PANEL, /* --panel with no options for a run */
    TASK_TRY_PROGRAM,
    TASK_TEST_DRIVER,
};

/* Zeros are what the user left open. Texts point into the arguments or the configuration. */
struct options {
    enum task task;
    bool json, verbose, quiet;
    struct log log;
    uint64_t given; /* a bit for each row of the option table */

    const char *preset;
    bool no_config, remember;
    struct presets *presets;  /* NULL if the file is not read */
    char lines_in_force[256]; /* of that file, as in "3, 8" */

    const char *input;
    struct frame_shape input_shape;
    double rate;
    const char *controls[CAMERA_SETTINGS_CAPACITY + 1];
    int control_count;
    bool wait, on_demand;
    const char *ca_file;
    bool insecure;

    struct chain chain;
    const char *new_kernel, *tried_program;
    const char *device;
    enum memory_layout memory;

    const char *outputs[OPTIONS_MAX_OUTPUTS];
    int output_count;
    struct frame_shape output_shape;
    bool output_format_given;
    bool video_on_stdout;
    bool overwrite;
    const char *microphone;
    bool microphone_is_typed; /* It is from the command line. */

    bool window; /* a conversion is to have one too */
    bool no_window, fullscreen, no_overlay, keypoints;

    bool panel;
    const char *socket, *send;
    char *const *send_arguments;
    int send_count;

    long frames;
    double duration;
    bool print_latency;
    const char *stats;
};

bool options_parse(struct options *options, int count, char **arguments, struct error *error);

/* Refuses --no-window beside an option that needs a window. */
bool options_check_window(const struct options *options, struct error *error);
/* From `quiet` and `verbose`. */
void options_set_log_level(struct options *options);

/* Lists the options for --help. */
void options_print(FILE *stream);

#include "base/io.h"
#include "control/cli/check.h"
#include "control/cli/help.h"
#include "control/cli/lists.h"
#include "control/cli/starter.h"
#include "control/panel.h"
#include "control/run.h"
#include "control/settings/presets.h"
#include "control/socket/client.h"
#include "pipeline/engine/driver_trust.h"
#include "pipeline/engine/trial.h"
#include "sink/kinds.h"

#include <errno.h>
#include <string.h>

static bool answer(const struct options *options, struct error *error)
{
    struct compute_params compute = {.device = options->device, .memory = options->memory};
    switch (options->task) {
    case TASK_LIST_CAMERAS:
        return list_cameras(options, error);
    case TASK_LIST_CONTROLS:
        return list_controls(options, error);
    case TASK_LIST_DEVICES:
        return list_devices(options, error);
    case TASK_LIST_FILTERS:
        return list_filters(options, error);
    case TASK_LIST_MICROPHONES:
        return list_microphones(options, error);
    case TASK_LIST_PRESETS:
        return list_presets(options, error);
    case TASK_NEW_KERNEL:
        return starter_write(options, error);
    case TASK_SEND:
        return client_send(options, error);
    case TASK_PANEL:
        return panel_become(options->socket, error);
    case TASK_TRY_PROGRAM:
        return trial_serve(&compute, &options->chain, options->tried_program, error);
    case TASK_TEST_DRIVER:
        return driver_trust_test_here(&compute, error);
    case TASK_VERSION:
        puts("camfilter " CAMFILTER_VERSION);
        return true;
    default:
        help_print();
        return true;
    }
}

static bool flush(struct error *error)
{
    return fflush(stdout) == 0 ||
           error_fail(error, "cannot print: %s; send the output elsewhere", strerror(errno));
}

static bool is_for_call(const struct options *options)
{
    bool found = false;
    for (int i = 0; i < options->output_count; i++)
        found |= virtual_is_meant(options->outputs[i]);
    return found;
}

static enum exit_status obey(struct options *options, int count, char **arguments)
{
    struct error error;
    bool parsed = options_parse(options, count, arguments, &error);
    /* The service may have the camera, and then its window is what the user wants to see. */
    if (count == 1 && client_show_camera_window(&options->log))
        return EXIT_DONE;
    if (parsed && options->task == TASK_CHECK) {
        device_configure_drivers(false);
        bool call_possible;
        if (check_print(options, &call_possible, &error) && flush(&error))
            return call_possible ? EXIT_DONE : EXIT_FAILED;
    } else if (parsed && presets_open(options, &error)) {
        if (options->task != TASK_SEND && options->task != TASK_PANEL)
            device_configure_drivers(is_for_call(options));
        if (options->task == TASK_RUN)
            return run_main(options);
        if (answer(options, &error) && flush(&error))
            return EXIT_DONE;
    }
    log_write(&options->log, LOG_ERROR, "%s", error.text);
    return error.status;
}

int main(int count, char **arguments)
{
    io_reserve_standard_descriptors();
    struct options options;
    enum exit_status status = obey(&options, count, arguments);
    presets_close(&options);
    chain_free(&options.chain);
    return (int)status;
}

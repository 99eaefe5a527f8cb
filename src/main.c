#include "app/commands/help.h"
#include "app/commands/lists.h"
#include "app/commands/starter.h"
#include "app/frames/driver_trust.h"
#include "app/frames/warm.h"
#include "app/loop.h"
#include "app/settings/presets.h"

#include <errno.h>
#include <string.h>

static bool answer(const struct options *options, struct error *error)
{
    switch (options->command) {
    case COMMAND_LIST_CAMERAS:
        return list_cameras(options, error);
    case COMMAND_LIST_CONTROLS:
        return list_controls(options, error);
    case COMMAND_LIST_DEVICES:
        return list_devices(options, error);
    case COMMAND_LIST_FILTERS:
        return list_filters(options, error);
    case COMMAND_LIST_PRESETS:
        return list_presets(options, error);
    case COMMAND_NEW_KERNEL:
        return starter_write(options, error);
    case COMMAND_WARM:
        return warm_here(options, error);
    case COMMAND_TEST_DRIVER:
        return driver_trust_test_here(
            &(struct compute_params){.device = options->device, .memory = options->memory}, error);
    case COMMAND_VERSION:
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

static enum exit_status obey(struct options *options, int count, char **arguments)
{
    struct error error;
    if (options_parse(options, count, arguments, &error) && presets_open(options, &error)) {
        if (options->command == COMMAND_RUN)
            return loop_run(options);
        if (answer(options, &error) && flush(&error))
            return EXIT_DONE;
    }
    log_write(&options->log, LOG_ERROR, "%s", error.text);
    return error.status;
}

int main(int count, char **arguments)
{
    device_configure_drivers();
    struct options options;
    enum exit_status status = obey(&options, count, arguments);
    presets_close(&options);
    chain_free(&options.chain);
    return (int)status;
}

#include "app/frames/warm.h"

#include "base/system.h"
#include "filter/builder.h"

void warm_in_child(const struct compute *compute, const struct chain *chain)
{
    if (!device_is_pocl(&compute->device) && compute->device.nvidia_generation == 0)
        return;
    char device[16], memory[16];
    snprintf(device, sizeof device, "%d", compute->device.index);
    snprintf(memory, sizeof memory, "%s", memory_layout_name(compute->memory));
    struct chain_text filters = chain_format(chain);
    system_run_self((char *[]){"camfilter", "--warm-driver-cache", "--device", device, "--memory",
                               memory, "--filter", filters.text, NULL});
}

bool warm_here(const struct options *options, struct error *error)
{
    struct compute compute;
    struct compute_params params = {.device = options->device, .memory = options->memory};
    bool done =
        compute_open(&compute, &params, error) && builder_warm(&compute, &options->chain, error);
    compute_close(&compute);
    return done;
}

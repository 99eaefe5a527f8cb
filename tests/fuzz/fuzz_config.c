/* A configuration file, laid under the command line with each of its presets in turn. */
#include "control/settings/layers.h"
#include "fuzz.h"

#include <sys/stat.h>

static void check_layers(const struct config *config, const struct config_section *preset)
{
    struct options options = {.input = "demo"};
    struct error error = {0};
    option_note_given(&options, option_find("input"));
    if (layers_apply(&options, config, preset, &error))
        laws_check_chain(&options.chain);
    else
        REQUIRE(error.status == EXIT_FAILED, "the check let this pass: %s\n", error.text);
    REQUIRE(preset || !(options.output_count || options.stats || options.overwrite),
            "the general part redirects a run\n");
    chain_free(&options.chain);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    if (!fuzz_confine(data, bytes))
        return 0;
    mkdir("camfilter", 0700);
    fuzz_write_file("camfilter/config.ini", data, bytes);
    struct error error = {0};
    struct config *config = config_read(&error);
    if (config && layers_check(config, &error)) {
        check_layers(config, NULL);
        for (int i = 0; i < config->preset_count; i++)
            check_layers(config, &config->presets[i]);
    } else {
        laws_check_refusal(&error);
    }
    config_free(&config);
    return 0;
}

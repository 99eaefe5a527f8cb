#include "control/settings/layers.h"

#include "base/text.h"
#include "source/table.h"

#include <string.h>
#include <strings.h>

bool layers_read_chain(const struct config_setting *filter, struct chain *chain,
                       struct error *error)
{
    return chain_parse_in(chain, filter->text, path_folder(filter->file).text, error) ||
           config_blame(filter, error);
}

const struct config_setting *layers_find_filter(const struct options *typed,
                                                const struct config *config,
                                                const struct config_section *preset)
{
    const struct option_row *row = option_find("filter");
    const struct config_setting *own = config_find_setting(preset, row);
    return option_is_given(typed, row) ? NULL
           : own                       ? own
                                       : config_find_setting(&config->general, row);
}

static bool apply(struct options *options, const struct config_setting *setting,
                  struct error *error)
{
    option_note_given(options, setting->row);
    if (setting->row == option_find("filter"))
        return layers_read_chain(setting, &options->chain, error);
    return option_apply(options, setting->row, setting->text, setting->on, error) ||
           config_blame(setting, error);
}

/* Pictures and videos are not loaded for a preset that may never be used. */
static bool try_setting(struct options *trial, const struct config_setting *setting,
                        struct error *error)
{
    if (setting->row != option_find("filter"))
        return apply(trial, setting, error);
    return chain_parse_unread(&trial->chain, setting->text, path_folder(setting->file).text,
                              error) ||
           config_blame(setting, error);
}

static bool check_section(struct config_section *section, struct error *error)
{
    struct options trial = {0};
    bool valid = true;
    for (int i = 0; valid && i < section->count; i++) {
        const struct config_setting *setting = &section->settings[i];
        bool read = try_setting(&trial, setting, error);
        if (read && setting->row == option_find("filter"))
            section->chain = chain_format(&trial.chain);
        valid = (read || error->status != EXIT_USAGE) &&
                (options_check_window(&trial, error) || config_blame(setting, error));
    }
    chain_free(&trial.chain);
    return valid;
}

bool layers_check(struct config *config, struct error *error)
{
    bool valid = check_section(&config->general, error);
    for (int i = 0; valid && i < config->preset_count; i++)
        valid = check_section(&config->presets[i], error);
    return valid;
}

static bool has_control(const struct options *options, const char *setting)
{
    for (int i = 0; i < options->control_count; i++)
        if (strncasecmp(options->controls[i], setting, strcspn(setting, "=") + 1) == 0)
            return true;
    return false;
}

/* `above` holds what the higher layers have set. */
static bool is_overruled(const struct options *above, const struct config_section *section,
                         const struct option_row *row, const char *text)
{
    const struct option_row *output = option_find("output");
    if (row == option_find("control"))
        return has_control(above, text);
    if (row->of_output && option_is_given(above, output) && config_find_setting(section, output))
        return true;
    return option_is_given(above, row) || (row == option_find("no-window") && above->window) ||
           (row == option_find("quiet") && above->verbose);
}

/* Those for cameras come in a second round, when the source is known. */
static bool apply_section(struct options *options, const struct config *config,
                          const struct config_section *section, const struct config_setting *filter,
                          bool for_camera, struct error *error)
{
    const struct options above = *options;
    for (int i = 0; section && i < section->count; i++) {
        const struct config_setting *setting = &section->settings[i];
        const struct option_row *row = setting->row;
        bool needs_camera = row->scope == SCOPE_CAMERA &&
                            (section == &config->general || row == option_find("control"));
        if (needs_camera != for_camera ||
            (row == option_find("filter") ? setting != filter
                                          : is_overruled(&above, section, row, setting->text)))
            continue;
        if (!apply(options, setting, error))
            return false;
        if (!section->saved)
            text_append(options->lines_in_force, sizeof options->lines_in_force, "%s%d",
                        *options->lines_in_force ? ", " : "", setting->line);
    }
    return true;
}

bool layers_apply(struct options *options, const struct config *config,
                  const struct config_section *preset, struct error *error)
{
    /* `save` always writes a chain, so this file has been emptied, and a blur may be lost. */
    if (preset && preset->saved && preset->count == 0)
        return error_usage(error,
                           "%s holds no setting; save the preset again, or write filter = CHAIN "
                           "in it",
                           preset->saved);
    const struct config_setting *filter = layers_find_filter(options, config, preset);
    if (!apply_section(options, config, preset, filter, false, error))
        return false;
    /* In the general part, these two are only for a window that opens anyway. */
    options->window |= options->fullscreen || options->keypoints;
    if (!apply_section(options, config, &config->general, filter, false, error))
        return false;
    if (options->no_window)
        options->window = options->fullscreen = options->keypoints = false;
    options_set_log_level(options);
    return config->setting_count == 0 || !source_is_camera(options->input, options->wait) ||
           (apply_section(options, config, preset, filter, true, error) &&
            apply_section(options, config, &config->general, filter, true, error));
}

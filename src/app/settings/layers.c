#include "app/settings/layers.h"

#include "base/text.h"
#include "source/source.h"

#include <string.h>
#include <strings.h>

bool layers_read_chain(const struct config *config, const struct config_setting *filter,
                       struct chain *chain, struct error *error)
{
    return chain_parse_in(chain, filter->text, path_folder(config->path.text).text, error) ||
           config_blame(config, filter->line, error);
}

static bool apply(struct options *options, const struct config *config,
                  const struct config_setting *setting, struct error *error)
{
    option_note_given(options, setting->row);
    if (setting->row == option_find("filter"))
        return layers_read_chain(config, setting, &options->chain, error);
    return option_apply(options, setting->row, setting->text, setting->on, error) ||
           config_blame(config, setting->line, error);
}

static bool check_section(const struct config *config, const struct config_section *section,
                          struct error *error)
{
    struct options trial = {0};
    bool valid = true;
    for (int i = 0; valid && i < section->count; i++) {
        const struct config_setting *setting = &section->settings[i];
        valid = (apply(&trial, config, setting, error) || error->status != EXIT_USAGE) &&
                (options_check_window(&trial, error) || config_blame(config, setting->line, error));
    }
    chain_free(&trial.chain);
    return valid;
}

bool layers_check(const struct config *config, struct error *error)
{
    bool valid = check_section(config, &config->general, error);
    for (int i = 0; valid && i < config->preset_count; i++)
        valid = check_section(config, &config->presets[i], error);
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
                          const struct config_section *section, bool for_camera,
                          struct error *error)
{
    const struct options above = *options;
    for (int i = 0; section && i < section->count; i++) {
        const struct config_setting *setting = &section->settings[i];
        const struct option_row *row = setting->row;
        bool needs_camera = row->scope == SCOPE_CAMERA &&
                            (section == &config->general || row == option_find("control"));
        if (needs_camera != for_camera || is_overruled(&above, section, row, setting->text))
            continue;
        if (!apply(options, config, setting, error))
            return false;
        text_append(options->lines_in_force, sizeof options->lines_in_force, "%s%d",
                    *options->lines_in_force ? ", " : "", setting->line);
    }
    return true;
}

bool layers_apply(struct options *options, const struct config *config,
                  const struct config_section *preset, struct error *error)
{
    if (!apply_section(options, config, preset, false, error))
        return false;
    /* In the general part, these two are only for a window that opens anyway. */
    options->window |= options->fullscreen || options->keypoints;
    if (!apply_section(options, config, &config->general, false, error))
        return false;
    if (options->no_window)
        options->window = options->fullscreen = options->keypoints = false;
    options_set_log_level(options);
    return config->setting_count == 0 || !source_is_camera(options->input, options->wait) ||
           (apply_section(options, config, preset, true, error) &&
            apply_section(options, config, &config->general, true, error));
}

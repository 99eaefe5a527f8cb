#include "app/settings/config.h"

#include "app/settings/config_line.h"
#include "base/text.h"
#include "base/text_file.h"
#include "base/user_folder.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { FILE_BYTES = 256 << 10, LINE_BYTES = 8 << 10 };

struct reading {
    struct config *config;
    struct config_section *section;
    int line;
};

/* As lines that are copied from a web page have them. A line with quotes stays as it is. */
static char *without_hard_spaces(char *line)
{
    for (char *at = strpbrk(line, "\"'") ? NULL : line; at && (at = strstr(at, "\xc2\xa0"));)
        at[0] = at[1] = ' ';
    return line;
}

/* The name is NULL for the general part. */
static bool begin_section(struct reading *reading, const char *name, struct error *error)
{
    struct config *config = reading->config;
    if (!name) {
        /* A section's settings lie in one piece. */
        if (config->preset_count > 0 && config->general.count > 0)
            return error_usage(error, "the general part is in two pieces; join them at the top");
        reading->section = &config->general;
        return true;
    }
    const struct config_section *earlier = config_find_preset(config, name);
    if (!*name)
        return error_usage(error, "the preset has no name; write it like [dim-room]");
    if (earlier)
        return error_usage(error, "[%s] is on line %d already; rename one", name, earlier->line);
    if (config->preset_count == CONFIG_PRESETS)
        return error_usage(error, "there are over %d presets; remove some", CONFIG_PRESETS);
    reading->section = &config->presets[config->preset_count++];
    snprintf(reading->section->name, CONFIG_NAME, "%s", name);
    text_mend(reading->section->name);
    reading->section->line = reading->line;
    return true;
}

static bool add_setting(struct reading *reading, char *line, struct error *error)
{
    struct config *config = reading->config;
    struct config_section *section = reading->section;
    if (config->setting_count == CONFIG_SETTINGS)
        return error_usage(error, "there are over %d settings; remove some", CONFIG_SETTINGS);
    struct config_setting *setting = &config->settings[config->setting_count++];
    setting->line = reading->line;
    if (!config_line_setting(setting, line, error))
        return false;
    const struct option_row *row = setting->row;
    const struct config_setting *earlier = config_find_setting(section, row);
    if (row->scope == SCOPE_PRESET && section == &config->general)
        return error_usage(error,
                           "%s would act on every command and script; move it into a preset, under "
                           "a heading such as [call]",
                           row->name);
    if (earlier && !row->repeats)
        return error_usage(error, "%s is set on line %d already; make them one line", row->name,
                           earlier->line);
    if (section->count++ == 0)
        section->settings = setting;
    return true;
}

static bool read_line(struct reading *reading, char *line, struct error *error)
{
    if (strlen(line) >= LINE_BYTES)
        return error_usage(error, "the line is over %d characters; shorten it", LINE_BYTES - 1);
    if (config_line_is_blank(line))
        return true;
    if (*line != '[')
        return add_setting(reading, line, error);
    const char *name;
    return config_line_heading(&name, line, error) && begin_section(reading, name, error);
}

static bool parse(struct config *config, char *text, struct error *error)
{
    struct reading reading = {.config = config, .section = &config->general};
    for (reading.line = 1; text; reading.line++)
        if (!read_line(&reading, text_trim(without_hard_spaces(strsep(&text, "\n"))), error))
            return config_blame(config, reading.line, error);
    return true;
}

struct config *config_read(struct error *error)
{
    struct config *config = error_allocate(sizeof *config, error);
    if (!config)
        return NULL;
    if (!user_folder_own_file(USER_CONFIGURATION, "config.ini", &config->path))
        return config;
    config->exists = access(config->path.text, F_OK) == 0;
    if (!config->exists)
        return config;
    struct text_file file = {config->path.text, "the configuration", "create it", FILE_BYTES};
    char *text = text_file_read(&file, error);
    if (!text || !parse(config, text, error))
        config_free(&config);
    free(text);
    return config;
}

void config_free(struct config **config)
{
    for (int i = 0; *config && i < (*config)->setting_count; i++)
        free((*config)->settings[i].text);
    free(*config);
    *config = NULL;
}

const struct config_section *config_find_preset(const struct config *config, const char *name)
{
    for (int i = 0; i < config->preset_count; i++)
        if (strcasecmp(config->presets[i].name, name) == 0)
            return &config->presets[i];
    return NULL;
}

const struct config_setting *config_find_setting(const struct config_section *section,
                                                 const struct option_row *row)
{
    for (int i = 0; section && i < section->count; i++)
        if (section->settings[i].row == row)
            return &section->settings[i];
    return NULL;
}

bool config_blame(const struct config *config, int line, struct error *error)
{
    struct error cause = *error;
    error_set(error, cause.status, "%s:%d: %s", config->path.text, line, cause.text);
    return false;
}

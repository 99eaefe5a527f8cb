#include "control/settings/config.h"

#include "base/text.h"
#include "base/text_file.h"
#include "base/user_folder.h"
#include "control/settings/config_line.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { FILE_BYTES = 256 << 10, LINE_BYTES = 8 << 10 };

struct reading {
    struct config *config;
    struct config_section *section;
    const char *file;
    int line;
};

/* Lines that are copied from a web page have no-break spaces. Those between quotes are kept. */
static char *without_hard_spaces(char *line)
{
    const char *opening = strpbrk(line, "\"'"), *closing = opening ? strrchr(line, *opening) : NULL;
    for (char *at = line; (at = strstr(at, "\xc2\xa0")); at += 2)
        if (!opening || at < opening || at > closing)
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
    setting->file = reading->file;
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
    if (reading->section->saved)
        return error_usage(error, "a saved preset is named by its file; remove the heading");
    const char *name;
    return config_line_heading(&name, line, error) && begin_section(reading, name, error);
}

static bool read_file(struct config *config, struct config_section *section, const char *path,
                      struct error *error)
{
    char *whole = text_file_read(
        &(struct text_file){path, "the configuration", "create it", FILE_BYTES}, error);
    struct reading reading = {config, section, path, 1};
    bool done = whole != NULL;
    for (char *text = whole; done && text; reading.line++)
        done = read_line(&reading, text_trim(without_hard_spaces(strsep(&text, "\n"))), error) ||
               config_blame(&(struct config_setting){.line = reading.line, .file = path}, error);
    free(whole);
    return done;
}

static int is_saved_preset(const struct dirent *entry)
{
    return *entry->d_name != '.' && strcmp(path_extension(entry->d_name), SAVED_EXTENSION) == 0;
}

/* A preset of config.ini wins over a saved one of the same name. */
static bool read_saved_preset(struct config *config, const char *folder, const char *file,
                              struct error *error)
{
    char name[CONFIG_NAME];
    snprintf(name, sizeof name, "%.*s", (int)(path_extension(file) - file), file);
    text_mend(name);
    if (config_find_preset(config, name) || config->preset_count == COUNT_OF(config->presets))
        return true;
    struct config_section *section = &config->presets[config->preset_count++];
    memcpy(section->name, name, sizeof name);
    struct path path;
    return path_join(&path, folder, file, error) &&
           ((section->saved = strdup(path.text)) || error_memory(error)) &&
           read_file(config, section, section->saved, error);
}

static bool read_saved_presets(struct config *config, struct error *error)
{
    struct path folder;
    struct dirent **entries = NULL;
    int count = user_folder_own_file(USER_CONFIGURATION, SAVED_FOLDER, &folder)
                    ? scandir(folder.text, &entries, is_saved_preset, alphasort)
                    : 0;
    bool done = true;
    for (int i = 0; i < count; i++) {
        done = done && read_saved_preset(config, folder.text, entries[i]->d_name, error);
        free(entries[i]);
    }
    free(entries);
    return done;
}

struct config *config_read(struct error *error)
{
    struct config *config = error_allocate(sizeof *config, error);
    if (!config || !user_folder_own_file(USER_CONFIGURATION, "config.ini", &config->path))
        return config;
    config->exists = access(config->path.text, F_OK) == 0;
    if ((config->exists && !read_file(config, &config->general, config->path.text, error)) ||
        !read_saved_presets(config, error))
        config_free(&config);
    return config;
}

void config_free(struct config **config)
{
    for (int i = 0; *config && i < (*config)->setting_count; i++)
        free((*config)->settings[i].text);
    for (int i = 0; *config && i < (*config)->preset_count; i++)
        free((*config)->presets[i].saved);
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

bool config_blame(const struct config_setting *setting, struct error *error)
{
    struct error cause = *error;
    error_set(error, cause.status, "%s:%d: %s", setting->file, setting->line, cause.text);
    return false;
}

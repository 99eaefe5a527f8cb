#include "app/settings/config.h"

#include "app/settings/config_line.h"
#include "base/text.h"
#include "base/text_file.h"
#include "base/user_folder.h"

#include <ini.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { FILE_BYTES = 256 << 10, LINE_BYTES = 8 << 10 };

struct reading {
    struct config *config;
    struct config_section *section;
    char *rest; /* of the text */
    int line;
    bool after_heading; /* the last line was one */
    bool failed;
    struct error *error;
};

static bool check_line(char *line, struct error *error)
{
    if (strlen(line) >= LINE_BYTES)
        return error_usage(error, "the line is over %d characters; shorten it", LINE_BYTES - 1);
    char *closing = *line == '[' ? strchr(line, ']') : NULL;
    if (*line == '[' && !closing)
        return error_usage(error, "the heading has no ']'; write it like [dim-room]");
    if (closing && closing - line > CONFIG_NAME)
        return error_usage(error, "the name is over %d characters; shorten it", CONFIG_NAME - 1);
    if (closing && !strchr(";#", closing[1 + strspn(closing + 1, " \t")]))
        return error_usage(error, "text follows the heading; give each setting a line of its own");
    return true;
}

/* As lines that are copied from a web page have them. A line with quotes stays as it is. */
static char *without_hard_spaces(char *line)
{
    for (char *at = strpbrk(line, "\"'") ? NULL : line; at && (at = strstr(at, "\xc2\xa0"));)
        at[0] = at[1] = ' ';
    return line;
}

/* inih tells neither line numbers nor headings. So lines are counted here, and a setting with no
 * name is slipped in after each heading. */
static char *next_line(char *line, int capacity, void *context)
{
    struct reading *reading = context;
    if (reading->failed || !(reading->rest || reading->after_heading))
        return NULL;
    if (reading->after_heading)
        return memcpy(line, "=", sizeof "=");
    char *text = text_trim(without_hard_spaces(strsep(&reading->rest, "\n")));
    reading->line++;
    reading->failed = !check_line(text, reading->error);
    reading->after_heading = *text == '[';
    snprintf(line, (size_t)capacity, "%s", text);
    return reading->failed ? NULL : line;
}

static bool begin_section(struct reading *reading, const char *heading, struct error *error)
{
    struct config *config = reading->config;
    char copy[CONFIG_NAME];
    snprintf(copy, sizeof copy, "%s", heading);
    const char *name = config_line_heading(copy);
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

static bool add_setting(struct reading *reading, const char *name, const char *value,
                        struct error *error)
{
    struct config *config = reading->config;
    struct config_section *section = reading->section;
    if (config->setting_count == CONFIG_SETTINGS)
        return error_usage(error, "there are over %d settings; remove some", CONFIG_SETTINGS);
    struct config_setting *setting = &config->settings[config->setting_count++];
    setting->line = reading->line;
    if (!config_line_read(setting, name, value, error))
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

static int on_setting(void *context, const char *heading, const char *name, const char *value)
{
    struct reading *reading = context;
    reading->failed = reading->after_heading ? !begin_section(reading, heading, reading->error)
                                             : !add_setting(reading, name, value, reading->error);
    reading->after_heading = false;
    return !reading->failed;
}

static bool parse(struct config *config, char *text, struct error *error)
{
    /* Debian's inih takes these at run time. It would see comments inside quotes too. */
    ini_max_line = LINE_BYTES + 3;
    ini_allow_bom = false; /* the text has none, and a second must not hide a heading */
    ini_allow_multiline = false;
    ini_allow_inline_comments = false;
    ini_allow_no_value = true;
    struct reading reading = {
        .config = config, .section = &config->general, .rest = text, .error = error};
    ini_parse_stream(next_line, &reading, on_setting, &reading);
    return !reading.failed || config_blame(config, reading.line, error);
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

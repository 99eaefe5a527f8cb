#include "control/settings/config_line.h"

#include "base/numbers.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "base/user_folder.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool config_line_is_blank(const char *text)
{
    text += strspn(text, " \t");
    return !*text || *text == ';' || *text == '#';
}

/* A URL's ; and # follow no space, and "Webcam #2" is a name. */
static bool starts_comment(const char *text)
{
    return isspace((unsigned char)text[0]) &&
           (text[1] == ';' || (text[1] == '#' && !isdigit((unsigned char)text[2])));
}

/* Takes off the quotes round a value and the comment after it, in place. */
static char *bare(char *value)
{
    char *closing = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;
    if (closing && config_line_is_blank(closing + 1)) {
        *closing = '\0';
        return value + 1;
    }
    char *end = value;
    while (*end && !starts_comment(end))
        end++;
    *end = '\0';
    return text_trim(value);
}

/* NULL if the heading is that of the general part. */
static const char *preset_name(char *heading)
{
    static const char *const general[] = {"general", "default", "camfilter", NULL};
    size_t length = strlen("preset");
    heading = text_trim(heading);
    if (text_is_among(heading, general))
        return NULL;
    if (strncasecmp(heading, "preset", length) == 0 && heading[length] &&
        strchr(" \t.:", heading[length]))
        heading = text_trim(heading + length + 1);
    return bare(heading);
}

bool config_line_heading(const char **name, char *line, struct error *error)
{
    char *closing = strchr(line, ']');
    if (!closing)
        return error_usage(error, "the heading has no ']'; write it like [dim-room]");
    if (closing - line > CONFIG_NAME)
        return error_usage(error, "the name is over %d characters; shorten it", CONFIG_NAME - 1);
    if (!config_line_is_blank(closing + 1))
        return error_usage(error, "text follows the heading; give each setting a line of its own");
    *closing = '\0';
    *name = preset_name(line + 1);
    return true;
}

static bool refuse_name(const char *typed, char *name, struct error *error)
{
    /* As in "size 1280x720". */
    for (char *dash = name + strlen(name); (dash = memrchr(name, '-', (size_t)(dash - name)));) {
        *dash = '\0';
        const struct option_row *row = option_find(name);
        *dash = '-';
        if (row && row->value && row->scope != SCOPE_COMMAND_LINE &&
            isspace((unsigned char)typed[dash - name]))
            return error_usage(error, "'=' is missing; write %s = %s", row->name, row->value);
    }
    struct suggestion suggestion = {.typed = typed};
    for (const struct option_row *row = option_table; row->name; row++)
        if (row->scope != SCOPE_COMMAND_LINE)
            suggestion_consider(&suggestion, row->name, row->name);
    return suggestion_refuse(&suggestion, "unknown setting", error);
}

static void spell_as_option(char *name)
{
    for (char *letter = name; *letter; letter++)
        *letter = (char)(strchr("_ \t", *letter) ? '-' : tolower((unsigned char)*letter));
}

/* Leaves `on` false for the opposite of a flag, as in "overlay" or "no-fullscreen". */
static bool find_row(struct config_setting *setting, const char *typed, struct error *error)
{
    char name[64];
    typed += strspn(typed, "-");
    snprintf(name, sizeof name, "%s", typed);
    spell_as_option(name);
    setting->row = option_find(name);
    setting->on = setting->row != NULL;
    for (const struct option_row *row = option_table; !setting->row && row->name; row++)
        if (*name && strcmp(option_opposite(row).text, name) == 0)
            setting->row = row;
    if (!setting->row)
        return refuse_name(typed, name, error);
    return setting->row->scope != SCOPE_COMMAND_LINE ||
           error_usage(error, "%s is not a setting; give --%s on the command line", name, name);
}

static bool read_flag(struct config_setting *setting, const char *value, struct error *error)
{
    bool yes;
    if (!text_to_switch(value, &yes))
        return error_usage(error, "'%s' is neither yes nor no; write one of those", value);
    if (yes)
        return true;
    setting->on = !setting->on;
    /* This means no window at all, and not just the lack of --window. */
    if (setting->row == option_find("window"))
        *setting = (struct config_setting){option_find("no-window"), NULL, true, setting->line,
                                           setting->file};
    return true;
}

static bool read_value(struct config_setting *setting, char *value, struct error *error)
{
    const struct option_row *row = setting->row;
    struct path path;
    if (!*value)
        return error_usage(error, "%s has no value; write %s = %s, or remove the line", row->name,
                           row->name, row->value);
    if (*value == '"' && !strchr(value + 1, '"'))
        return error_usage(error,
                           "the value has no closing quote, so it may be cut short; complete it");
    if (row->is_path && *value == '~') {
        if (!user_folder_resolve(&path, NULL, value, error))
            return false;
        value = path.text;
    }
    /* "control = brightness = 5" */
    char *equals = row == option_find("control") ? strchr(value, '=') : NULL;
    if (equals) {
        *equals = '\0';
        if (!path_print(&path, error, "%s=%s", text_trim(value), text_trim(equals + 1)))
            return false;
        value = path.text;
    }
    setting->text = strdup(value);
    return setting->text || error_memory(error);
}

bool config_line_setting(struct config_setting *setting, char *line, struct error *error)
{
    char *value = line, *name = text_trim(strsep(&value, "=:"));
    size_t whole = strlen(name);
    name = bare(name);
    /* The = or : may be part of a comment after a name that stands alone. */
    bool alone = !value || (name == line && strlen(name) < whole);
    value = alone ? strchr(name, '\0') : bare(text_trim(value));
    if (!find_row(setting, name, error))
        return false;
    if (setting->row->value)
        return read_value(setting, value, error);
    return alone || read_flag(setting, value, error);
}

#include "base/user_folder.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct kind {
    const char *setting, *usual_name;
} kinds[] = {
    [USER_PICTURES] = {"XDG_PICTURES_DIR", "Pictures"},
    [USER_VIDEOS] = {"XDG_VIDEOS_DIR", "Videos"},
};

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value == '/' ? value : NULL;
}

/* Reads a line like XDG_VIDEOS_DIR="$HOME/Films", if it is about this setting. */
static void read_line(const char *line, const char *setting, const char *home, struct path *folder)
{
    size_t length = strlen(setting);
    if (strncmp(line, setting, length) != 0 || strncmp(line + length, "=\"", 2) != 0)
        return;
    line += length + 2;
    bool at_home = strncmp(line, "$HOME", 5) == 0;
    snprintf(folder->text, sizeof folder->text, "%s", at_home ? home : "");
    for (line += at_home ? 5 : 0; *line && *line != '"'; line++) {
        line += line[0] == '\\' && line[1];
        text_append(folder->text, sizeof folder->text, "%c", *line);
    }
}

static bool read_settings(const struct kind *kind, struct path *folder, struct error *error)
{
    const char *home = variable("HOME"), *configuration = variable("XDG_CONFIG_HOME");
    if (!home)
        return error_fail(error, "there is no home folder; set HOME or %s", kind->setting);
    struct path settings;
    if (!path_join(folder, home, kind->usual_name, error) ||
        !path_print(&settings, error, "%s%s/user-dirs.dirs", configuration ? configuration : home,
                    configuration ? "" : "/.config"))
        return false;
    FILE *file = fopen(settings.text, "re");
    for (struct path line; file && fgets(line.text, sizeof line.text, file);)
        read_line(text_trim(line.text), kind->setting, home, folder);
    if (file)
        fclose(file);
    return true;
}

bool user_folder_find(enum user_folder which, struct path *folder, struct error *error)
{
    const char *chosen = variable(kinds[which].setting);
    return (chosen ? path_print(folder, error, "%s", chosen)
                   : read_settings(&kinds[which], folder, error)) &&
           path_make_folder(folder->text, error);
}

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

static const struct kind bases[] = {
    [USER_CONFIGURATION] = {"XDG_CONFIG_HOME", ".config"},
    [USER_STATE] = {"XDG_STATE_HOME", ".local/state"},
    [USER_CACHE] = {"XDG_CACHE_HOME", ".cache"},
};

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value == '/' ? value : NULL;
}

static bool find_in_base(enum user_base base, const char *folder, const char *name,
                         struct path *path)
{
    const char *chosen = variable(bases[base].setting), *home = variable("HOME");
    struct error too_long;
    if (chosen ? path_print(path, &too_long, "%s/%s%s", chosen, folder, name)
               : home && path_print(path, &too_long, "%s/%s/%s%s", home, bases[base].usual_name,
                                    folder, name))
        return true;
    *path->text = '\0';
    return false;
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
    const char *home = variable("HOME");
    if (!home)
        return error_fail(error, "there is no home folder; set HOME or %s", kind->setting);
    if (!path_join(folder, home, kind->usual_name, error))
        return false;
    struct path settings;
    find_in_base(USER_CONFIGURATION, "", "user-dirs.dirs", &settings);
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

bool user_folder_own_file(enum user_base base, const char *name, struct path *path)
{
    return find_in_base(base, "camfilter/", name, path);
}

bool user_folder_resolve(struct path *path, const char *folder, const char *name,
                         struct error *error)
{
    const char *home = variable("HOME");
    if (home && name[0] == '~' && (name[1] == '/' || !name[1]))
        return path_print(path, error, "%s%s", home, name + 1);
    return folder && *name != '/' ? path_join(path, folder, name, error)
                                  : path_print(path, error, "%s", name);
}

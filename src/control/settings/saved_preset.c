#include "control/settings/saved_preset.h"

#include "base/text.h"
#include "base/user_folder.h"
#include "sink/partial_file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { TEXT_BYTES = 16 << 10 };

static bool is_plain_text(const char *text)
{
    char mended[CHAIN_TEXT] = "";
    text_append(mended, sizeof mended, "%s", text);
    text_mend(mended);
    return strcmp(mended, text) == 0;
}

static bool check_name(const char *name, struct error *error)
{
    size_t length = strlen(name);
    if (length == 0 || length >= CONFIG_NAME || strchr(name, '/') || strchr(". ", *name) ||
        name[length - 1] == ' ' || !is_plain_text(name))
        return error_usage(error,
                           "'%.80s' cannot name a preset; use up to %d characters, with no / and "
                           "no dot or space at the start",
                           name, CONFIG_NAME - 1);
    return true;
}

static bool choose_path(const struct config *config, const char *name, struct path *path,
                        struct error *error)
{
    if (!check_name(name, error))
        return false;
    const struct config_section *same = config_find_preset(config, name);
    if (same && !same->saved)
        return error_fail(
            error, "%s:%d has a preset '%s', and that file is never rewritten; choose another name",
            config->path.text, same->line, same->name);
    if (same)
        return path_print(path, error, "%s", same->saved);
    int saved = 0;
    for (int i = 0; i < config->preset_count; i++)
        saved += config->presets[i].saved != NULL;
    struct path folder;
    if (!user_folder_own_file(USER_CONFIGURATION, SAVED_FOLDER, &folder))
        return error_fail(error, "there is no home folder; set HOME or XDG_CONFIG_HOME");
    if (saved >= CONFIG_PRESETS)
        return error_fail(error, "%d presets are saved already; remove some from %s", saved,
                          folder.text);
    return path_make_folder(folder.text, error) &&
           path_print(path, error, "%s/%s" SAVED_EXTENSION, folder.text, name);
}

/* In quotes, nothing in the value is taken for a comment. */
static bool append_setting(char *text, const char *name, const char *value, struct error *error)
{
    char quote = strchr(value, '"') ? '\'' : '"';
    text_append(text, TEXT_BYTES, "%s = %c%s%c\n", name, quote, value, quote);
    return (!strchr(value, quote) && is_plain_text(value)) ||
           error_fail(error, "'%s' has characters that a setting cannot hold; rename the file",
                      value);
}

bool saved_preset_write(const struct config *config, const char *name, const struct chain *chain,
                        const char *const *controls, const struct log *log, struct path *path,
                        struct error *error)
{
    /* Reading the chain again in this folder makes its paths absolute. */
    struct chain absolute;
    char text[TEXT_BYTES] =
        "# Written by camfilter's command save. It may be edited, renamed or deleted.\n";
    bool done = chain_parse_unread(&absolute, chain_format(chain).text,
                                   getcwd(path->text, sizeof path->text), error) &&
                append_setting(text, "filter", chain_format(&absolute).text, error);
    chain_free(&absolute);
    for (; done && controls && *controls; controls++)
        done = append_setting(text, "control", *controls, error);
    return done && choose_path(config, name, path, error) &&
           partial_file_save_text(path->text, text, true, log, error);
}

bool saved_preset_rename(const struct config *config, const struct config_section *preset,
                         const char *new_name, struct error *error)
{
    if (!preset->saved)
        return error_fail(error,
                          "the preset '%s' is in %s:%d, which is never rewritten; edit that file",
                          preset->name, config->path.text, preset->line);
    struct path path;
    if (new_name &&
        !(check_name(new_name, error) && path_print(&path, error, "%s/%s" SAVED_EXTENSION,
                                                    path_folder(preset->saved).text, new_name)))
        return false;
    const struct config_section *same = new_name ? config_find_preset(config, new_name) : NULL;
    if (new_name && (same ? same != preset : access(path.text, F_OK) == 0))
        return error_fail(error, "there is a preset '%s' already; choose another name", new_name);
    return (new_name ? rename(preset->saved, path.text) : unlink(preset->saved)) == 0 ||
           error_fail(error, "cannot change '%s': %s; check its folder's permissions",
                      preset->saved, strerror(errno));
}

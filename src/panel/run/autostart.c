#include "panel/run/autostart.h"

#include "panel/run/connection.h"
#include "panel/run/programs.h"

#include <sys/stat.h>

#define GROUP G_KEY_FILE_DESKTOP_GROUP

static char *entry_path(void)
{
    return g_build_filename(g_get_user_config_dir(), "autostart", "camfilter.desktop", NULL);
}

/* A desktop's own settings turn an entry off by one of two keys. */
bool autostart_is_on(void)
{
    g_autofree char *path = entry_path();
    g_autoptr(GKeyFile) entry = g_key_file_new();
    if (!g_key_file_load_from_file(entry, path, G_KEY_FILE_NONE, NULL))
        return false;
    g_autofree char *gnome = g_key_file_get_value(entry, GROUP, "X-GNOME-Autostart-enabled", NULL);
    return !g_key_file_get_boolean(entry, GROUP, "Hidden", NULL) && g_strcmp0(gnome, "false") != 0;
}

static void append_quoted(GString *line, const char *word)
{
    g_string_append(line, " \"");
    for (const char *letter = word; *letter; letter++) {
        if (strchr("\"`$\\%", *letter))
            g_string_append_c(line, *letter == '%' ? '%' : '\\');
        g_string_append_c(line, *letter);
    }
    g_string_append_c(line, '"');
}

/* On some desktops the run of the last login is still there, and a second would compete with it. */
static char *command_line(const char *program)
{
    GString *line = g_string_new("sh -c");
    append_quoted(line, "\"$0\" --send status >/dev/null 2>&1 || exec \"$0\" \"$@\"");
    append_quoted(line, program);
    for (const char *const *word = WORDS(CALL_ARGUMENTS); *word; word++)
        g_string_append_printf(line, " %s", *word);
    return g_string_free(line, FALSE);
}

bool autostart_set(bool on, GError **error)
{
    g_autofree char *path = entry_path();
    g_autoptr(GFile) file = g_file_new_for_path(path);
    if (!on)
        return !g_file_query_exists(file, NULL) || g_file_delete(file, NULL, error);
    g_autofree char *program = programs_camfilter();
    g_autofree char *line = command_line(program);
    g_autoptr(GKeyFile) entry = g_key_file_new();
    g_key_file_set_string(entry, GROUP, "Type", "Application");
    g_key_file_set_string(entry, GROUP, "Name", "camfilter");
    g_key_file_set_string(entry, GROUP, "Comment", "Filtered virtual camera");
    g_key_file_set_string(entry, GROUP, "Icon", "camfilter");
    g_key_file_set_string(entry, GROUP, "TryExec", program);
    g_key_file_set_string(entry, GROUP, "Exec", line);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, S_IRWXU);
    return g_key_file_save_to_file(entry, path, error);
}

#include "panel/run/picture_list.h"

#include <glib.h>
#include <sys/stat.h>

/* A smaller file among the wallpapers is a logo or a plain colour. */
enum { WALLPAPER_DEPTH = 2, WALLPAPER_BYTES = 30000 };

/* It has a URI on each line, since a path may hold any byte. */
static char *list_path(void)
{
    return g_build_filename(g_get_user_state_dir(), "camfilter", "backgrounds", NULL);
}

static void add(GPtrArray *paths, const char *path, unsigned most)
{
    if (path && paths->len < most && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        !g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
        g_ptr_array_add(paths, g_strdup(path));
}

static void add_used(GPtrArray *paths, unsigned most)
{
    g_autofree char *file = list_path();
    g_autofree char *text = NULL;
    g_file_get_contents(file, &text, NULL, NULL);
    g_auto(GStrv) uris = g_uri_list_extract_uris(text ? text : "");
    for (char **uri = uris; *uri; uri++) {
        g_autofree char *path = g_filename_from_uri(*uri, NULL, NULL);
        add(paths, path, most);
    }
}

static void add_wallpapers(GPtrArray *paths, const char *folder, int depth, unsigned most)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        if (stat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode) && depth > 1)
            add_wallpapers(paths, path, depth - 1, most);
        else if (status.st_size >= WALLPAPER_BYTES &&
                 g_regex_match_simple("\\.(jpe?g|png|webp)$", name, G_REGEX_CASELESS | G_REGEX_RAW,
                                      0))
            add(paths, path, most);
    }
}

char **picture_list_read(unsigned most)
{
    GPtrArray *paths = g_ptr_array_new();
    add_used(paths, most);
    for (const char *const *data = g_get_system_data_dirs(); *data && paths->len < most; data++) {
        g_autofree char *folder = g_build_filename(*data, "backgrounds", NULL);
        add_wallpapers(paths, folder, WALLPAPER_DEPTH, most);
    }
    g_ptr_array_add(paths, NULL);
    return (char **)g_ptr_array_free(paths, FALSE);
}

void picture_list_remember(const char *path, unsigned most)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    add(paths, path, most);
    add_used(paths, most);
    g_autoptr(GString) text = g_string_new("");
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *uri = g_filename_to_uri(paths->pdata[i], NULL, NULL);
        if (uri)
            g_string_append_printf(text, "%s\n", uri);
    }
    g_autofree char *file = list_path();
    g_autofree char *folder = g_path_get_dirname(file);
    g_mkdir_with_parents(folder, S_IRWXU);
    g_file_set_contents(file, text->str, -1, NULL);
}

/* The camera and its mode. */
#include "panel/pages/pages.h"
#include "panel/widgets/choice.h"

/* Slower rates are offered only for a size that has no better one. */
enum { SMOOTH_RATE = 24 };

struct camera_choice {
    struct run *run;
    GtkWidget *cameras, *modes;
};

static const cJSON *camera_in_use(const struct run *run)
{
    FOR_JSON (camera, run->cameras)
        if (json_true(camera, "chosen"))
            return camera;
    return NULL;
}

static void on_camera(struct camera_choice *choice)
{
    if (*choice_value(choice->cameras))
        command_send(choice->run, choice->cameras, WORDS("camera", choice_value(choice->cameras)));
}

static void show_cameras(void *data)
{
    struct camera_choice *choice = data;
    const cJSON *source = json_get(choice->run->state, "source");
    const char *present = json_text(source, "path");
    bool is_camera = json_true(source, "camera");
    FOR_JSON (camera, is_camera ? choice->run->cameras : NULL) {
        const char *name = json_text(camera, "name"), *path = json_text(camera, "stable_path");
        bool is_own =
            json_true(camera, "virtual") && g_str_equal(name, run_virtual_name(choice->run));
        bool has_twin = false;
        FOR_JSON (other, choice->run->cameras)
            has_twin |= other != camera && json_is(other, "name", name);
        g_autofree char *place = g_path_get_basename(json_text(camera, "path"));
        g_autofree char *title =
            has_twin ? g_strdup_printf("%s (%s)", name, place) : g_strdup(name);
        if (g_str_equal(path, present) || (!is_own && !json_true(camera, "infrared")))
            choice_offer(choice->cameras, title, path);
    }
    /* A run that has started without a camera takes the first one when a call begins. */
    const char *unchosen = run_has_usable_camera(choice->run) ? "Automatic" : "None";
    bool is_named = *json_text(source, "name") && (!is_camera || *present);
    choice_offer(choice->cameras, is_named ? json_text(source, "name") : unchosen, present);
    choice_show(choice->cameras, present);
    gtk_widget_set_sensitive(gtk_widget_get_parent(choice->cameras), is_camera);
}

static void on_mode(struct camera_choice *choice)
{
    g_autofree char *line = g_strconcat("mode ", choice_value(choice->modes), NULL);
    g_auto(GStrv) words = g_strsplit(line, " ", 0);
    command_send(choice->run, choice->modes, (const char *const *)words);
}

static double area_of(const cJSON *mode)
{
    return json_number(mode, "width", 0) * json_number(mode, "height", 0);
}

static int compare_modes(const void *first, const void *second)
{
    const cJSON *a = *(const cJSON *const *)first, *b = *(const cJSON *const *)second;
    double difference = area_of(a) != area_of(b)
                            ? area_of(b) - area_of(a)
                            : json_number(b, "fps", 0) - json_number(a, "fps", 0);
    return (difference > 0) - (difference < 0);
}

/* For g_free(). Some cameras tell no rate. */
static char *print_mode(const cJSON *mode, const char *with_rate, const char *without_rate)
{
    double rate = json_number(mode, "fps", 0);
    return g_strdup_printf(rate > 0 ? with_rate : without_rate, json_number(mode, "width", 0),
                           json_number(mode, "height", 0), rate);
}

static char *title_of_mode(const cJSON *mode)
{
    return print_mode(mode, "%g × %g, %.3g fps", "%g × %g");
}

/* The run chooses the pixel format. */
static void offer_mode(GtkWidget *choice, const cJSON *mode)
{
    g_autofree char *title = title_of_mode(mode);
    g_autofree char *value = print_mode(mode, "%gx%g %.4g", "%gx%g");
    choice_offer(choice, title, value);
}

static void show_modes(void *data)
{
    struct camera_choice *choice = data;
    const cJSON *camera = camera_in_use(choice->run);
    g_autoptr(GPtrArray) modes = g_ptr_array_new();
    FOR_JSON (mode, json_get(camera, "modes"))
        g_ptr_array_add(modes, (void *)mode);
    g_ptr_array_sort(modes, compare_modes);
    choice_offer(choice->modes, "Automatic", "auto");
    for (unsigned i = 0; i < modes->len; i++)
        if (i == 0 || area_of(modes->pdata[i]) != area_of(modes->pdata[i - 1]) ||
            json_number(modes->pdata[i], "fps", 0) >= SMOOTH_RATE)
            offer_mode(choice->modes, modes->pdata[i]);

    const cJSON *source = json_get(choice->run->state, "source");
    const char *wanted = json_text(source, "mode");
    choice_offer(choice->modes, *wanted ? wanted : "Automatic", *wanted ? wanted : "auto");
    choice_show(choice->modes, *wanted ? wanted : "auto");
    GtkWidget *row = gtk_widget_get_parent(choice->modes);
    g_autofree char *present = title_of_mode(source);
    row_set_subtitle(row, !*wanted && area_of(source) > 0 ? present : NULL);
    gtk_widget_set_sensitive(row, modes->len > 0);
}

void camera_choice_add(GtkWidget *card, struct run *run)
{
    struct camera_choice *choice =
        WIDGET_KEEP(card, (struct camera_choice){run, choice_new(), choice_new()});
    row_add(card, "Camera", NULL, choice->cameras);
    row_add(card, "Quality", NULL, choice->modes);
    ON(choice->cameras, "notify::selected", on_camera, choice);
    ON(choice->modes, "notify::selected", on_mode, choice);
    run_follow(run, choice->cameras, show_cameras, choice);
    run_follow(run, choice->modes, show_modes, choice);
    /* No event tells of a camera that has been plugged in. */
    ON(gtk_widget_get_first_child(choice->cameras), "clicked", run_read_cameras, run);
}

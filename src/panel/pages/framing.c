/* Zoom, rotation and mirroring. A filter that is set to do nothing leaves the chain. */
#include "panel/pages/pages.h"
#include "panel/widgets/slider.h"

#include <math.h>

enum { MOST_TILT = 15, MOST_ZOOM = 4 };

struct framing {
    struct run *run;
    GtkWidget *zoom, *across, *down, *tilt, *mirror;
};

static double number_of(const struct framing *framing, const char *filter, const char *name,
                        double otherwise)
{
    return json_number(run_filter(framing->run, filter), name, otherwise);
}

static void set_number(struct framing *framing, GtkWidget *widget, const char *filter,
                       const char *name, double value, bool does_nothing)
{
    g_autofree char *text = g_strdup_printf("%s=%s=%g", filter, name, value);
    bool removes = does_nothing && run_filter(framing->run, filter);
    command_send_latest(framing->run, widget,
                        removes ? WORDS("remove", filter) : WORDS("place", text));
}

static void on_zoom(struct framing *framing, GtkWidget *slider)
{
    double value = slider_value(slider);
    const char *name = slider == framing->zoom ? "factor" : slider == framing->across ? "x" : "y";
    set_number(framing, slider, "zoom", name, value, slider == framing->zoom && value == 1);
}

static void show_zoom(void *data)
{
    struct framing *framing = data;
    slider_show(framing->zoom, number_of(framing, "zoom", "factor", 1));
}

static void show_place(struct framing *framing, GtkWidget *slider, const char *name)
{
    slider_show(slider, number_of(framing, "zoom", name, 0.5));
    gtk_widget_set_visible(gtk_widget_get_parent(slider), run_filter(framing->run, "zoom") != NULL);
}

static void show_across(void *framing)
{
    show_place(framing, ((struct framing *)framing)->across, "x");
}

static void show_down(void *framing)
{
    show_place(framing, ((struct framing *)framing)->down, "y");
}

static double quarter_turns(const struct framing *framing)
{
    return 90 * round(number_of(framing, "rotate", "angle", 0) / 90);
}

static void on_rotate(struct framing *framing, GtkWidget *widget)
{
    double turn = widget == framing->tilt ? 0 : 90;
    double angle = fmod(quarter_turns(framing) + turn, 360) + slider_value(framing->tilt);
    set_number(framing, widget, "rotate", "angle", angle, angle == 0);
}

static void show_tilt(void *data)
{
    struct framing *framing = data;
    slider_show(framing->tilt, number_of(framing, "rotate", "angle", 0) - quarter_turns(framing));
}

/* A picture that is flipped from top to bottom stays so. */
static void on_mirror(struct framing *framing)
{
    const cJSON *flip = run_filter(framing->run, "flip");
    bool upside_down = flip && !json_is(flip, "way", "h");
    const char *const *on = WORDS("place", upside_down ? "flip=both" : "flip=h");
    const char *const *off = upside_down ? WORDS("place", "flip=v") : WORDS("remove", "flip");
    command_send(framing->run, framing->mirror,
                 gtk_switch_get_active(GTK_SWITCH(framing->mirror)) ? on : off);
}

static void show_mirror(void *data)
{
    struct framing *framing = data;
    const cJSON *flip = run_filter(framing->run, "flip");
    switch_show(framing->mirror, flip && !json_is(flip, "way", "v"));
}

static GtkWidget *add_zoom_slider(struct framing *framing, GtkWidget *card, const char *title,
                                  struct slider_range range, show_function *show)
{
    GtkWidget *slider = slider_add(row_add(card, title, NULL, NULL), title, range);
    ON(slider, "value-changed", on_zoom, framing);
    run_follow(framing->run, slider, show, framing);
    return slider;
}

void framing_add(GtkWidget *column, struct run *run)
{
    GtkWidget *card = card_add(column, "Framing");
    struct framing *framing = WIDGET_KEEP(card, (struct framing){.run = run});
    struct slider_range zoom = {.minimum = 1, .maximum = MOST_ZOOM, .unit = "×"};
    struct slider_range place = {.maximum = 1, .mark = 0.5};
    framing->zoom = add_zoom_slider(framing, card, "Zoom", zoom, show_zoom);
    framing->across = add_zoom_slider(framing, card, "Left or right", place, show_across);
    framing->down = add_zoom_slider(framing, card, "Up or down", place, show_down);

    GtkWidget *row = row_add(card, "Rotate", NULL, NULL);
    ON(box_add(row, icon_button_new("object-rotate-right-symbolic", "Turn by a quarter")),
       "clicked", on_rotate, framing);
    framing->tilt = slider_add(
        row, "Rotate", (struct slider_range){-MOST_TILT, MOST_TILT, .step = 0.5, .unit = "°"});
    ON(framing->tilt, "value-changed", on_rotate, framing);
    run_follow(run, framing->tilt, show_tilt, framing);

    framing->mirror = gtk_switch_new();
    row_add(card, "Mirror", NULL, framing->mirror);
    ON(framing->mirror, "notify::active", on_mirror, framing);
    run_follow(run, framing->mirror, show_mirror, framing);
    widget_needs_run(gtk_widget_get_parent(card), run);
}

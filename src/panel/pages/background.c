/* What is behind the caller: the room, a blur, a picture or a colour. */
#include "panel/pages/pages.h"
#include "panel/widgets/gallery.h"
#include "panel/widgets/pickers.h"
#include "panel/widgets/slider.h"

enum mode { OFF, BLUR, PICTURE, COLOUR, MODES };

static const struct swatch {
    const char *name, *value;
} swatches[] = {{"Slate", "#46566b"}, {"Sky", "#9dbfdd"},   {"Sage", "#9db59a"},
                {"Sand", "#dccbb0"},  {"White", "#f6f5f4"}, {"Green screen", "#00b140"}};

struct background {
    struct run *run;
    GtkWidget *card, *modes, *buttons[MODES], *details[MODES];
    GtkWidget *strength, *gallery, *swatches[G_N_ELEMENTS(swatches)], *colour;
    bool is_off;          /* or about to be */
    double last_strength; /* 0 until there has been a background */
};

static void set_mode(void *data, const char *value)
{
    struct background *background = data;
    bool returns = background->is_off && background->last_strength > 0;
    g_autofree char *start = g_strdup_printf(
        returns ? "background=strength=%g:mode=" : "background=mode=", background->last_strength);
    g_autofree char *filter = value ? command_with_value(start, value) : NULL;
    if (filter) {
        command_send(background->run, background->modes, WORDS("place", filter));
        background->is_off = false;
    }
    run_show(background->run);
}

static void on_colour(struct background *background)
{
    g_autofree char *value = colour_button_value(background->colour);
    set_mode(background, value);
}

/* After `toggle`, the key x brings the same background back. */
static void turn_off(struct background *background)
{
    if (!background->is_off)
        command_send(background->run, background->modes, WORDS("toggle", "background"));
    background->is_off = true;
}

static void on_mode(struct background *background, GtkWidget *button)
{
    if (button == background->buttons[BLUR])
        set_mode(background, "blur");
    else if (button == background->buttons[PICTURE])
        gallery_choose_last(background->gallery);
    else if (button == background->buttons[COLOUR])
        on_colour(background);
    else
        turn_off(background);
}

static void on_swatch(struct background *background, GtkWidget *button)
{
    for (size_t i = 0; i < G_N_ELEMENTS(swatches); i++)
        if (button == background->swatches[i])
            set_mode(background, swatches[i].value);
}

static void on_strength(struct background *background)
{
    g_autofree char *value =
        g_strdup_printf("background=strength=%g", slider_value(background->strength));
    command_send_latest(background->run, background->strength, WORDS("place", value));
}

/* `transparent` shows black in a call, so it counts as a colour. */
static enum mode mode_of(const char *value)
{
    return !*value                      ? OFF
           : g_str_equal(value, "blur") ? BLUR
           : strchr(value, '/')         ? PICTURE
                                        : COLOUR;
}

static const char *present_value(const struct background *background)
{
    return json_text(run_filter(background->run, "background"), "mode");
}

static void show_modes(void *data)
{
    struct background *background = data;
    enum mode mode = mode_of(present_value(background));
    background->is_off = mode == OFF;
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(background->buttons[mode]), TRUE);
}

static void show_details(void *data)
{
    struct background *background = data;
    const char *value = present_value(background);
    enum mode mode = mode_of(value);
    gtk_widget_set_sensitive(background->card, run_offers(background->run, "background"));
    for (enum mode other = BLUR; other < MODES; other++)
        gtk_widget_set_visible(background->details[other], other == mode);
    if (mode == PICTURE)
        gallery_show(background->gallery, value);
    if (mode == COLOUR)
        colour_button_show(background->colour, value);
    for (size_t i = 0; i < G_N_ELEMENTS(swatches); i++)
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(background->swatches[i]),
                                     g_str_equal(value, swatches[i].value));
}

static void show_strength(void *data)
{
    struct background *background = data;
    const cJSON *values = run_filter(background->run, "background");
    background->last_strength = json_number(values, "strength", background->last_strength);
    slider_show(background->strength, background->last_strength);
}

static void add_modes(struct background *background)
{
    static const char *const names[MODES] = {"Off", "Blur", "Picture", "Colour"};
    background->modes = box_add(background->card, box_new(GTK_ORIENTATION_HORIZONTAL, 0, "row"));
    gtk_widget_add_css_class(background->modes, "linked");
    gtk_widget_add_css_class(background->modes, "modes");
    gtk_box_set_homogeneous(GTK_BOX(background->modes), TRUE);
    for (enum mode mode = OFF; mode < MODES; mode++) {
        GtkWidget *button = gtk_toggle_button_new_with_label(names[mode]);
        gtk_toggle_button_set_group(GTK_TOGGLE_BUTTON(button),
                                    GTK_TOGGLE_BUTTON(background->buttons[OFF]));
        background->buttons[mode] = box_add(background->modes, button);
        ON(button, "clicked", on_mode, background);
    }
}

static void draw_swatch(GtkDrawingArea *area, cairo_t *cairo, int width, int height, void *value)
{
    (void)area;
    GdkRGBA colour;
    gdk_rgba_parse(&colour, value);
    cairo_arc(cairo, width / 2.0, height / 2.0, MIN(width, height) / 2.0 - 0.5, 0, 2 * G_PI);
    gdk_cairo_set_source_rgba(cairo, &colour);
    cairo_fill_preserve(cairo);
    cairo_set_source_rgba(cairo, 0.5, 0.5, 0.5, 0.5);
    cairo_set_line_width(cairo, 1);
    cairo_stroke(cairo);
}

static GtkWidget *colours_new(struct background *background)
{
    GtkWidget *row = box_new(GTK_ORIENTATION_HORIZONTAL, 6, "row");
    for (size_t i = 0; i < G_N_ELEMENTS(swatches); i++) {
        GtkWidget *disc =
            g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", 28, "content-height", 28, NULL);
        gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(disc), draw_swatch,
                                       (void *)swatches[i].value, NULL);
        GtkWidget *button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", disc, "tooltip-text",
                                         swatches[i].name, "valign", GTK_ALIGN_CENTER, NULL);
        gtk_widget_add_css_class(button, "swatch");
        widget_name(button, swatches[i].name);
        background->swatches[i] = box_add(row, button);
        ON(button, "clicked", on_swatch, background);
    }
    background->colour =
        box_add(row, g_object_new(GTK_TYPE_COLOR_BUTTON, "hexpand", TRUE, "halign", GTK_ALIGN_END,
                                  "tooltip-text", "Another colour", "use-alpha", FALSE, NULL));
    widget_name(background->colour, "Another colour");
    colour_button_show(background->colour, swatches[0].value);
    ON(background->colour, "color-set", on_colour, background);
    return row;
}

void background_add(GtkWidget *column, struct run *run)
{
    GtkWidget *card = card_add(column, "Background");
    struct background *background = WIDGET_KEEP(card, (struct background){run, .card = card});
    add_modes(background);
    background->details[BLUR] = row_add(card, "Strength", NULL, NULL);
    background->strength = slider_add(background->details[BLUR], "Strength of the blur",
                                      (struct slider_range){.minimum = 0.5, .maximum = 10});
    ON(background->strength, "value-changed", on_strength, background);
    background->gallery = gallery_new(set_mode, background);
    background->details[PICTURE] = box_add(card, background->gallery);
    background->details[COLOUR] = box_add(card, colours_new(background));
    run_follow(run, background->modes, show_modes, background);
    run_follow(run, background->strength, show_strength, background);
    run_follow(run, card, show_details, background);
}

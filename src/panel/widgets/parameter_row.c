#include "panel/widgets/parameter_row.h"

#include "panel/run/commands.h"
#include "panel/widgets/choice.h"
#include "panel/widgets/pickers.h"
#include "panel/widgets/slider.h"

#include <math.h>

/* The two entries of a colour's list that are not words of the filter's. */
#define A_COLOUR "#"
#define A_FILE "/"

enum { FILE_LETTERS = 20, LONGEST_SIDE = 16383 };

struct offer {
    const char *value, *title;
};

static const struct offer shapes[] = {{"16:9", "Wide, 16:9"},
                                      {"4:3", "Classic, 4:3"},
                                      {"1:1", "Square"},
                                      {"9:16", "Upright, 9:16"},
                                      {0}};
static const struct offer sizes[] = {{"-2x720", "HD, 720p"},        {"-2x2160", "4K, 2160p"},
                                     {"-2x1080", "Full HD, 1080p"}, {"-2x480", "Small, 480p"},
                                     {"-2x360", "Tiny, 360p"},      {0}};
static const struct offer short_words[] = {
    {"h", "Left to right"}, {"v", "Top to bottom"}, {"auto", "Automatic"}, {0}};

/* The widgets that the parameter's kind does not need are NULL. */
struct parameter_row {
    struct run *run;
    cJSON *parameter;
    struct parameter_target target;
    GtkWidget *row, *slider, *automatic, *toggle, *choice, *colour, *file;
};

static bool is_kind(const struct parameter_row *row, const char *kind)
{
    return json_is(row->parameter, "kind", kind);
}

static const char *first_word(const struct parameter_row *row)
{
    return cJSON_GetStringValue(json_first(json_get(row->parameter, "words")));
}

static char *title_of_word(const char *word)
{
    for (const struct offer *offer = short_words; offer->value; offer++)
        if (g_str_equal(word, offer->value))
            return g_strdup(offer->title);
    return text_as_title(word);
}

static const struct offer *sizes_for(const cJSON *parameter)
{
    return json_true(parameter, "takes_shape") ? shapes : sizes;
}

const char *parameter_first_size(const cJSON *parameter)
{
    return sizes_for(parameter)->value;
}

static void send_value(struct parameter_row *row, const char *value)
{
    g_autofree char *text = g_path_is_absolute(value) ? command_with_value(row->target.start, value)
                                                      : g_strconcat(row->target.start, value, NULL);
    command_send_latest(row->run, row->row, WORDS(row->target.command, text));
}

static void on_slide(struct parameter_row *row)
{
    g_autofree char *value = g_strdup_printf("%.10g", slider_value(row->slider));
    send_value(row, value);
}

static void on_automatic(struct parameter_row *row)
{
    if (gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(row->automatic)))
        send_value(row, first_word(row));
    else
        on_slide(row);
}

static void on_toggle(struct parameter_row *row)
{
    send_value(row, gtk_switch_get_active(GTK_SWITCH(row->toggle)) ? "on" : "off");
}

static void on_colour(struct parameter_row *row)
{
    g_autofree char *value = colour_button_value(row->colour);
    send_value(row, value);
}

static void on_file(void *data, const char *path)
{
    struct parameter_row *row = data;
    if (path)
        send_value(row, path);
    run_show(row->run);
}

static void choose_file(struct parameter_row *row)
{
    pick_file(row->row, is_kind(row, "colour") ? PICK_PICTURE : PICK_ANY_FILE, on_file, row);
}

static void on_choice(struct parameter_row *row)
{
    const char *value = choice_value(row->choice);
    if (row->run->showing)
        return;
    if (g_str_equal(value, A_COLOUR))
        on_colour(row);
    else if (g_str_equal(value, A_FILE))
        choose_file(row);
    else
        send_value(row, value);
}

static void show_choice(struct parameter_row *row, const char *value)
{
    const cJSON *values = json_first(json_get(row->parameter, "values"));
    FOR_JSON (word, json_get(row->parameter, "words")) {
        g_autofree char *title = title_of_word(word->valuestring);
        choice_offer(row->choice, title, (values ? values : word)->valuestring);
        values = values ? values->next : NULL;
    }
    for (const struct offer *size = sizes_for(row->parameter); is_kind(row, "size") && size->value;
         size++)
        choice_offer(row->choice, size->title, size->value);
    if (row->colour)
        choice_offer(row->choice, "Colour", A_COLOUR);
    if (row->file)
        choice_offer(row->choice, "Picture or video", A_FILE);
    choice_offer(row->choice, value, value);
    choice_show(row->choice, value);
}

static void show_file(struct parameter_row *row, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    gtk_widget_set_visible(row->file, *path && (!row->colour || strchr(path, '/')));
    if (!widget_is_outdated(row->file, path))
        return;
    gtk_label_set_text(GTK_LABEL(gtk_button_get_child(GTK_BUTTON(row->file))), name);
    gtk_widget_set_tooltip_text(row->file, path);
}

static void show(void *data)
{
    struct parameter_row *row = data;
    bool locked = false;
    const cJSON *value =
        row->target.find(row->run, row->target.place, json_text(row->parameter, "name"), &locked);
    /* Screen readers do not learn of it from the row. */
    for (GtkWidget *part = gtk_widget_get_first_child(row->row); part && !row->automatic;
         part = gtk_widget_get_next_sibling(part))
        gtk_widget_set_sensitive(part, !locked);
    if (!value)
        return;
    bool is_number = cJSON_IsNumber(value);
    g_autofree char *text = cJSON_IsString(value) ? g_strdup(value->valuestring)
                                                  : g_strdup_printf("%.10g", value->valuedouble);
    if (row->slider && is_number)
        slider_show(row->slider, value->valuedouble);
    if (row->automatic) {
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(row->automatic), !is_number);
        slider_set_in_use(row->slider, is_number);
    }
    if (row->toggle)
        switch_show(row->toggle, is_number ? value->valuedouble != 0 : g_str_equal(text, "on"));
    bool is_colour = row->colour && colour_button_show(row->colour, text);
    if (row->colour)
        gtk_widget_set_visible(row->colour, is_colour);
    if (row->file)
        show_file(row, text);
    if (row->choice)
        show_choice(row, is_colour ? A_COLOUR : row->file && strchr(text, '/') ? A_FILE : text);
}

static GtkWidget *add_control(struct parameter_row *row, GtkWidget *control, const char *title,
                              const char *part)
{
    g_autofree char *name = g_strjoin(": ", title, part, NULL);
    widget_name(control, name);
    widget_describe(control, json_text(row->parameter, "help"));
    gtk_widget_set_valign(control, GTK_ALIGN_CENTER);
    return box_add(row->row, control);
}

static void add_slider(struct parameter_row *row, const char *title)
{
    const cJSON *parameter = row->parameter, *source = json_get(row->run->state, "source");
    struct slider_range range = {
        .minimum = json_number(parameter, "minimum", 0),
        .maximum = json_number(parameter, "maximum", 1),
        .step = json_number(parameter, "step", is_kind(row, "window") ? 2 : is_kind(row, "whole")),
        .mark = first_word(row) ? NAN : g_ascii_strtod(json_text(parameter, "default"), NULL),
        .unit = ""};
    /* A place in the picture may go as far as in the largest picture there can be. */
    double side = MAX(json_number(source, "width", 0), json_number(source, "height", 0));
    if (range.maximum == LONGEST_SIDE && first_word(row) && side > 0)
        range.maximum = side;
    if (first_word(row)) {
        g_autofree char *word = title_of_word(first_word(row));
        row->automatic = add_control(row, gtk_toggle_button_new_with_label(word), title, word);
        gtk_widget_add_css_class(row->automatic, "automatic");
        ON(row->automatic, "clicked", on_automatic, row);
    }
    row->slider = slider_add(row->row, title, range);
    widget_describe(row->slider, json_text(row->parameter, "help"));
    gtk_widget_add_css_class(row->slider, "wide");
    ON(row->slider, "value-changed", on_slide, row);
}

static void add_controls(struct parameter_row *row, const char *title)
{
    if (is_kind(row, "window") || is_kind(row, "number") || is_kind(row, "whole"))
        add_slider(row, title);
    if (is_kind(row, "switch")) {
        row->toggle = add_control(row, gtk_switch_new(), title, NULL);
        ON(row->toggle, "notify::active", on_toggle, row);
    }
    if (is_kind(row, "colour")) {
        row->colour = add_control(row, gtk_color_button_new(), title, "colour");
        colour_button_show(row->colour, "#00b140");
        ON(row->colour, "color-set", on_colour, row);
    }
    if (is_kind(row, "file") || json_true(row->parameter, "takes_file")) {
        GtkWidget *name = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                       "max-width-chars", FILE_LETTERS, NULL);
        row->file = add_control(row, g_object_new(GTK_TYPE_BUTTON, "child", name, NULL), title,
                                "choose a file");
        ON(row->file, "clicked", choose_file, row);
    }
    if (is_kind(row, "choice") || is_kind(row, "size") || is_kind(row, "colour")) {
        row->choice = add_control(row, choice_new(), title, NULL);
        ON(row->choice, "notify::selected", on_choice, row);
    }
}

void parameter_row_add(GtkWidget *card, struct run *run, const cJSON *parameter,
                       struct parameter_target target)
{
    g_autofree char *title =
        text_as_title(json_text(parameter, json_get(parameter, "title") ? "title" : "name"));
    g_autofree char *help = text_as_sentence(json_text(parameter, "help"));
    GtkWidget *widget = row_add(card, title, help, NULL);
    target.start = widget_keep_text(widget, g_strdup(target.start));
    struct parameter_row *row =
        WIDGET_KEEP(widget, (struct parameter_row){run, cJSON_Duplicate(parameter, true), target,
                                                   .row = widget});
    g_object_set_data_full(G_OBJECT(widget), "parameter", row->parameter,
                           (GDestroyNotify)cJSON_Delete);
    add_controls(row, title);
    run_follow(run, widget, show, row);
}

#include "panel/widgets/choice.h"

enum { BUTTON_LETTERS = 24 };

struct choice {
    GPtrArray *offered_titles, *offered_values;
    char **values;
};

static struct choice *choice_of(GtkWidget *widget)
{
    return g_object_get_data(G_OBJECT(widget), "choice");
}

static void free_choice(void *data)
{
    g_autofree struct choice *choice = data;
    g_ptr_array_unref(choice->offered_titles);
    g_ptr_array_unref(choice->offered_values);
    g_strfreev(choice->values);
}

static void set_up_list_entry(void *unused, GtkListItem *item)
{
    (void)unused;
    gtk_list_item_set_child(item, g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, NULL));
}

/* A long title must not widen the window. */
static void set_up_button(void *unused, GtkListItem *item)
{
    set_up_list_entry(unused, item);
    g_object_set(gtk_list_item_get_child(item), "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars",
                 BUTTON_LETTERS, NULL);
}

/* A screen reader names the entry by the widget that holds the label. */
static void bind_entry(void *unused, GtkListItem *item)
{
    (void)unused;
    GtkWidget *label = gtk_list_item_get_child(item);
    const char *title = gtk_string_object_get_string(gtk_list_item_get_item(item));
    gtk_label_set_text(GTK_LABEL(label), title);
    widget_name(gtk_widget_get_parent(label), title);
}

static GtkListItemFactory *factory_new(void (*set_up)(void *unused, GtkListItem *item))
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    ON(factory, "setup", set_up, NULL);
    ON(factory, "bind", bind_entry, NULL);
    return factory;
}

GtkWidget *choice_new(void)
{
    g_autoptr(GtkListItemFactory) button = factory_new(set_up_button);
    g_autoptr(GtkListItemFactory) list = factory_new(set_up_list_entry);
    GtkWidget *widget = gtk_drop_down_new(G_LIST_MODEL(gtk_string_list_new(NULL)), NULL);
    g_object_set(widget, "factory", button, "list-factory", list, NULL);
    struct choice *choice = g_new0(struct choice, 1);
    choice->offered_titles = g_ptr_array_new_with_free_func(g_free);
    choice->offered_values = g_ptr_array_new_with_free_func(g_free);
    g_object_set_data_full(G_OBJECT(widget), "choice", choice, free_choice);
    return widget;
}

void choice_offer(GtkWidget *widget, const char *title, const char *value)
{
    struct choice *choice = choice_of(widget);
    if (g_ptr_array_find_with_equal_func(choice->offered_values, value, g_str_equal, NULL))
        return;
    g_ptr_array_add(choice->offered_titles, g_strdup(title));
    g_ptr_array_add(choice->offered_values, g_strdup(value));
}

void choice_show(GtkWidget *widget, const char *value)
{
    struct choice *choice = choice_of(widget);
    unsigned place = GTK_INVALID_LIST_POSITION;
    g_ptr_array_find_with_equal_func(choice->offered_values, value, g_str_equal, &place);
    g_ptr_array_add(choice->offered_titles, NULL);
    g_ptr_array_add(choice->offered_values, NULL);
    g_auto(GStrv) titles = (char **)g_ptr_array_steal(choice->offered_titles, NULL);
    g_strfreev(choice->values);
    choice->values = (char **)g_ptr_array_steal(choice->offered_values, NULL);

    GListModel *model = gtk_drop_down_get_model(GTK_DROP_DOWN(widget));
    g_autofree char *all = g_strjoinv("\n", titles);
    if (widget_is_outdated(widget, all))
        gtk_string_list_splice(GTK_STRING_LIST(model), 0, g_list_model_get_n_items(model),
                               (const char *const *)titles);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(widget), place);
    /* GTK's versions differ in which of the two a screen reader hears. */
    const char *title = place == GTK_INVALID_LIST_POSITION ? "" : titles[place];
    widget_describe(widget, title);
    widget_describe(gtk_widget_get_first_child(widget), title);
}

const char *choice_value(GtkWidget *widget)
{
    char **values = choice_of(widget)->values;
    unsigned place = gtk_drop_down_get_selected(GTK_DROP_DOWN(widget));
    return values && place < g_strv_length(values) ? values[place] : "";
}

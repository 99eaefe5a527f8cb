#include "panel/widgets/layout.h"

static void free_kept(void *data, GObject *widget)
{
    (void)widget;
    g_free(data);
}

void *widget_keep(GtkWidget *widget, const void *data, size_t bytes)
{
    void *copy = g_memdup2(data, bytes);
    g_object_weak_ref(G_OBJECT(widget), free_kept, copy);
    return copy;
}

const char *widget_keep_text(GtkWidget *widget, char *text)
{
    g_object_weak_ref(G_OBJECT(widget), free_kept, text);
    return text;
}

/* Some widgets pass the focus on to a button of their own. */
void widget_name(GtkWidget *widget, const char *name)
{
    gtk_accessible_reset_relation(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    if (GTK_IS_DROP_DOWN(widget) || GTK_IS_MENU_BUTTON(widget) || GTK_IS_COLOR_BUTTON(widget))
        widget_name(gtk_widget_get_first_child(widget), name);
}

void widget_describe(GtkWidget *widget, const char *description)
{
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   description, -1);
}

bool widget_is_outdated(GtkWidget *widget, const char *text)
{
    if (g_strcmp0(g_object_get_data(G_OBJECT(widget), "shown"), text) == 0)
        return false;
    g_object_set_data_full(G_OBJECT(widget), "shown", g_strdup(text), g_free);
    return true;
}

GtkWidget *box_new(GtkOrientation orientation, int spacing, const char *style)
{
    GtkWidget *box = gtk_box_new(orientation, spacing);
    if (style)
        gtk_widget_add_css_class(box, style);
    return box;
}

GtkWidget *box_add(GtkWidget *box, GtkWidget *child)
{
    gtk_box_append(GTK_BOX(box), child);
    return child;
}

void box_empty(GtkWidget *box)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(box));)
        gtk_box_remove(GTK_BOX(box), child);
}

GtkWidget *label_new(const char *text, const char *style)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                    PANGO_WRAP_WORD_CHAR, NULL);
    if (style)
        gtk_widget_add_css_class(label, style);
    label_set(label, text);
    return label;
}

void label_set(GtkWidget *label, const char *text)
{
    if (g_strcmp0(gtk_label_get_text(GTK_LABEL(label)), text) != 0)
        gtk_label_set_text(GTK_LABEL(label), text ? text : "");
    gtk_widget_set_visible(label, text && *text);
}

/* A click counts only once the knob has slid across, and setting the old state would cancel it. */
void switch_show(GtkWidget *toggle, bool on)
{
    if (on != (bool)gtk_switch_get_active(GTK_SWITCH(toggle)))
        gtk_switch_set_active(GTK_SWITCH(toggle), on);
}

GtkWidget *icon_new(const char *icon)
{
    return g_object_new(GTK_TYPE_IMAGE, "icon-name", icon, "accessible-role",
                        GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
}

GtkWidget *icon_button_new(const char *icon, const char *name)
{
    GtkWidget *button = gtk_button_new_from_icon_name(icon);
    gtk_widget_add_css_class(button, "flat");
    gtk_widget_set_valign(button, GTK_ALIGN_CENTER);
    gtk_widget_set_tooltip_text(button, name);
    widget_name(button, name);
    return button;
}

GtkWidget *page_new(GtkWidget **column)
{
    *column = box_new(GTK_ORIENTATION_VERTICAL, 16, "page");
    GtkWidget *viewport = g_object_new(GTK_TYPE_VIEWPORT, "child", *column, "scroll-to-focus", TRUE,
                                       "vscroll-policy", GTK_SCROLL_NATURAL, NULL);
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", viewport, "hscrollbar-policy",
                        GTK_POLICY_NEVER, "focusable", FALSE, NULL);
}

GtkWidget *card_add(GtkWidget *column, const char *title)
{
    GtkWidget *group = box_add(
        column, g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6,
                             "accessible-role", GTK_ACCESSIBLE_ROLE_GROUP, NULL));
    if (title) {
        box_add(group, label_new(title, "section"));
        widget_name(group, title);
    }
    return box_add(group, box_new(GTK_ORIENTATION_VERTICAL, 0, "rows"));
}

GtkWidget *row_add(GtkWidget *card, const char *title, const char *subtitle, GtkWidget *control)
{
    GtkWidget *row = box_add(card, box_new(GTK_ORIENTATION_HORIZONTAL, 8, "row"));
    GtkWidget *texts = box_add(row, box_new(GTK_ORIENTATION_VERTICAL, 1, NULL));
    gtk_widget_set_hexpand(texts, TRUE);
    gtk_widget_set_valign(texts, GTK_ALIGN_CENTER);
    gtk_label_set_wrap_mode(GTK_LABEL(box_add(texts, label_new(title, NULL))), PANGO_WRAP_WORD);
    box_add(texts, label_new(subtitle, "detail"));
    if (control) {
        gtk_widget_set_valign(box_add(row, control), GTK_ALIGN_CENTER);
        widget_name(control, title);
        if (subtitle)
            widget_describe(control, subtitle);
    }
    return row;
}

void row_set_subtitle(GtkWidget *row, const char *subtitle)
{
    label_set(gtk_widget_get_last_child(gtk_widget_get_first_child(row)), subtitle);
}

char *text_as_title(const char *name)
{
    return g_strdelimit(text_as_sentence(name), "_", ' ');
}

char *text_as_sentence(const char *text)
{
    char *sentence = g_strdup(text);
    if (!g_str_has_prefix(text, "camfilter"))
        *sentence = g_ascii_toupper(*sentence);
    return sentence;
}

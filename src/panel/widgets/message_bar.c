#include "panel/widgets/message_bar.h"

enum { NEWS_SECONDS = 5, ERROR_SECONDS = 15 };

struct message_bar {
    GtkWidget *box, *label;
    unsigned timer;
};

static gboolean dismiss(void *data)
{
    struct message_bar *bar = data;
    g_clear_handle_id(&bar->timer, g_source_remove);
    gtk_widget_set_visible(bar->box, FALSE);
    return G_SOURCE_REMOVE;
}

GtkWidget *message_bar_new(void)
{
    GtkWidget *box = g_object_new(GTK_TYPE_BOX, "spacing", 8, "valign", GTK_ALIGN_END, "visible",
                                  FALSE, "accessible-role", GTK_ACCESSIBLE_ROLE_ALERT, NULL);
    gtk_widget_add_css_class(box, "message");
    struct message_bar *bar =
        WIDGET_KEEP(box, (struct message_bar){box, .label = box_add(box, label_new(NULL, NULL))});
    g_object_set(bar->label, "hexpand", TRUE, "natural-wrap-mode", GTK_NATURAL_WRAP_NONE, NULL);
    ON(box_add(box, icon_button_new("window-close-symbolic", "Dismiss")), "clicked", dismiss, bar);
    ON(box, "destroy", dismiss, bar);
    g_object_set_data(G_OBJECT(box), "bar", bar);
    return box;
}

void message_bar_say(void *widget, const char *text, bool is_error)
{
    struct message_bar *bar = g_object_get_data(widget, "bar");
    g_autofree char *sentence = text_as_sentence(text);
    bool repeats = g_str_equal(sentence, gtk_label_get_text(GTK_LABEL(bar->label)));
    if (bar->timer && repeats && !is_error)
        return;
    dismiss(bar);
    label_set(bar->label, sentence);
    widget_name(bar->box, sentence);
    gtk_widget_set_css_classes(bar->box,
                               (const char *[]){"message", is_error ? "refusal" : NULL, NULL});
    gtk_widget_set_visible(bar->box, TRUE);
    bar->timer = g_timeout_add_seconds(is_error ? ERROR_SECONDS : NEWS_SECONDS, dismiss, bar);
}

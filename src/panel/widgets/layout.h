/* The pieces that pages are made of. No text here is read as markup. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

/* Calls `function(data)` on a signal. */
#define ON(object, signal, function, data)                                                         \
    g_signal_connect_swapped(object, signal, G_CALLBACK(function), data)

/* A copy of a struct, which is freed with the widget. */
#define WIDGET_KEEP(widget, ...) widget_keep(widget, &(__VA_ARGS__), sizeof(__VA_ARGS__))
void *widget_keep(GtkWidget *widget, const void *data, size_t bytes);

/* Takes over `text`, and frees it with the widget. */
const char *widget_keep_text(GtkWidget *widget, char *text);

/* These set what a screen reader says. */
void widget_name(GtkWidget *widget, const char *name);
void widget_describe(GtkWidget *widget, const char *description);

/* Whether `text` differs from what the last call for this widget was given. */
bool widget_is_outdated(GtkWidget *widget, const char *text);

GtkWidget *box_new(GtkOrientation orientation, int spacing, const char *style);
/* Returns the child. */
GtkWidget *box_add(GtkWidget *box, GtkWidget *child);
void box_empty(GtkWidget *box);

/* It wraps, and is hidden while it is empty. `style` may be NULL. */
GtkWidget *label_new(const char *text, const char *style);
void label_set(GtkWidget *label, const char *text);

void switch_show(GtkWidget *toggle, bool on);

/* Screen readers pass over it. */
GtkWidget *icon_new(const char *icon);
GtkWidget *icon_button_new(const char *icon, const char *name);

/* A page that scrolls. `*column` takes its contents. */
GtkWidget *page_new(GtkWidget **column);

/* Adds a card for rows, under a heading unless `title` is NULL, and returns it. */
GtkWidget *card_add(GtkWidget *column, const char *title);

/* Adds a row and returns it. The control may be NULL; it gets the title as its name. */
GtkWidget *row_add(GtkWidget *card, const char *title, const char *subtitle, GtkWidget *control);
void row_set_subtitle(GtkWidget *row, const char *subtitle);

/* "auto_exposure" becomes "Auto exposure". For g_free(). */
char *text_as_title(const char *name);
/* The same for a sentence, in which only the first letter changes, unless it is camfilter's. */
char *text_as_sentence(const char *text);

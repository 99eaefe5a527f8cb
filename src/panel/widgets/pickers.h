/* The desktop's own ways to choose a file and a colour. */
#pragma once

#include "panel/widgets/layout.h"

enum picked_file { PICK_ANY_FILE, PICK_PICTURE };

/* `path` is NULL if the user has cancelled. */
typedef void file_handler(void *data, const char *path);

/* The handler is not called if `widget` has left the window by then. */
void pick_file(GtkWidget *widget, enum picked_file kind, file_handler *on_file, void *data);

/* For a GtkColorButton: "#rrggbb", for g_free(). */
char *colour_button_value(GtkWidget *button);
/* False if the value is no colour. */
bool colour_button_show(GtkWidget *button, const char *value);

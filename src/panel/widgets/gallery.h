/* Thumbnails of pictures to stand behind the caller, and a button that finds another. */
#pragma once

#include "panel/widgets/pickers.h"

/* The handler gets the path that the user has chosen, or NULL after a cancelled search. */
GtkWidget *gallery_new(file_handler *on_chosen, void *data);

/* Marks this picture as the one in use, and remembers it. */
void gallery_show(GtkWidget *widget, const char *path);

/* Chooses the picture that was last in use, or else the first, or else lets the user find one. */
void gallery_choose_last(GtkWidget *widget);

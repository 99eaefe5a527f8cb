/* The panel's window: its pages, its menu and its shortcuts. */
#pragma once

#include "panel/run/run.h"

#include <gtk/gtk.h>

GtkWindow *window_new(GtkApplication *application, struct run *run);

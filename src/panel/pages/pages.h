/* The panel's pages, and the sections that they are made of. */
#pragma once

#include "panel/run/commands.h"
#include "panel/widgets/layout.h"

GtkWidget *call_page_new(struct run *run);
GtkWidget *filters_page_new(struct run *run);
GtkWidget *camera_page_new(struct run *run);

/* Each of these adds a card to a column. */
void summary_add(GtkWidget *column, struct run *run);
void background_add(GtkWidget *column, struct run *run);
void effects_add(GtkWidget *column, struct run *run);
void framing_add(GtkWidget *column, struct run *run);
void presets_add(GtkWidget *column, struct run *run);
void latency_add(GtkWidget *column, struct run *run);
void findings_add(GtkWidget *column, struct run *run);

/* Each of these adds rows to a card. */
void camera_choice_add(GtkWidget *card, struct run *run);
void microphone_add(GtkWidget *card, struct run *run);
void login_add(GtkWidget *card, struct run *run);

/* The gravest thing that `--check` has found, in plain words; or NULL if calls will do well. */
const char *findings_warning(const struct run *run);

/* Makes the widget insensitive while there is no run. */
void widget_needs_run(GtkWidget *widget, struct run *run);

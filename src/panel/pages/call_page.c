/* The first page, with what a caller needs. */
#include "panel/pages/pages.h"

struct dependent {
    struct run *run;
    GtkWidget *widget;
};

static void show_dependent(void *data)
{
    struct dependent *dependent = data;
    gtk_widget_set_sensitive(dependent->widget, dependent->run->state != NULL);
}

void widget_needs_run(GtkWidget *widget, struct run *run)
{
    run_follow(run, widget, show_dependent, WIDGET_KEEP(widget, (struct dependent){run, widget}));
}

struct virtual_switch {
    struct run *run;
    GtkWidget *toggle, *row;
};

static void on_virtual(struct virtual_switch *camera)
{
    bool on = gtk_switch_get_active(GTK_SWITCH(camera->toggle));
    command_send(camera->run, camera->toggle, WORDS("virtual", on ? "on" : "off"));
}

static void show_virtual(void *data)
{
    struct virtual_switch *camera = data;
    const cJSON *state = json_get(camera->run->state, "virtual");
    switch_show(camera->toggle, json_true(state, "on"));
    row_set_subtitle(camera->row, !json_true(state, "on")    ? "Lets calls use this picture"
                                  : json_true(state, "read") ? "A program is using it"
                                                             : "No program is using it");
}

static void add_virtual(GtkWidget *card, struct run *run)
{
    GtkWidget *toggle = gtk_switch_new();
    GtkWidget *row = row_add(card, "Virtual camera", "Lets calls use this picture", toggle);
    struct virtual_switch *camera = WIDGET_KEEP(toggle, (struct virtual_switch){run, toggle, row});
    ON(toggle, "notify::active", on_virtual, camera);
    run_follow(run, toggle, show_virtual, camera);
    widget_needs_run(row, run);
}

struct warning {
    struct run *run;
    GtkWidget *label;
};

static void show_warning(void *data)
{
    struct warning *warning = data;
    bool is_read = json_true(json_get(warning->run->state, "virtual"), "read");
    const char *text = is_read ? NULL : findings_warning(warning->run);
    label_set(warning->label, text);
    gtk_widget_set_visible(gtk_widget_get_parent(warning->label), text != NULL);
}

/* It comes seconds after the page. At the bottom, it moves nothing from under the pointer. */
static GtkWidget *warning_new(struct run *run)
{
    GtkWidget *bar = box_new(GTK_ORIENTATION_HORIZONTAL, 10, "caution");
    box_add(bar, icon_new("dialog-warning-symbolic"));
    GtkWidget *label = box_add(bar, label_new(NULL, NULL));
    gtk_widget_set_hexpand(label, TRUE);
    GtkWidget *button = box_add(bar, gtk_button_new_with_label("What to do"));
    gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(button), "win.page::Status");
    run_follow(run, bar, show_warning, WIDGET_KEEP(bar, (struct warning){run, label}));
    return bar;
}

GtkWidget *call_page_new(struct run *run)
{
    GtkWidget *column, *page = box_new(GTK_ORIENTATION_VERTICAL, 0, NULL);
    gtk_widget_set_vexpand(box_add(page, page_new(&column)), TRUE);
    box_add(page, warning_new(run));
    summary_add(column, run);
    GtkWidget *halves = box_add(column, box_new(GTK_ORIENTATION_HORIZONTAL, 18, NULL));
    gtk_box_set_homogeneous(GTK_BOX(halves), TRUE);

    GtkWidget *left = box_add(halves, box_new(GTK_ORIENTATION_VERTICAL, 16, NULL));
    background_add(left, run);
    effects_add(left, run);
    presets_add(left, run);
    widget_needs_run(left, run);

    GtkWidget *right = box_add(halves, box_new(GTK_ORIENTATION_VERTICAL, 16, NULL));
    framing_add(right, run);
    GtkWidget *card = card_add(right, "Setup");
    camera_choice_add(card, run);
    add_virtual(card, run);
    microphone_add(card, run);
    login_add(card, run);
    return page;
}

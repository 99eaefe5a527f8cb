/* The head of the first page: what others see now, and the buttons that are needed in a hurry. */
#include "panel/pages/pages.h"
#include "panel/run/launcher.h"

struct headline {
    const char *title, *detail, *light; /* the light is a class of the style sheet */
};

struct summary {
    struct run *run;
    GtkWidget *light, *title, *detail, *start, *buttons;
};

struct state_button {
    struct run *run;
    GtkWidget *button;
    const char *command, *member;
};

static struct headline headline_without_run(const struct run *run)
{
    if (run->starting || run->connection)
        return (struct headline){"Starting…", "This takes a moment.", "waiting"};
    if (run->failure)
        return (struct headline){"camfilter has stopped", run->failure, "trouble"};
    return (struct headline){"camfilter is not running", "Calls cannot use it until it starts.",
                             "off"};
}

/* A run does not look for its camera until a call wants it, so only the list can tell. */
static bool rests_without_camera(const struct run *run)
{
    const cJSON *source = json_get(run->state, "source");
    return json_true(source, "camera") && json_true(source, "resting") &&
           cJSON_IsArray(run->cameras) && !run_has_usable_camera(run);
}

static struct headline headline_of(const struct run *run, const char *advice)
{
    const cJSON *state = run->state, *camera = json_get(state, "virtual");
    const char *absence = json_text(json_get(state, "source"), "absence");
    if (!state)
        return headline_without_run(run);
    if (json_true(state, "hidden"))
        return (struct headline){"You are hidden", "Others see a plain gray card.", "off"};
    if (*json_text(state, "problem"))
        return (struct headline){"A filter does not work", json_text(state, "problem"), "trouble"};
    if (*absence && !json_true(json_get(state, "source"), "resting"))
        return (struct headline){"There is no picture", absence, "trouble"};
    if (rests_without_camera(run))
        return (struct headline){"No camera is connected", "Plug one in before your call.",
                                 "trouble"};
    if (json_is(state, "state", "building"))
        return (struct headline){"Getting ready…", "An effect takes a moment the first time.",
                                 "waiting"};
    if (json_true(state, "paused"))
        return (struct headline){"The picture is paused", "Space in the preview resumes it.",
                                 "waiting"};
    if (json_true(camera, "read"))
        return (struct headline){"You are on air", "A program is showing your picture.", "live"};
    if (json_true(state, "recording"))
        return (struct headline){"You are recording", "Press Record again to stop.", "live"};
    if (json_true(camera, "on"))
        return (struct headline){"Ready for your call", advice, "ready"};
    return (struct headline){"Calls cannot see this picture",
                             "Turn on the virtual camera for that.", "off"};
}

/* The keyboard starts at what appears, since the rest of the page has just come or gone too. */
static void reveal(GtkWidget *widget, bool visible)
{
    bool appears = visible && !gtk_widget_get_visible(widget);
    gtk_widget_set_visible(widget, visible);
    if (appears && gtk_widget_get_mapped(widget))
        gtk_widget_child_focus(widget, GTK_DIR_TAB_FORWARD);
}

static void show(void *data)
{
    struct summary *summary = data;
    const struct run *run = summary->run;
    g_autofree char *advice = g_strdup_printf("Pick “%s” as its camera.", run_virtual_name(run));
    struct headline headline = headline_of(run, advice);
    g_autofree char *detail = text_as_sentence(headline.detail);
    label_set(summary->title, headline.title);
    label_set(summary->detail, detail);
    if (widget_is_outdated(summary->light, headline.light))
        gtk_widget_set_css_classes(summary->light, (const char *[]){"light", headline.light, NULL});
    reveal(summary->start, !run->connection && !run->starting);
    reveal(summary->buttons, run->state != NULL);
}

static void on_state_button(struct state_button *item)
{
    bool on = gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(item->button));
    command_send(item->run, item->button, WORDS(item->command, on ? "on" : "off"));
}

static void show_state_button(void *data)
{
    struct state_button *item = data;
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(item->button),
                                 json_true(item->run->state, item->member));
}

static GtkWidget *button_new(GType type, const char *icon, const char *label, const char *help)
{
    GtkWidget *content = box_new(GTK_ORIENTATION_VERTICAL, 3, NULL);
    GtkWidget *button = g_object_new(type, "child", content, "tooltip-text", help, NULL);
    g_autoptr(GString) name = g_string_new(label);
    g_string_replace(name, "_", "", 0);
    box_add(content, icon_new(icon));
    gtk_label_set_mnemonic_widget(GTK_LABEL(box_add(content, gtk_label_new_with_mnemonic(label))),
                                  button);
    widget_name(button, name->str);
    return button;
}

static void add_state_button(struct summary *summary, GtkWidget *button, const char *command,
                             const char *member)
{
    struct state_button *item = WIDGET_KEEP(
        button, (struct state_button){summary->run, button, .command = command, .member = member});
    gtk_widget_add_css_class(box_add(summary->buttons, button), command);
    ON(button, "clicked", on_state_button, item);
    run_follow(summary->run, button, show_state_button, item);
}

/* A run that began before the desktop did has yet to learn where windows go. */
static void on_preview(struct run *run, GtkWidget *button)
{
    command_send(run, button, WORDS("window", g_getenv("DISPLAY"), g_getenv("XAUTHORITY")));
}

static void on_snapshot(struct run *run, GtkWidget *button)
{
    command_send(run, button, WORDS("snapshot"));
}

static void add_buttons(struct summary *summary)
{
    gtk_box_set_homogeneous(GTK_BOX(summary->buttons), TRUE);
    GtkWidget *preview = button_new(GTK_TYPE_BUTTON, "video-display-symbolic", "_Preview",
                                    "See yourself as others do");
    ON(box_add(summary->buttons, preview), "clicked", on_preview, summary->run);
    add_state_button(summary,
                     button_new(GTK_TYPE_TOGGLE_BUTTON, "view-conceal-symbolic", "_Hide",
                                "Show a plain card in place of your picture"),
                     "hide", "hidden");
    GtkWidget *snapshot = button_new(GTK_TYPE_BUTTON, "camera-photo-symbolic", "_Snapshot",
                                     "Save a photo in your pictures folder");
    ON(box_add(summary->buttons, snapshot), "clicked", on_snapshot, summary->run);
    add_state_button(summary,
                     button_new(GTK_TYPE_TOGGLE_BUTTON, "media-record-symbolic", "_Record",
                                "Start or stop a video in your videos folder"),
                     "record", "recording");
}

void summary_add(GtkWidget *column, struct run *run)
{
    GtkWidget *card = card_add(column, NULL);
    struct summary *summary = WIDGET_KEEP(card, (struct summary){.run = run});
    GtkWidget *row = box_add(card, box_new(GTK_ORIENTATION_HORIZONTAL, 14, "summary"));
    summary->light = box_add(row, box_new(GTK_ORIENTATION_HORIZONTAL, 0, NULL));
    GtkWidget *texts = box_add(row, box_new(GTK_ORIENTATION_VERTICAL, 2, NULL));
    gtk_widget_set_hexpand(texts, TRUE);
    summary->title = box_add(texts, label_new(NULL, "headline"));
    summary->detail = box_add(texts, label_new(NULL, "aside"));
    summary->start = box_add(row, gtk_button_new_with_mnemonic("S_tart"));
    gtk_widget_add_css_class(summary->start, "suggested-action");
    widget_name(summary->start, "Start");
    ON(summary->start, "clicked", launcher_start, run);
    summary->buttons = box_add(row, box_new(GTK_ORIENTATION_HORIZONTAL, 6, "actions"));
    for (GtkWidget *part = summary->light; part; part = gtk_widget_get_next_sibling(part))
        gtk_widget_set_valign(part, GTK_ALIGN_CENTER);
    add_buttons(summary);
    run_follow(run, card, show, summary);
}

/* What `camfilter --check` finds, in plain words. */
#include "panel/pages/pages.h"
#include "panel/run/programs.h"

static const struct subject {
    const char *name, *ok, *limitation, *problem;
    bool warns; /* a limitation is worth a line on the first page */
} subjects[] = {
    {"settings", "Your settings are in order", NULL, "Your settings file has a mistake", false},
    {"opencl", "Filters work", "Filters work, but could be faster",
     "Filters cannot run on this computer yet", false},
    {"camera", "A camera is connected", NULL, "No camera can be used", false},
    {"loopback", "Call programs can find camfilter",
     "Most call programs will not find camfilter yet", "Calls cannot find camfilter yet", true},
    {"pipewire", "Programs that use PipeWire can find camfilter", NULL,
     "Programs that use PipeWire will not find camfilter", false},
    {"display", "The preview works", NULL, "There can be no preview", false},
    {"model", "People can be told from the room", NULL, "Backgrounds and following do not work",
     true},
};

struct findings {
    struct run *run;
    GtkWidget *verdict, *again, *list;
    bool has_started;
};

static const struct subject *subject_of(const cJSON *finding)
{
    for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++)
        if (json_is(finding, "subject", subjects[i].name))
            return &subjects[i];
    return NULL;
}

static const char *plain_words(const cJSON *finding)
{
    const struct subject *subject = subject_of(finding);
    if (!subject)
        return json_text(finding, "subject");
    if (json_is(finding, "verdict", "ok"))
        return subject->ok;
    return json_is(finding, "verdict", "limitation") && subject->limitation ? subject->limitation
                                                                            : subject->problem;
}

/* The run itself says at each moment whether it has a camera. */
const char *findings_warning(const struct run *run)
{
    const char *warning = NULL;
    FOR_JSON (finding, json_get(run->check, "findings")) {
        if (json_is(finding, "verdict", "ok") || json_is(finding, "subject", "camera"))
            continue;
        if (json_is(finding, "verdict", "problem"))
            return plain_words(finding);
        if (!warning && subject_of(finding) && subject_of(finding)->warns)
            warning = plain_words(finding);
    }
    return warning;
}

static void on_copy(const char *command, GtkWidget *button)
{
    gdk_clipboard_set_text(gtk_widget_get_clipboard(button), command);
}

static void add_command(GtkWidget *texts, const char *command)
{
    box_add(texts, label_new("To mend it, paste this into a terminal:", "advice"));
    GtkWidget *line = box_add(texts, box_new(GTK_ORIENTATION_HORIZONTAL, 8, "command"));
    gtk_widget_set_hexpand(box_add(line, label_new(command, "monospace")), TRUE);
    GtkWidget *copy = box_add(line, icon_button_new("edit-copy-symbolic", "Copy the command"));
    ON(copy, "clicked", on_copy, (void *)widget_keep_text(copy, g_strdup(command)));
}

static void add_finding(GtkWidget *list, const cJSON *finding)
{
    const char *verdict = json_text(finding, "verdict");
    g_autofree char *message = text_as_sentence(json_text(finding, "message"));
    /* The command stands below, so the clause that quotes it is left out. */
    const char *quote = json_get(finding, "command") ? strchr(message, '`') : NULL;
    char *clause = quote ? g_strrstr_len(message, quote - message, "; ") : NULL;
    if (clause && g_str_has_prefix(clause, "; run `") && g_str_has_suffix(message, "`"))
        *clause = '\0';
    GtkWidget *row = row_add(list, plain_words(finding), message, NULL);
    if (json_get(finding, "command"))
        add_command(gtk_widget_get_first_child(row), json_text(finding, "command"));
    GtkWidget *icon = gtk_image_new_from_icon_name(
        g_str_equal(verdict, "ok") ? "object-select-symbolic" : "dialog-warning-symbolic");
    gtk_widget_set_css_classes(icon, (const char *[]){"verdict", verdict, NULL});
    gtk_widget_set_valign(icon, GTK_ALIGN_START);
    widget_name(icon, verdict);
    gtk_box_prepend(GTK_BOX(row), icon);
}

static void on_checked(void *data, bool succeeded, const char *output, const char *errors)
{
    (void)succeeded;
    struct findings *findings = data;
    struct run *run = findings->run;
    cJSON_Delete(run->check);
    run->check = json_parse(output);
    box_empty(findings->list);
    for (const char *const *verdict = WORDS("problem", "limitation", "ok"); *verdict; verdict++)
        FOR_JSON (finding, json_get(run->check, "findings"))
            if (json_is(finding, "verdict", *verdict))
                add_finding(findings->list, finding);
    label_set(findings->verdict, !run->check ? errors
                                 : !json_true(run->check, "call_possible")
                                     ? "A call is not possible yet"
                                 : findings_warning(run) ? "A call is possible, with limits"
                                                         : "A call is possible");
    gtk_widget_set_sensitive(findings->again, TRUE);
    if (!run->showing)
        run_show(run);
}

static void check(struct findings *findings)
{
    g_autofree char *program = programs_camfilter();
    findings->has_started = true;
    label_set(findings->verdict, "Checking…");
    gtk_widget_set_sensitive(findings->again, FALSE);
    programs_ask(WORDS("nice", program, "--check", "--json"), on_checked, findings);
}

/* The first check waits for the run, so that the two do not try the same devices at once. */
static void show(void *data)
{
    struct findings *findings = data;
    const struct run *run = findings->run;
    if (!findings->has_started && (run->state || run->failure) &&
        !json_is(run->state, "state", "building"))
        check(findings);
}

void findings_add(GtkWidget *column, struct run *run)
{
    GtkWidget *card = card_add(column, "This computer");
    struct findings *findings = WIDGET_KEEP(card, (struct findings){.run = run});
    GtkWidget *head = box_add(card, box_new(GTK_ORIENTATION_HORIZONTAL, 8, "row"));
    findings->verdict = box_add(head, label_new("Not checked yet", "section"));
    gtk_widget_set_hexpand(findings->verdict, TRUE);
    findings->again = box_add(head, gtk_button_new_with_label("Check again"));
    findings->list = box_add(card, box_new(GTK_ORIENTATION_VERTICAL, 0, "findings"));
    ON(findings->again, "clicked", check, findings);
    run_follow(run, card, show, findings);
}

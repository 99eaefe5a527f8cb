/* Whether recordings have sound, and from which microphone. */
#include "panel/pages/pages.h"
#include "panel/run/programs.h"
#include "panel/widgets/choice.h"

#define HELP "Only recordings use the microphone"

struct microphone {
    struct run *run;
    GtkWidget *toggle, *row, *choice;
    cJSON *list;
    bool was_on;
};

static void on_toggle(struct microphone *microphone)
{
    bool on = gtk_switch_get_active(GTK_SWITCH(microphone->toggle));
    command_send(microphone->run, microphone->toggle, WORDS("microphone", on ? "on" : "off"));
}

static void show_switch(void *data)
{
    struct microphone *microphone = data;
    const cJSON *state = json_get(microphone->run->state, "microphone");
    g_autofree char *problem = text_as_sentence(json_text(state, "problem"));
    switch_show(microphone->toggle, json_true(state, "on"));
    row_set_subtitle(microphone->row, *problem                   ? problem
                                      : json_true(state, "open") ? "The microphone is on"
                                                                 : HELP);
}

static void on_choice(struct microphone *microphone)
{
    command_send(microphone->run, microphone->choice,
                 WORDS("microphone", choice_value(microphone->choice)));
}

static void on_list(void *data, bool succeeded, const char *output, const char *errors)
{
    (void)succeeded, (void)errors;
    struct microphone *microphone = data;
    cJSON_Delete(microphone->list);
    microphone->list = json_parse(output);
    if (!microphone->run->showing)
        run_show(microphone->run);
}

static void read_list(struct microphone *microphone)
{
    g_autofree char *program = programs_camfilter();
    programs_ask(WORDS(program, "--list-microphones", "--json"), on_list, microphone);
}

static void show_choice(void *data)
{
    struct microphone *microphone = data;
    const cJSON *state = json_get(microphone->run->state, "microphone");
    bool on = json_true(state, "on");
    if (on && !microphone->was_on)
        read_list(microphone);
    microphone->was_on = on;
    const char *name = *json_text(state, "name") ? json_text(state, "name") : "default";
    choice_offer(microphone->choice, "The usual one", "default");
    FOR_JSON (entry, microphone->list)
        choice_offer(microphone->choice, json_text(entry, "description"), json_text(entry, "name"));
    choice_offer(microphone->choice, name, name);
    choice_show(microphone->choice, name);
    gtk_widget_set_visible(gtk_widget_get_parent(microphone->choice), on);
}

void microphone_add(GtkWidget *card, struct run *run)
{
    struct microphone *microphone = WIDGET_KEEP(
        card, (struct microphone){run, .toggle = gtk_switch_new(), .choice = choice_new()});
    microphone->row = row_add(card, "Record with sound", HELP, microphone->toggle);
    row_add(card, "Microphone", NULL, microphone->choice);
    ON(microphone->toggle, "notify::active", on_toggle, microphone);
    ON(microphone->choice, "notify::selected", on_choice, microphone);
    ON(gtk_widget_get_first_child(microphone->choice), "clicked", read_list, microphone);
    run_follow(run, microphone->toggle, show_switch, microphone);
    run_follow(run, microphone->choice, show_choice, microphone);
    widget_needs_run(microphone->row, run);
}

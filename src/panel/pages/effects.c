/* The switches that each stand for one filter. */
#include "panel/pages/pages.h"

struct effect {
    const char *filter, *title;
    struct run *run;
    GtkWidget *toggle, *row;
};

/* Unlike `place` and `remove`, `toggle` brings a filter back with the values that it had. */
static void on_toggle(struct effect *effect)
{
    command_send(effect->run, effect->toggle, WORDS("toggle", effect->filter));
}

static void show(void *data)
{
    struct effect *effect = data;
    switch_show(effect->toggle, run_filter(effect->run, effect->filter) != NULL);
    gtk_widget_set_sensitive(effect->row, run_offers(effect->run, effect->filter));
}

void effects_add(GtkWidget *column, struct run *run)
{
    static const struct effect effects[] = {
        {.filter = "enhance", .title = "Improve the light"},
        {.filter = "denoise", .title = "Remove noise"},
        {.filter = "follow", .title = "Follow me"},
    };
    GtkWidget *card = card_add(column, "Effects");
    for (size_t i = 0; i < G_N_ELEMENTS(effects); i++) {
        struct effect *effect = WIDGET_KEEP(card, effects[i]);
        effect->run = run;
        effect->toggle = gtk_switch_new();
        effect->row = row_add(card, effect->title, NULL, effect->toggle);
        ON(effect->toggle, "notify::active", on_toggle, effect);
        run_follow(run, effect->toggle, show, effect);
    }
}

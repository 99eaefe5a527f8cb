/* How long a frame takes, stage by stage. It asks once a second, and only while it is shown. */
#include "panel/pages/pages.h"

struct latency {
    struct run *run;
    GtkWidget *total, *stages;
    unsigned timer;
};

static const char *title_of(const char *stage)
{
    static const char *const titles[][2] = {
        {"decode", "Decoding"},          {"upload", "Sending to the device"},
        {"filter", "Filtering"},         {"download", "Fetching from the device"},
        {"draw", "Drawing the preview"}, {"wait", "Waiting"}};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        if (g_str_equal(stage, titles[i][0]))
            return titles[i][1];
    return stage;
}

static void add_stage(GtkWidget *stages, const char *name)
{
    GtkWidget *row = box_add(stages, box_new(GTK_ORIENTATION_HORIZONTAL, 12, NULL));
    gtk_widget_set_size_request(box_add(row, label_new(title_of(name), NULL)), 190, -1);
    widget_name(box_add(row, g_object_new(GTK_TYPE_PROGRESS_BAR, "hexpand", TRUE, "valign",
                                          GTK_ALIGN_CENTER, NULL)),
                title_of(name));
    box_add(row, g_object_new(GTK_TYPE_LABEL, "width-chars", 8, "xalign", 1.0, NULL));
}

static void show_stages(struct latency *latency, const cJSON *stages, double total)
{
    g_autoptr(GString) names = g_string_new("");
    FOR_JSON (stage, stages)
        g_string_append(names, json_text(stage, "name"));
    if (widget_is_outdated(latency->stages, names->str)) {
        box_empty(latency->stages);
        FOR_JSON (stage, stages)
            add_stage(latency->stages, json_text(stage, "name"));
    }
    GtkWidget *row = gtk_widget_get_first_child(latency->stages);
    FOR_JSON (stage, stages) {
        double time = json_number(stage, "ms", 0);
        g_autofree char *text = g_strdup_printf("%.1f ms", time);
        GtkWidget *figure = gtk_widget_get_last_child(row);
        label_set(figure, text);
        gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(gtk_widget_get_prev_sibling(figure)),
                                      time / total);
        row = gtk_widget_get_next_sibling(row);
    }
}

static void show(void *data)
{
    struct latency *latency = data;
    if (!latency->timer)
        return;
    const cJSON *state = latency->run->state, *timing = json_get(state, "timing");
    double total = json_number(timing, "total_ms", 0), rate = json_number(timing, "fps", 0);
    bool flows = total > 0 && rate > 0;
    g_autofree char *text = g_strdup_printf(
        "%.1f ms for each frame, at %.0f frames a second. One frame in a hundred takes %.1f ms or "
        "more, and %.0f have been dropped.\nFilters run on %s.",
        total, rate, json_number(timing, "total_p99_ms", 0), json_number(timing, "dropped", 0),
        json_text(state, "device"));
    row_set_subtitle(latency->total,
                     flows ? text : "No frames are passing. Open the preview, or join a call.");
    gtk_widget_set_visible(latency->stages, flows);
    if (flows)
        show_stages(latency, json_get(timing, "stages"), total);
}

static gboolean ask(void *data)
{
    run_read_status(((struct latency *)data)->run);
    return G_SOURCE_CONTINUE;
}

static void on_map(struct latency *latency)
{
    latency->timer = g_timeout_add_seconds(1, ask, latency);
    show(latency);
    ask(latency);
}

static void on_unmap(struct latency *latency)
{
    g_clear_handle_id(&latency->timer, g_source_remove);
}

void latency_add(GtkWidget *column, struct run *run)
{
    GtkWidget *card = card_add(column, "Delay");
    struct latency *latency = WIDGET_KEEP(card, (struct latency){.run = run});
    latency->total = row_add(card, "From the camera to the call", NULL, NULL);
    gtk_widget_add_css_class(latency->total, "tall");
    latency->stages = box_add(card, box_new(GTK_ORIENTATION_VERTICAL, 6, "stages"));
    ON(card, "map", on_map, latency);
    ON(card, "unmap", on_unmap, latency);
    run_follow(run, card, show, latency);
}

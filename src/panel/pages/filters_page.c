/* The page of the chain, where any filter is added, moved, tuned and removed. */
#include "panel/pages/pages.h"
#include "panel/widgets/parameter_row.h"
#include "panel/widgets/pickers.h"

struct filters_page {
    struct run *run;
    GtkWidget *add, *menu, *cards, *empty;
    /* The cards are made anew after a move. This button of the card at this place gets the focus.
     */
    int focus_place, focus_step;
};

/* A button of a card. Its step is -1 for up, +1 for down and 0 to remove. */
struct card_button {
    struct filters_page *page;
    int place, step;
};

struct menu_entry {
    struct filters_page *page;
    const char *name;
};

/* What follows a semicolon is for programmers. */
static char *plain_help(const cJSON *type)
{
    char *help = text_as_sentence(json_text(type, "help"));
    help[strcspn(help, ";")] = '\0';
    return help;
}

static const cJSON *find_value(const struct run *run, int place, const char *name, bool *locked)
{
    *locked = false;
    const cJSON *filter = cJSON_GetArrayItem(json_get(run->state, "filters"), place - 1);
    return json_get(json_get(filter, "values"), name);
}

static void on_card_button(struct card_button *button, GtkWidget *widget)
{
    struct filters_page *page = button->page;
    g_autofree char *from = g_strdup_printf("%d", button->place);
    g_autofree char *to = g_strdup_printf("%d", button->place + button->step);
    /* A second click would act on the filter that has taken this place. */
    if (g_hash_table_contains(page->run->senders, widget))
        return;
    page->focus_place = button->step ? button->place + button->step : 0;
    page->focus_step = button->step;
    command_send(page->run, widget, button->step ? WORDS("move", from, to) : WORDS("remove", from));
}

static void add_card_buttons(struct filters_page *page, GtkWidget *row, const char *title,
                             int place, bool is_last)
{
    static const struct {
        const char *icon, *verb, *way;
        int step;
    } kinds[] = {{"go-up-symbolic", "Move", "up", -1},
                 {"go-down-symbolic", "Move", "down", 1},
                 {"user-trash-symbolic", "Remove", NULL, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        int step = kinds[i].step;
        g_autofree char *name = g_strjoin(" ", kinds[i].verb, title, kinds[i].way, NULL);
        GtkWidget *button = box_add(row, icon_button_new(kinds[i].icon, name));
        bool possible = step < 0 ? place > 1 : step == 0 || !is_last;
        gtk_widget_set_sensitive(button, possible);
        ON(button, "clicked", on_card_button,
           WIDGET_KEEP(button, (struct card_button){page, place, step}));
        if (possible && step && place == page->focus_place &&
            (step == page->focus_step || !gtk_widget_get_focus_child(row)))
            gtk_widget_grab_focus(button);
    }
}

/* A user's kernel brings its own description. */
static const cJSON *type_of(const struct run *run, const cJSON *filter)
{
    return json_get(filter, "parameters")
               ? filter
               : json_find(run->filter_table, "name", json_text(filter, "name"));
}

static void add_card(struct filters_page *page, const cJSON *filter, int place)
{
    const cJSON *type = type_of(page->run, filter);
    const char *title = json_text(type, "title");
    g_autofree char *help = plain_help(type);
    GtkWidget *card = card_add(page->cards, NULL);
    widget_name(gtk_widget_get_parent(card), title);
    GtkWidget *head = row_add(card, title, help, NULL);
    gtk_widget_add_css_class(head, "head");
    add_card_buttons(page, head, title, place, !filter->next);
    FOR_JSON (parameter, json_get(type, "parameters")) {
        g_autofree char *start = g_strdup_printf("%d.%s=", place, json_text(parameter, "name"));
        parameter_row_add(card, page->run, parameter,
                          (struct parameter_target){"set", start, find_value, place});
    }
}

static void show_cards(struct filters_page *page)
{
    const cJSON *filters = json_get(page->run->state, "filters");
    g_autoptr(GString) types = g_string_new("");
    FOR_JSON (filter, filters) {
        g_autofree char *own = json_print(json_get(filter, "parameters"));
        g_string_append_printf(types, "%s%s\n", json_text(type_of(page->run, filter), "title"),
                               own);
    }
    gtk_widget_set_visible(page->empty, !json_first(filters));
    if (!widget_is_outdated(page->cards, types->str))
        return;
    if (gtk_widget_get_focus_child(page->cards))
        gtk_widget_grab_focus(page->add);
    box_empty(page->cards);
    int place = 0;
    FOR_JSON (filter, filters)
        add_card(page, filter, ++place);
    page->focus_place = 0;
}

static void add_filter(const struct menu_entry *entry, const char *filter)
{
    struct run *run = entry->page->run;
    command_send(run, entry->page->add,
                 WORDS(run_filter(run, entry->name) ? "add" : "place", filter));
}

static void on_file(void *data, const char *path)
{
    const struct menu_entry *entry = data;
    g_autofree char *start = g_strconcat(entry->name, "=file=", NULL);
    g_autofree char *filter = path ? command_with_value(start, path) : NULL;
    if (filter)
        add_filter(entry, filter);
}

static void on_menu_entry(struct menu_entry *entry, GtkWidget *button)
{
    const cJSON *type = json_find(entry->page->run->filter_table, "name", entry->name);
    const cJSON *first = json_first(json_get(type, "parameters"));
    g_autofree char *filter =
        g_strjoin("=", entry->name,
                  json_is(first, "kind", "size") ? parameter_first_size(first) : NULL, NULL);
    gtk_menu_button_popdown(GTK_MENU_BUTTON(entry->page->add));
    if (json_is(first, "kind", "file"))
        pick_file(button, PICK_ANY_FILE, on_file, entry);
    else
        add_filter(entry, filter);
}

static int compare_titles(const void *a, const void *b)
{
    return g_ascii_strcasecmp(json_text(a, "title"), json_text(b, "title"));
}

static void add_menu_entry(void *type, void *data)
{
    struct filters_page *page = data;
    g_autofree char *help = plain_help(type);
    GtkWidget *content = box_new(GTK_ORIENTATION_VERTICAL, 1, NULL);
    box_add(content, label_new(json_text(type, "title"), NULL));
    g_object_set(box_add(content, label_new(help, "detail")), "width-chars", 46, "max-width-chars",
                 46, NULL);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", content, "has-frame", FALSE, NULL);
    widget_name(box_add(page->menu, button), json_text(type, "title"));
    const char *name = widget_keep_text(button, g_strdup(json_text(type, "name")));
    ON(button, "clicked", on_menu_entry, WIDGET_KEEP(button, (struct menu_entry){page, name}));
}

static void show_menu(struct filters_page *page)
{
    g_autoptr(GSList) types = NULL;
    g_autoptr(GString) names = g_string_new("");
    FOR_JSON (type, page->run->filter_table) {
        if (json_is(type, "name", "none") || !run_offers(page->run, json_text(type, "name")))
            continue;
        types = g_slist_insert_sorted(types, (void *)type, compare_titles);
        g_string_append(names, json_text(type, "name"));
    }
    if (!widget_is_outdated(page->menu, names->str))
        return;
    box_empty(page->menu);
    g_slist_foreach(types, add_menu_entry, page);
}

static void show(void *page)
{
    show_menu(page);
    show_cards(page);
}

GtkWidget *filters_page_new(struct run *run)
{
    GtkWidget *column, *widget = page_new(&column);
    struct filters_page *page = WIDGET_KEEP(widget, (struct filters_page){.run = run});
    GtkWidget *list = page_new(&page->menu);
    gtk_box_set_spacing(GTK_BOX(page->menu), 0);
    gtk_widget_set_css_classes(page->menu, (const char *[]){"filter-menu", NULL});
    g_object_set(list, "min-content-height", 380, NULL);
    page->add = g_object_new(
        GTK_TYPE_MENU_BUTTON, "label", "Add a filter", "popover",
        g_object_new(GTK_TYPE_POPOVER, "child", list, "halign", GTK_ALIGN_END, NULL), NULL);
    widget_name(page->add, "Add a filter");

    GtkWidget *top = box_add(column, box_new(GTK_ORIENTATION_HORIZONTAL, 12, NULL));
    gtk_widget_set_hexpand(
        box_add(top, label_new("The picture goes through these from top to bottom.", "aside")),
        TRUE);
    box_add(top, page->add);
    page->empty = box_add(column, label_new("There are no filters.", "nothing"));
    gtk_label_set_xalign(GTK_LABEL(page->empty), 0.5F);
    page->cards = box_add(column, box_new(GTK_ORIENTATION_VERTICAL, 16, NULL));
    run_follow(run, widget, show, page);
    widget_needs_run(widget, run);
    return widget;
}

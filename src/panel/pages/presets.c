/* The presets: a click switches to one, and those that were saved can be renamed and deleted. */
#include "panel/pages/pages.h"

struct presets {
    struct run *run;
    GtkWidget *list, *save;
};

/* One preset's row, or with no name the button that saves a new one. */
struct preset {
    struct presets *presets;
    const char *name;
    GtkWidget *tick, *entry, *confirm;
};

static const cJSON *find(const struct run *run, const char *name)
{
    return json_find(json_get(run->state, "presets"), "name", name);
}

static char *typed_name(const struct preset *preset)
{
    return g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(preset->entry))));
}

static void close_popover(GtkWidget *inside)
{
    gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(inside, GTK_TYPE_POPOVER)));
}

static void on_typing(struct preset *preset)
{
    g_autofree char *name = typed_name(preset);
    bool taken = find(preset->presets->run, name) != NULL;
    gtk_widget_set_sensitive(preset->confirm, *name && !(preset->name && taken));
    gtk_button_set_label(GTK_BUTTON(preset->confirm), preset->name ? "Rename"
                                                      : taken      ? "Replace"
                                                                   : "Save");
}

static void on_naming(struct preset *preset)
{
    gtk_editable_set_text(GTK_EDITABLE(preset->entry), preset->name ? preset->name : "");
    gtk_editable_select_region(GTK_EDITABLE(preset->entry), 0, -1);
    on_typing(preset);
}

static void on_named(struct preset *preset)
{
    g_autofree char *name = typed_name(preset);
    if (!gtk_widget_get_sensitive(preset->confirm))
        return;
    close_popover(preset->entry);
    command_send(preset->presets->run, preset->entry,
                 preset->name ? WORDS("rename", preset->name, name) : WORDS("save", name));
}

static void on_delete(struct preset *preset, GtkWidget *button)
{
    close_popover(button);
    command_send(preset->presets->run, button, WORDS("delete", preset->name));
}

static void on_choose(struct preset *preset, GtkWidget *button)
{
    command_send(preset->presets->run, button, WORDS("preset", preset->name));
}

static GtkWidget *popover_new(GtkWidget *first, GtkWidget *second)
{
    GtkWidget *box = box_new(GTK_ORIENTATION_HORIZONTAL, 8, NULL);
    box_add(box, first);
    box_add(box, second);
    return g_object_new(GTK_TYPE_POPOVER, "child", box, "halign", GTK_ALIGN_END, NULL);
}

static GtkWidget *naming_popover_new(struct preset *preset)
{
    preset->entry = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", "Name", NULL);
    widget_name(preset->entry, "Name of the preset");
    preset->confirm = gtk_button_new();
    gtk_widget_add_css_class(preset->confirm, "suggested-action");
    GtkWidget *popover = popover_new(preset->entry, preset->confirm);
    ON(popover, "show", on_naming, preset);
    ON(preset->entry, "changed", on_typing, preset);
    ON(preset->entry, "activate", on_named, preset);
    ON(preset->confirm, "clicked", on_named, preset);
    return popover;
}

static void add_menu_button(GtkWidget *row, const char *icon, const char *verb, const char *preset,
                            GtkWidget *popover)
{
    g_autofree char *name = g_strdup_printf("%s %s", verb, preset);
    widget_name(box_add(row, g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", icon, "has-frame",
                                          FALSE, "tooltip-text", verb, "popover", popover, NULL)),
                name);
}

static void show_tick(void *data)
{
    struct preset *preset = data;
    const struct run *run = preset->presets->run;
    bool in_use = json_true(find(run, preset->name), "in_use");
    gtk_widget_set_opacity(preset->tick, in_use);
    widget_describe(gtk_widget_get_ancestor(preset->tick, GTK_TYPE_BUTTON), in_use ? "In use" : "");
}

static void add_preset(struct presets *presets, const cJSON *entry)
{
    GtkWidget *row = box_add(presets->list, box_new(GTK_ORIENTATION_HORIZONTAL, 0, "preset"));
    const char *name = widget_keep_text(row, g_strdup(json_text(entry, "name")));
    struct preset *preset = WIDGET_KEEP(row, (struct preset){presets, .name = name});
    GtkWidget *content = box_new(GTK_ORIENTATION_HORIZONTAL, 8, NULL);
    box_add(content, g_object_new(GTK_TYPE_LABEL, "label", name, "ellipsize", PANGO_ELLIPSIZE_END,
                                  "max-width-chars", 22, NULL));
    preset->tick = box_add(content, icon_new("object-select-symbolic"));
    GtkWidget *button = box_add(row, g_object_new(GTK_TYPE_BUTTON, "child", content, "has-frame",
                                                  FALSE, "hexpand", TRUE, NULL));
    widget_name(button, name);
    ON(button, "clicked", on_choose, preset);
    run_follow(presets->run, row, show_tick, preset);
    if (!json_true(entry, "saved"))
        return;
    add_menu_button(row, "document-edit-symbolic", "Rename", name, naming_popover_new(preset));
    GtkWidget *confirm = gtk_button_new_with_label("Delete");
    gtk_widget_add_css_class(confirm, "destructive-action");
    ON(confirm, "clicked", on_delete, preset);
    add_menu_button(row, "user-trash-symbolic", "Delete", name,
                    popover_new(gtk_label_new("This cannot be undone."), confirm));
}

static void show(void *data)
{
    struct presets *presets = data;
    const cJSON *list = json_get(presets->run->state, "presets");
    g_autoptr(GString) names = g_string_new("");
    FOR_JSON (entry, list)
        g_string_append_printf(names, "%d%s\n", json_true(entry, "saved"),
                               json_text(entry, "name"));
    if (!widget_is_outdated(presets->list, names->str))
        return;
    if (gtk_widget_get_focus_child(presets->list))
        gtk_widget_grab_focus(presets->save);
    box_empty(presets->list);
    FOR_JSON (entry, list)
        add_preset(presets, entry);
    gtk_widget_set_visible(presets->list, names->len > 0);
}

void presets_add(GtkWidget *column, struct run *run)
{
    GtkWidget *card = card_add(column, "Presets");
    struct presets *presets = WIDGET_KEEP(card, (struct presets){.run = run});
    presets->list = box_add(card, box_new(GTK_ORIENTATION_VERTICAL, 0, "presets"));
    struct preset *new_one = WIDGET_KEEP(card, (struct preset){.presets = presets});
    presets->save = g_object_new(GTK_TYPE_MENU_BUTTON, "child", gtk_label_new("Save…"), "popover",
                                 naming_popover_new(new_one), NULL);
    row_add(card, "Keep this look for later", NULL, presets->save);
    widget_name(presets->save, "Save as a preset");
    run_follow(run, card, show, presets);
}

/* The page of the camera's own controls. */
#include "panel/pages/pages.h"
#include "panel/widgets/parameter_row.h"

#define NO_CONTROLS                                                                                \
    "This camera offers no controls of its own.\n"                                                 \
    "The Color filter sets brightness and colours for any camera."

struct camera_page {
    struct run *run;
    GtkWidget *top, *name, *card, *empty;
};

static const cJSON *find_value(const struct run *run, int place, const char *name, bool *locked)
{
    (void)place;
    const cJSON *control = json_find(run->controls, "name", name);
    *locked = json_true(control, "inactive");
    return json_get(control, "value");
}

static void add_number_as_text(cJSON *object, const char *name, double number)
{
    g_autofree char *text = g_strdup_printf("%.10g", number);
    if (name)
        cJSON_AddStringToObject(object, name, text);
    else
        cJSON_AddItemToArray(object, cJSON_CreateString(text));
}

/* Describes a control as the filter table does a parameter. NULL for one that gets no row. */
static cJSON *as_parameter(const cJSON *control)
{
    const char *kind = json_is(control, "kind", "number")   ? "whole"
                       : json_is(control, "kind", "menu")   ? "choice"
                       : json_is(control, "kind", "switch") ? "switch"
                                                            : NULL;
    if (!kind || json_true(control, "read_only"))
        return NULL;
    cJSON *parameter = cJSON_CreateObject();
    for (const char *const *name = WORDS("name", "title", "minimum", "maximum", "step"); *name;
         name++)
        cJSON_AddItemToObject(parameter, *name, cJSON_Duplicate(json_get(control, *name), false));
    cJSON_AddStringToObject(parameter, "kind", kind);
    add_number_as_text(parameter, "default", json_number(control, "default", 0));
    cJSON *words = cJSON_AddArrayToObject(parameter, "words");
    cJSON *values = cJSON_AddArrayToObject(parameter, "values");
    FOR_JSON (choice, json_get(control, "choices")) {
        cJSON_AddItemToArray(words, cJSON_CreateString(choice->string));
        add_number_as_text(values, NULL, choice->valuedouble);
    }
    return parameter;
}

static void show(void *data)
{
    struct camera_page *page = data;
    g_autoptr(cJSON) parameters = cJSON_CreateArray();
    FOR_JSON (control, page->run->controls)
        cJSON_AddItemToArray(parameters, as_parameter(control));
    label_set(page->name, json_text(json_get(page->run->state, "source"), "name"));
    bool any = json_first(parameters) != NULL;
    gtk_widget_set_visible(page->top, any);
    gtk_widget_set_visible(page->card, any);
    label_set(page->empty, any                ? NULL
                           : page->run->state ? NO_CONTROLS
                                              : "camfilter is not running.");
    g_autofree char *described = json_print(parameters);
    if (!widget_is_outdated(page->card, described))
        return;
    box_empty(page->card);
    FOR_JSON (parameter, parameters) {
        g_autofree char *start = g_strconcat(json_text(parameter, "name"), "=", NULL);
        parameter_row_add(page->card, page->run, parameter,
                          (struct parameter_target){"control", start, find_value, 0});
    }
}

static void on_reset(struct run *run, GtkWidget *button)
{
    command_send(run, button, WORDS("control", "reset"));
}

GtkWidget *camera_page_new(struct run *run)
{
    GtkWidget *column, *widget = page_new(&column);
    struct camera_page *page = WIDGET_KEEP(widget, (struct camera_page){.run = run});
    page->top = box_add(column, box_new(GTK_ORIENTATION_HORIZONTAL, 12, NULL));
    page->name = box_add(page->top, label_new(NULL, "section"));
    gtk_widget_set_hexpand(page->name, TRUE);
    ON(box_add(page->top, gtk_button_new_with_label("Reset all")), "clicked", on_reset, run);
    page->card = card_add(column, NULL);
    page->empty = box_add(column, label_new(NULL, "nothing"));
    g_object_set(page->empty, "xalign", 0.5, "justify", GTK_JUSTIFY_CENTER, NULL);
    /* Another program may have changed them. */
    ON(widget, "map", run_read_controls, run);
    run_follow(run, widget, show, page);
    return widget;
}

#include "adapters/v4l2/control.h"
#include "control/cli/listing.h"
#include "control/cli/lists.h"
#include "source/camera/choice.h"
#include "source/camera/settings.h"

#include <inttypes.h>
#include <unistd.h>

/* `value` is NULL where it cannot be read. */
static void print_control(const struct control *control, const struct control_value *value)
{
    printf("%-32s", control->name);
    if (!value || control->kind == CONTROL_STRING)
        printf("%-7s", value ? value->string : "-");
    else
        printf("%-7" PRId64, value->number);
    printf(" (%s", control_describe(control).text);
    if (control->kind != CONTROL_STRING && control->kind != CONTROL_BUTTON)
        printf("; default %" PRId64, control->default_value);
    printf("%s%s)\n", control->read_only ? "; read only" : "",
           control->inactive ? "; automatic now" : "");
}

static void add_control(cJSON *item, const struct control *control,
                        const struct control_value *value)
{
    static const char *const kinds[] = {"number", "switch", "menu", "button", "string"};
    cJSON_AddStringToObject(item, "name", control->name);
    cJSON_AddStringToObject(item, "kind", kinds[control->kind]);
    if (value && control->kind == CONTROL_STRING)
        cJSON_AddStringToObject(item, "value", value->string);
    else if (value)
        cJSON_AddNumberToObject(item, "value", (double)value->number);
    cJSON_AddNumberToObject(item, "minimum", (double)control->minimum);
    cJSON_AddNumberToObject(item, "maximum", (double)control->maximum);
    cJSON_AddNumberToObject(item, "step", (double)control->step);
    cJSON_AddNumberToObject(item, "default", (double)control->default_value);
    cJSON_AddBoolToObject(item, "read_only", control->read_only);
    cJSON_AddBoolToObject(item, "inactive", control->inactive);
    cJSON *choices =
        control->kind == CONTROL_MENU ? cJSON_AddObjectToObject(item, "choices") : NULL;
    for (int i = 0; i < control->choice_count; i++)
        cJSON_AddNumberToObject(choices, control->choices[i].name,
                                (double)control->choices[i].value);
}

cJSON *list_controls_describe(int descriptor)
{
    cJSON *items = cJSON_CreateArray();
    struct control_value value;
    for (struct control control = {0}; control_next(descriptor, &control);)
        add_control(listing_add(items), &control,
                    control_get(descriptor, &control, &value) ? &value : NULL);
    return items;
}

static bool list(const struct options *options, int descriptor, struct error *error)
{
    if (options->json)
        return listing_print_json(list_controls_describe(descriptor), error);
    struct control_value value;
    for (struct control control = {0}; control_next(descriptor, &control);)
        print_control(&control, control_get(descriptor, &control, &value) ? &value : NULL);
    return true;
}

bool list_controls(const struct options *options, struct error *error)
{
    struct node node;
    if (!camera_choose(options->input, &node, error) || !camera_check(&node, error))
        return false;
    int descriptor = node_open(&node, error);
    if (descriptor < 0)
        return false;
    bool listed = camera_settings_apply(descriptor, options->controls, error) &&
                  list(options, descriptor, error);
    close(descriptor);
    return listed;
}

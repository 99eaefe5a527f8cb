#include "base/numbers.h"
#include "control/cli/listing.h"
#include "control/cli/lists.h"

static const struct filter_type none = {
    .name = "none", .title = "None", .help = "the input as it is"};

static void print_filter(const struct filter_type *type)
{
    printf("%-13s %s\n", type->name, type->help);
    for (int i = 0; i < filter_parameter_count(type); i++) {
        const struct filter_parameter *parameter = &type->parameters[i];
        printf("  %-11s %s\n  %-11s (%s", parameter->name, parameter->help, "",
               parameter_range(parameter).text);
        if (parameter_has_default(parameter))
            printf("; default %s", parameter_format_default(parameter).text);
        puts(")");
    }
}

static void add_parameter(cJSON *item, const struct filter_parameter *parameter)
{
    static const char *const kinds[] = {
        [PARAMETER_WINDOW] = "window", [PARAMETER_NUMBER] = "number", [PARAMETER_WHOLE] = "whole",
        [PARAMETER_SIZE] = "size",     [PARAMETER_CHOICE] = "choice", [PARAMETER_SWITCH] = "switch",
        [PARAMETER_COLOUR] = "colour", [PARAMETER_FILE] = "file"};
    cJSON_AddStringToObject(item, "name", parameter->name);
    listing_add_text(item, "help", parameter->help);
    cJSON_AddStringToObject(item, "kind", kinds[parameter->kind]);
    cJSON_AddStringToObject(item, "range", parameter_range(parameter).text);
    if (parameter_is_numeric(parameter) || parameter->kind == PARAMETER_SIZE) {
        cJSON_AddNumberToObject(item, "minimum", parameter->minimum);
        cJSON_AddNumberToObject(item, "maximum", parameter->maximum);
    }
    if (parameter_has_default(parameter))
        cJSON_AddStringToObject(item, "default", parameter_format_default(parameter).text);
    cJSON *words = cJSON_AddArrayToObject(item, "words");
    for (int i = 0; i < COUNT_OF(parameter->words) && parameter->words[i]; i++)
        cJSON_AddItemToArray(words, cJSON_CreateString(parameter->words[i]));
    cJSON_AddNumberToObject(item, "stride", parameter->stride);
    cJSON_AddBoolToObject(item, "takes_shape", parameter->takes_shape);
    cJSON_AddBoolToObject(item, "takes_file", parameter->file_kind != NULL);
}

void list_filters_add_type(cJSON *item, const struct filter_type *type)
{
    listing_add_text(item, "title", type->title);
    cJSON *parameters = cJSON_AddArrayToObject(item, "parameters");
    for (int i = 0; i < filter_parameter_count(type); i++)
        add_parameter(listing_add(parameters), &type->parameters[i]);
}

cJSON *list_filters_describe(void)
{
    cJSON *items = cJSON_CreateArray();
    const struct filter_type *const *next = filter_types;
    for (const struct filter_type *type = &none; type; type = *next++) {
        cJSON *item = listing_add(items);
        cJSON_AddStringToObject(item, "name", type->name);
        cJSON_AddStringToObject(item, "help", type->help);
        cJSON_AddBoolToObject(item, "usable",
                              filter_check_model(type, type->name, &(struct error){0}));
        list_filters_add_type(item, type);
    }
    return items;
}

bool list_filters(const struct options *options, struct error *error)
{
    if (options->json)
        return listing_print_json(list_filters_describe(), error);
    const struct filter_type *const *next = filter_types;
    for (const struct filter_type *type = &none; type; type = *next++)
        print_filter(type);
    return true;
}

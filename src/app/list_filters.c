#include "app/listing.h"
#include "app/lists.h"

static const struct filter_type none = {.name = "none", .help = "the input as it is"};

static void print_filter(const struct filter_type *type)
{
    printf("%-10s%s\n", type->name, type->help);
    for (int i = 0; i < filter_parameter_count(type); i++) {
        const struct filter_parameter *parameter = &type->parameters[i];
        printf("  %-8s%s (%s%.15g to %.15g, default %.15g)\n", parameter->name, parameter->help,
               parameter->kind == PARAMETER_WINDOW ? "odd, " : "", parameter->minimum,
               parameter->maximum, parameter->preset);
    }
}

static void add_filter(cJSON *item, const struct filter_type *type)
{
    cJSON_AddStringToObject(item, "name", type->name);
    cJSON_AddStringToObject(item, "help", type->help);
    cJSON *parameters = cJSON_AddArrayToObject(item, "parameters");
    for (int i = 0; i < filter_parameter_count(type); i++) {
        const struct filter_parameter *parameter = &type->parameters[i];
        cJSON *entry = listing_add(parameters);
        cJSON_AddStringToObject(entry, "name", parameter->name);
        cJSON_AddStringToObject(entry, "help", parameter->help);
        cJSON_AddBoolToObject(entry, "odd", parameter->kind == PARAMETER_WINDOW);
        cJSON_AddNumberToObject(entry, "minimum", parameter->minimum);
        cJSON_AddNumberToObject(entry, "maximum", parameter->maximum);
        cJSON_AddNumberToObject(entry, "default", parameter->preset);
    }
}

bool list_filters(const struct options *options, struct error *error)
{
    cJSON *items = options->json ? cJSON_CreateArray() : NULL;
    const struct filter_type *const *next = filter_types;
    for (const struct filter_type *type = &none; type; type = *next++) {
        if (options->json)
            add_filter(listing_add(items), type);
        else
            print_filter(type);
    }
    return !options->json || listing_print_json(items, error);
}

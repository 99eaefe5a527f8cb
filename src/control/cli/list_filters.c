#include "control/cli/listing.h"
#include "control/cli/lists.h"

static const struct filter_type none = {.name = "none", .help = "the input as it is"};

static void print_filter(const struct filter_type *type)
{
    printf("%-11s%s\n", type->name, type->help);
    for (int i = 0; i < filter_parameter_count(type); i++) {
        const struct filter_parameter *parameter = &type->parameters[i];
        printf("  %-9s%s\n  %-9s(%s", parameter->name, parameter->help, "",
               parameter_range(parameter).text);
        if (parameter_has_default(parameter))
            printf("; default %s", parameter_format_default(parameter).text);
        puts(")");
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
        cJSON_AddStringToObject(entry, "range", parameter_range(parameter).text);
        if (parameter_is_numeric(parameter) || parameter->kind == PARAMETER_SIZE) {
            cJSON_AddNumberToObject(entry, "minimum", parameter->minimum);
            cJSON_AddNumberToObject(entry, "maximum", parameter->maximum);
        }
        if (parameter_has_default(parameter))
            cJSON_AddStringToObject(entry, "default", parameter_format_default(parameter).text);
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

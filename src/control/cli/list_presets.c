#include "control/cli/lists.h"

#include "control/cli/listing.h"
#include "control/settings/presets.h"

static void add_preset(cJSON *item, const char *name, const char *key, const char *filter)
{
    cJSON_AddStringToObject(item, "name", name);
    cJSON_AddItemToObject(item, "key", *key ? cJSON_CreateString(key) : cJSON_CreateNull());
    cJSON_AddItemToObject(item, "filter", filter ? cJSON_CreateString(filter) : cJSON_CreateNull());
}

bool list_presets(const struct options *options, struct error *error)
{
    cJSON *items = options->json ? cJSON_CreateArray() : NULL;
    const char *name;
    for (int i = 0; (name = presets_label(options, i)); i++) {
        const char *filter = presets_filter(options, i);
        char key[16] = "";
        if (presets_has_key(options, i))
            snprintf(key, sizeof key, "F%d", i + 1);
        if (options->json)
            add_preset(listing_add(items), name, key, filter);
        else
            printf("%-4s%-18s  %s\n", key, name, filter ? filter : "");
    }
    if (!options->json && !presets_label(options, 0))
        log_write(&options->log, LOG_NOTICE,
                  "there are no presets; add some to ~/.config/camfilter/config.ini");
    return !options->json || listing_print_json(items, error);
}

#include "control/cli/lists.h"

#include "control/cli/listing.h"
#include "control/settings/presets.h"

struct key_name {
    char text[16];
};

static struct key_name key_of(const struct options *options, int index)
{
    struct key_name key = {""};
    if (presets_has_key(options, index))
        snprintf(key.text, sizeof key.text, "F%d", index + 1);
    return key;
}

cJSON *list_presets_describe(const struct options *options)
{
    cJSON *items = cJSON_CreateArray();
    for (int i = 0; presets_label(options, i); i++) {
        cJSON *item = listing_add(items);
        listing_add_text(item, "name", presets_label(options, i));
        if (presets_has_key(options, i))
            listing_add_text(item, "key", key_of(options, i).text);
        else
            cJSON_AddNullToObject(item, "key");
        if (presets_filter(options, i))
            listing_add_text(item, "filter", presets_filter(options, i));
        else
            cJSON_AddNullToObject(item, "filter");
        cJSON_AddBoolToObject(item, "saved", presets_is_saved(options, i));
    }
    return items;
}

bool list_presets(const struct options *options, struct error *error)
{
    if (options->json)
        return listing_print_json(list_presets_describe(options), error);
    for (int i = 0; presets_label(options, i); i++) {
        const char *filter = presets_filter(options, i);
        printf("%-4s%-18s  %s\n", key_of(options, i).text, presets_label(options, i),
               filter ? filter : "");
    }
    if (!presets_label(options, 0))
        log_write(&options->log, LOG_NOTICE,
                  "there are no presets; add some to ~/.config/camfilter/config.ini");
    return true;
}

#include "adapters/pulse/microphones.h"
#include "base/text.h"
#include "control/cli/listing.h"
#include "control/cli/lists.h"

static void describe(struct pulse_source source, cJSON *items)
{
    text_mend(source.name);
    if (!items) {
        printf("%s%s%s\n   %s\n", source.description, source.is_default ? "  (default)" : "",
               source.is_muted ? "  (muted)" : "", source.name);
        return;
    }
    cJSON *item = listing_add(items);
    cJSON_AddStringToObject(item, "name", source.name);
    cJSON_AddStringToObject(item, "description", source.description);
    cJSON_AddBoolToObject(item, "default", source.is_default);
    cJSON_AddBoolToObject(item, "muted", source.is_muted);
}

static bool print(const struct options *options, const struct pulse_source *sources, int count,
                  struct error *error)
{
    cJSON *items = options->json ? cJSON_CreateArray() : NULL;
    bool any = false;
    for (int i = 0; i < count; i++) {
        if (!sources[i].is_monitor)
            describe(sources[i], items);
        any |= !sources[i].is_monitor;
    }
    if (!any && !options->json)
        log_write(&options->log, LOG_NOTICE, "there is no microphone; plug one in");
    return !options->json || listing_print_json(items, error);
}

bool list_microphones(const struct options *options, struct error *error)
{
    const struct pulse_module *module = module_load("pulse", "microphones", error);
    struct pulse *pulse = module ? module->connect(&(struct pulse_params){0}, error) : NULL;
    if (!pulse)
        return false;
    const struct pulse_source *sources;
    int count;
    bool listed =
        module->survey(pulse, &sources, &count, error) && print(options, sources, count, error);
    module->disconnect(pulse);
    return listed;
}

#include "control/settings/saved_chain.h"

#include "filter/chain_edit.h"
#include "filter/chain_order.h"

#include <string.h>

static struct chain alone(const struct filter_spec *spec)
{
    return (struct chain){.specs = {*spec}, .count = 1};
}

cJSON *saved_chain_describe(const struct chain *chain)
{
    cJSON *list = cJSON_CreateArray();
    for (int i = 0; i < chain->count; i++) {
        struct chain filter = alone(&chain->specs[i]);
        cJSON_AddItemToArray(list, cJSON_CreateString(chain_format(&filter).text));
    }
    return list;
}

bool saved_chain_is_whole(const cJSON *list)
{
    bool whole = cJSON_IsArray(list);
    for (const cJSON *item = whole ? list->child : NULL; item; item = item->next)
        whole &= cJSON_IsString(item);
    return whole;
}

static bool is_named(const char *text, const char *name)
{
    return strcspn(text, "=") == strlen(name) && strncmp(text, name, strlen(name)) == 0;
}

static bool may_hide(const char *text)
{
    for (const struct filter_type *const *type = filter_types; *type; type++)
        if (is_named(text, (*type)->name))
            return (*type)->sets_scene || *type == &filter_kernel;
    return true;
}

/* Free the chain after a failure too. */
static bool read_filter(struct chain *filter, const char *text, const char *folder,
                        struct notices *notices, struct error *error)
{
    if (chain_parse_in(filter, text, folder, error))
        return true;
    chain_free(filter);
    struct resource *files[CHAIN_FILES];
    if (!chain_parse_unread(filter, text, folder, &(struct error){0}) ||
        chain_files(filter, files) != 1 || !files[0]->kind->fallback)
        return false;
    notices_tell(notices, LOG_ERROR, "%s; %s", error->text, files[0]->kind->fallback);
    return true;
}

static bool append(struct chain *chain, const struct chain *filter, struct frame_shape source,
                   struct error *error)
{
    struct chain longer = *chain;
    if (!chain_insert(&longer, longer.count, filter, error) ||
        !chain_check_length(&longer, error) || !chain_reshape(&longer, &source, error))
        return false;
    chain_copy(chain, &longer);
    return true;
}

bool saved_chain_restore(struct chain *chain, const cJSON *list, const char *folder,
                         struct frame_shape source, struct notices *notices)
{
    bool safe = true;
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        struct chain filter;
        struct error error;
        if (!read_filter(&filter, item->valuestring, folder, notices, &error) ||
            !append(chain, &filter, source, &error)) {
            notices_tell(notices, LOG_ERROR, "%.80s of last time is left out: %s",
                         item->valuestring, error.text);
            safe &= !may_hide(item->valuestring);
        }
        chain_free(&filter);
    }
    return safe;
}

static bool lists(const cJSON *list, const char *name)
{
    const cJSON *item = saved_chain_is_whole(list) ? list->child : NULL;
    while (item && !is_named(item->valuestring, name))
        item = item->next;
    return item != NULL;
}

void saved_chain_update(struct chain *chain, const cJSON *older, const struct chain *newer,
                        bool keep_room_hidden)
{
    struct chain result = *newer, scene = chain_part(chain, true);
    for (int i = 0; i < scene.count; i++) {
        const struct filter_type *type = scene.specs[i].type;
        struct chain filter = alone(&scene.specs[i]);
        bool is_needed = keep_room_hidden && chain_hides_room(&filter) && !chain_hides_room(newer);
        if ((is_needed || !lists(older, type->name)) && chain_find_last(newer, type->name) < 0 &&
            !chain_insert(&result, chain_best_place(&result, type), &filter, &(struct error){0}))
            return; /* with no room for the scene, the chain stays as it is */
    }
    chain_copy(chain, &result);
}

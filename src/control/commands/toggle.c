/* The command that takes a filter out and puts it back. */
#include "base/text.h"
#include "control/commands/call.h"
#include "filter/chain_edit.h"
#include "filter/chain_order.h"

#include <string.h>

/* The places of filters that are toggled off count those filters too, so that all come back in
 * their order. These two convert between such a place and an index in the chain. */
static int index_of_place(const struct toggled *toggled, int place)
{
    int index = place;
    for (int i = 0; i < toggled->count; i++)
        index -= toggled->entries[i].place < place;
    return index;
}

static int place_of_index(const struct toggled *toggled, int index)
{
    int place = index;
    while (index_of_place(toggled, place + 1) <= index)
        place++;
    return place;
}

/* The latest of that name, or -1. */
static int find_entry(const struct toggled *toggled, const char *name)
{
    int index = text_to_integer(name, &(long){0}) ? -1 : toggled->count - 1;
    while (index >= 0 && !chain_is_named(&toggled->entries[index].filter, 0, name))
        index--;
    return index;
}

static void forget(struct toggled *toggled, int index)
{
    struct toggled_entry *entry = &toggled->entries[index];
    chain_free(&entry->filter);
    memmove(entry, entry + 1, (size_t)(--toggled->count - index) * sizeof *entry);
}

static bool toggle_off(struct call *call, int index, struct error *error)
{
    struct toggled *toggled = &call->controller->toggled;
    struct chain chain = *controller_chain(call->controller);
    struct toggled_entry entry = {.arrangement = toggled->arrangement};
    chain_copy(&entry.filter, &(struct chain){.specs = {chain.specs[index]}, .count = 1});
    chain_remove(&chain, index);
    if (!call_switch_chain(call, &chain, error)) {
        chain_free(&entry.filter);
        return false;
    }
    toggled->arrangement = entry.arrangement;
    if (toggled->count == CHAIN_CAPACITY)
        forget(toggled, 0);
    entry.place = place_of_index(toggled, index);
    toggled->entries[toggled->count++] = entry;
    return true;
}

/* `entry` is the filter's among those that are off, or -1. Where others have come or gone since it
 * left, its usual place counts for more than its former one. */
static int find_place(const struct controller *controller, const struct chain *added, int entry)
{
    const struct chain *chain = controller_chain(controller);
    const struct toggled *toggled = &controller->toggled;
    int usual = added->count == 1 ? chain_usual_place(chain, added->specs->type) : chain->count;
    if (entry < 0 || (toggled->entries[entry].arrangement != toggled->arrangement &&
                      added->count == 1 && chain_has_usual_place(added->specs->type)))
        return usual;
    return clamp_int(index_of_place(toggled, toggled->entries[entry].place), 0, chain->count);
}

/* A filter comes back to its place, and with its values unless new ones are given. */
static bool toggle_on(struct call *call, const char *name, bool has_values, struct error *error)
{
    struct controller *controller = call->controller;
    struct toggled *toggled = &controller->toggled;
    struct chain chain = *controller_chain(controller), added = {0};
    long arrangement = toggled->arrangement;
    int entry = find_entry(toggled, name);
    if (entry >= 0 && !has_values)
        chain_copy(&added, &toggled->entries[entry].filter);
    bool done = added.count > 0 || chain_parse_in(&added, call->arguments[0], call->folder, error);
    int place = done ? find_place(controller, &added, entry) : 0;
    done = done && chain_insert(&chain, place, &added, error) &&
           call_switch_chain(call, &chain, error);
    chain_free(&added);
    if (done && call->option == TOGGLE_BY_KEY)
        controller->current = place;
    if (done && entry >= 0) {
        if (toggled->entries[entry].arrangement == arrangement)
            toggled->arrangement = arrangement;
        forget(toggled, entry);
    }
    return done;
}

/* The name under which a chain has the filter of this text. For "hflip" that is flip, and for
 * "kernel=a/b.cl" it is b.cl. */
static struct chain_text name_in_chain(const struct call *call)
{
    struct chain_text name = {""};
    struct chain parsed;
    struct error not_a_filter; /* it may be the name of a file, or lack its values */
    const char *text = call->arguments[0];
    if (chain_parse_unread(&parsed, text, call->folder, &not_a_filter) && parsed.count > 0)
        text = parsed.specs->type->from_user ? path_name(parsed.specs->values[0].file->path.text)
                                             : parsed.specs->type->name;
    text_append(name.text, CHAIN_TEXT, "%s", text);
    chain_free(&parsed);
    return name;
}

bool command_toggle(struct call *call, struct error *error)
{
    struct chain_text name = name_in_chain(call);
    int index = chain_find_last(controller_chain(call->controller), name.text);
    return index >= 0 ? toggle_off(call, index, error)
                      : toggle_on(call, name.text, strchr(call->arguments[0], '=') != NULL, error);
}

/* The commands that change the chain. */
#include "base/text.h"
#include "control/commands/call.h"
#include "control/settings/presets.h"
#include "filter/chain_edit.h"

#include <string.h>

static bool switch_to(struct call *call, const struct chain *chain, struct error *error)
{
    if (!controller_set_chain(call->controller, chain, error))
        return false;
    text_append(call->message, sizeof call->message, "%s",
                chain_format(controller_chain(call->controller)).text);
    call->awaited = AWAIT_CHAIN;
    return true;
}

/* Switches to `base` with the filters of the argument at its end. */
static bool append_argument(struct call *call, struct chain base, struct error *error)
{
    struct chain added;
    bool done = chain_parse_in(&added, call->arguments[0], call->folder, error) &&
                chain_insert(&base, base.count, &added, error) && switch_to(call, &base, error);
    chain_free(&added);
    return done;
}

bool command_filter(struct call *call, struct error *error)
{
    return append_argument(call, (struct chain){0}, error);
}

bool command_add(struct call *call, struct error *error)
{
    return append_argument(call, *controller_chain(call->controller), error);
}

bool command_choose(struct call *call, struct error *error)
{
    const struct chain *chain = controller_chain(call->controller);
    struct chain scene = chain_part(chain, true), rest = chain_part(chain, false), chosen;
    bool done =
        chain_parse_in(&chosen, call->arguments[0], call->folder, error) &&
        (chain_equal(&chosen, &rest) || chain_insert(&scene, scene.count, &chosen, error)) &&
        switch_to(call, &scene, error);
    chain_free(&chosen);
    return done;
}

bool command_set(struct call *call, struct error *error)
{
    struct chain chain = {0};
    chain_copy(&chain, controller_chain(call->controller));
    bool done = true;
    for (const char *const *assignment = call->arguments; done && *assignment; assignment++)
        done = chain_set(&chain, *assignment, call->folder, error);
    done = done && switch_to(call, &chain, error);
    chain_free(&chain);
    return done;
}

/* The last filter of that name, or -1. */
static int find_last(const struct chain *chain, const char *name)
{
    int index = chain->count - 1;
    while (index >= 0 && !chain_is_named(chain, index, name))
        index--;
    return index;
}

bool command_remove(struct call *call, struct error *error)
{
    struct chain chain = *controller_chain(call->controller);
    const char *name = call->arguments[0];
    int index = name ? find_last(&chain, name) : chain.count - 1;
    if (index < 0 && !name)
        return call_say(call, "there is no filter to remove");
    if (index < 0)
        return error_fail(error, "the chain %s has no %.80s; name one that it has",
                          chain_format(&chain).text, name);
    chain_remove(&chain, index);
    return switch_to(call, &chain, error);
}

/* The places of filters that are toggled off count those filters too, so that all come back in
 * their order. These two convert between such a place and an index in the chain. */
static int index_of_place(const struct controller *controller, int place)
{
    int index = place;
    for (int i = 0; i < controller->toggled_off.count; i++)
        index -= controller->toggled_places[i] < place;
    return index;
}

static int place_of_index(const struct controller *controller, int index)
{
    int place = index;
    while (index_of_place(controller, place + 1) <= index)
        place++;
    return place;
}

static void forget_toggled(struct controller *controller, int index)
{
    struct chain off = controller->toggled_off;
    chain_remove(&off, index);
    chain_copy(&controller->toggled_off, &off);
    int *place = &controller->toggled_places[index];
    memmove(place, place + 1, (size_t)(off.count - index) * sizeof *place);
}

static bool toggle_off(struct call *call, int index, struct error *error)
{
    struct controller *controller = call->controller;
    struct chain chain = *controller_chain(controller), removed = {0};
    chain_copy(&removed, &(struct chain){.specs = {chain.specs[index]}, .count = 1});
    chain_remove(&chain, index);
    bool done = switch_to(call, &chain, error);
    if (done) {
        if (controller->toggled_off.count == CHAIN_CAPACITY)
            forget_toggled(controller, 0);
        struct chain off = controller->toggled_off;
        controller->toggled_places[off.count] = place_of_index(controller, index);
        chain_insert(&off, off.count, &removed, error);
        chain_copy(&controller->toggled_off, &off);
    }
    chain_free(&removed);
    return done;
}

/* A filter comes back to its place, and with its values unless new ones are given. */
static bool toggle_on(struct call *call, const char *name, bool has_values, struct error *error)
{
    struct controller *controller = call->controller;
    struct chain chain = *controller_chain(controller), off = controller->toggled_off, added = {0};
    long place;
    int index = text_to_integer(name, &place) ? -1 : find_last(&off, name);
    if (index >= 0 && !has_values)
        chain_copy(&added, &(struct chain){.specs = {off.specs[index]}, .count = 1});
    place = index < 0 ? chain.count
                      : clamp_int(index_of_place(controller, controller->toggled_places[index]), 0,
                                  chain.count);
    bool done =
        (added.count > 0 || chain_parse_in(&added, call->arguments[0], call->folder, error)) &&
        chain_insert(&chain, (int)place, &added, error) && switch_to(call, &chain, error);
    chain_free(&added);
    if (done && index >= 0)
        forget_toggled(controller, index);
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
    if (chain_parse_in(&parsed, text, call->folder, &not_a_filter) && parsed.count > 0)
        text = parsed.specs->type->from_user ? path_name(parsed.specs->values[0].file->path.text)
                                             : parsed.specs->type->name;
    text_append(name.text, CHAIN_TEXT, "%s", text);
    chain_free(&parsed);
    return name;
}

bool command_toggle(struct call *call, struct error *error)
{
    struct chain_text name = name_in_chain(call);
    int index = find_last(controller_chain(call->controller), name.text);
    return index >= 0 ? toggle_off(call, index, error)
                      : toggle_on(call, name.text, strchr(call->arguments[0], '=') != NULL, error);
}

bool command_step_value(struct call *call, struct error *error)
{
    struct chain chain = *controller_chain(call->controller);
    if (chain_step(&chain, call->option))
        return switch_to(call, &chain, error);
    return call_say(call, chain.count == 0   ? "there is no filter to change"
                          : call->option > 0 ? "the last filter goes no higher"
                                             : "the last filter goes no lower");
}

/* Whether keys could have made one scene of the other, by removing filters or stepping them. */
static bool is_derived(const struct chain *scene, const struct chain *original)
{
    int matched = 0;
    for (int i = 0; i < original->count && matched < scene->count; i++) {
        const struct filter_spec *spec = &scene->specs[matched], *other = &original->specs[i];
        matched += filter_spec_equal(spec, other) ||
                   (spec->type == other->type && spec->type->parameters->step == STEP_LEADS);
    }
    return matched == scene->count;
}

/* A scene that a command or a preset has set stays as it is. */
bool command_restore(struct call *call, struct error *error)
{
    const struct chain *starting = &call->controller->starting;
    struct chain scene = chain_part(controller_chain(call->controller), true);
    struct chain rest = chain_part(starting, false);
    if (is_derived(&scene, starting))
        return switch_to(call, starting, error);
    return chain_insert(&scene, scene.count, &rest, error) && switch_to(call, &scene, error);
}

static bool tell_news(struct call *call, const struct error *news)
{
    notices_tell(&call->controller->pipeline->params.outcome->notices, LOG_NOTICE, "%s",
                 news->text);
    text_append(call->message, sizeof call->message, "%s", news->text);
    return true;
}

/* Without an argument it is for a function key, whose number from 0 is the option. */
bool command_preset(struct call *call, struct error *error)
{
    const struct options *options = call->controller->options;
    const char *name = call->arguments[0];
    if (!name && !(name = presets_name_for_key(options, call->option, error)))
        return false;
    call->awaited = AWAIT_CHAIN;
    return controller_choose_preset(call->controller, name, error) && tell_news(call, error);
}

bool command_save(struct call *call, struct error *error)
{
    struct source *source = call->controller->pipeline->params.source;
    return presets_save(call->controller->options, call->arguments[0],
                        controller_chain(call->controller),
                        source->controls ? source->controls(source) : NULL, error) &&
           tell_news(call, error);
}

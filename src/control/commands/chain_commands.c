/* The commands that change the chain. */
#include "base/text.h"
#include "control/commands/call.h"
#include "control/settings/presets.h"
#include "filter/chain_edit.h"
#include "filter/chain_order.h"

bool call_switch_chain(struct call *call, const struct chain *chain, struct error *error)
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
                chain_insert(&base, base.count, &added, error) &&
                call_switch_chain(call, &base, error);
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

/* `chain` is a view. */
static bool place(struct chain *chain, const struct filter_spec *wanted, struct error *error)
{
    const struct filter_type *type = wanted->type;
    int index = chain_find_last(
        chain, type->from_user ? path_name(wanted->values[0].file->path.text) : type->name);
    if (index < 0)
        return chain_insert(chain, chain_best_place(chain, type),
                            &(struct chain){.specs = {*wanted}, .count = 1}, error);
    struct filter_spec *spec = &chain->specs[index];
    if (spec->type != type) /* another version of a user's kernel */
        *spec = *wanted;
    for (int i = 0; i < filter_parameter_count(type); i++)
        if (wanted->values[i].given)
            spec->values[i] = wanted->values[i];
    filter_spec_complete(spec);
    return true;
}

bool command_place(struct call *call, struct error *error)
{
    struct chain chain = *controller_chain(call->controller), wanted;
    bool done = chain_parse_in(&wanted, call->arguments[0], call->folder, error);
    for (int i = 0; done && i < wanted.count; i++)
        done = place(&chain, &wanted.specs[i], error);
    done = done && call_switch_chain(call, &chain, error);
    chain_free(&wanted);
    return done;
}

static bool refuse_absent(const struct chain *chain, const char *name, struct error *error)
{
    return error_fail(error, "the chain %s has no %.80s; name one that it has",
                      chain_format(chain).text, name);
}

bool command_move(struct call *call, struct error *error)
{
    struct chain chain = *controller_chain(call->controller);
    int from = chain_find_last(&chain, call->arguments[0]);
    if (from < 0)
        return refuse_absent(&chain, call->arguments[0], error);
    long to;
    if (!text_to_integer(call->arguments[1], &to) || to < 1 || to > chain.count)
        return error_usage(error, "'%.80s' is not a place in the chain; use 1 to %d",
                           call->arguments[1], chain.count);
    struct chain moved = {.specs = {chain.specs[from]}, .count = 1};
    chain_remove(&chain, from);
    return chain_insert(&chain, (int)to - 1, &moved, error) &&
           call_switch_chain(call, &chain, error);
}

bool command_choose(struct call *call, struct error *error)
{
    const struct chain *chain = controller_chain(call->controller);
    struct chain scene = chain_part(chain, true), rest = chain_part(chain, false), chosen;
    bool done = chain_parse_in(&chosen, call->arguments[0], call->folder, error) &&
                (chain_equal(&chosen, &rest) || chain_add_to_scene(&scene, &chosen, error)) &&
                call_switch_chain(call, &scene, error);
    for (int i = 0; done && i < scene.count; i++)
        if (!scene.specs[i].type->sets_scene)
            call->controller->current = i;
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
    done = done && call_switch_chain(call, &chain, error);
    chain_free(&chain);
    return done;
}

bool command_remove(struct call *call, struct error *error)
{
    struct chain chain = *controller_chain(call->controller);
    const char *name = call->arguments[0];
    int index = name ? chain_find_last(&chain, name) : call->controller->current;
    if (index < 0 && !name)
        return call_say(call, "there is no filter to remove");
    if (index < 0)
        return refuse_absent(&chain, name, error);
    chain_remove(&chain, index);
    return call_switch_chain(call, &chain, error);
}

bool command_step_value(struct call *call, struct error *error)
{
    struct chain chain = *controller_chain(call->controller);
    int current = call->controller->current;
    struct chain measured = pipeline_measured_chain(call->controller->pipeline);
    if (current >= 0 && chain_step_filter(&measured.specs[current], call->option)) {
        chain.specs[current] = measured.specs[current];
        return call_switch_chain(call, &chain, error);
    }
    return call_say(call, chain.count == 0   ? "there is no filter to change"
                          : call->option > 0 ? "the filter goes no higher"
                                             : "the filter goes no lower");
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
        return call_switch_chain(call, starting, error);
    return chain_add_to_scene(&scene, &rest, error) && call_switch_chain(call, &scene, error);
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

/* Without a second argument it deletes the preset. */
bool command_rename(struct call *call, struct error *error)
{
    return presets_rename(call->controller->options, call->arguments[0], call->arguments[1],
                          error) &&
           tell_news(call, error);
}

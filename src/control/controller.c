#include "control/controller.h"

#include "base/text.h"
#include "control/settings/presets.h"
#include "filter/chain_edit.h"

static struct outcome *outcome_of(const struct controller *controller)
{
    return controller->pipeline->params.outcome;
}

void controller_free(struct controller *controller)
{
    microphone_free(&controller->microphone);
    chain_free(&controller->starting);
    chain_free(&controller->pinned);
    for (int i = 0; i < controller->toggled.count; i++)
        chain_free(&controller->toggled.entries[i].filter);
}

const struct chain *controller_chain(const struct controller *controller)
{
    return &controller->pipeline->chains[SIDE_MAIN];
}

void controller_set_split(struct controller *controller, bool on)
{
    struct chain left =
        controller->has_pin ? controller->pinned : chain_geometry(controller_chain(controller));
    pipeline_request_left(controller->pipeline, on ? &left : NULL);
}

static void request(struct controller *controller, const struct chain *chain)
{
    pipeline_request(controller->pipeline, chain);
    if (controller->pipeline->filtering.split)
        controller_set_split(controller, true);
}

static bool has_same_filters(const struct chain *a, const struct chain *b)
{
    bool same = a->count == b->count;
    for (int i = 0; same && i < a->count; i++)
        same = a->specs[i].type == b->specs[i].type;
    return same;
}

bool controller_set_chain(struct controller *controller, const struct chain *chain,
                          struct error *error)
{
    struct frame_shape shape = controller->pipeline->source.shape;
    if (!chain_check_length(chain, error) || !chain_reshape(chain, &shape, error))
        return false;
    if (!has_same_filters(chain, controller_chain(controller))) {
        controller->toggled.arrangement++;
        controller->current = chain->count - 1;
    }
    request(controller, chain);
    chain = controller_chain(controller);
    report_print_chain(&controller->pipeline->report, chain);
    notices_flash(&outcome_of(controller)->notices,
                  chain->count ? chain_title(chain).text : "no filter");
    return true;
}

/* Frees the change. `found` is whether it has been worked out; if not, its news say why. */
static bool follow(struct controller *controller, struct preset_change *change, bool found,
                   struct error *news)
{
    *news = change->news;
    bool done =
        found && (!change->switches || controller_set_chain(controller, &change->chain, news));
    chain_free(&change->chain);
    struct source *source = controller->pipeline->params.source;
    struct error refusal;
    if (!done)
        text_append(news->text, sizeof news->text, " (the running chain stays)");
    else if (change->controls[0] && source->set_controls &&
             !source->set_controls(source, change->controls, &refusal))
        text_append(news->text, sizeof news->text, "; its controls are not set: %s", refusal.text);
    controller->camera.changed |= done && change->controls[0];
    return done;
}

bool controller_choose_preset(struct controller *controller, const char *name, struct error *news)
{
    struct preset_change change = {.source = controller->pipeline->source.shape};
    return follow(controller, &change,
                  presets_choose(controller->options, name, &change, &change.news), news);
}

static void reread_presets(struct controller *controller)
{
    const struct pipeline_params *params = &controller->pipeline->params;
    struct preset_change change = {.source = controller->pipeline->source.shape};
    /* A signal that is meant for a call may reach every camfilter. */
    bool found = (params->live || params->source->origin.read_once || params->source->endless ||
                  error_fail(&change.news, "SIGHUP does not change the conversion of a file")) &&
                 presets_reread(controller->options, &change, &change.news);
    struct error news;
    bool done = follow(controller, &change, found, &news);
    notices_tell(&params->outcome->notices, done ? LOG_NOTICE : LOG_ERROR, "%s", news.text);
    memory_keep(&controller->memory, controller);
}

static void renew(struct controller *controller, struct resource *file)
{
    struct chain chain = {0};
    chain_copy(&chain, controller_chain(controller));
    /* A pinned chain keeps its version, to be compared with. */
    chain_renew(&chain, file);
    chain_renew(&controller->starting, file);
    for (int i = 0; i < controller->toggled.count; i++)
        chain_renew(&controller->toggled.entries[i].filter, file);
    request(controller, &chain);
    chain_free(&chain);
    if (!file->failed)
        notices_tell(&outcome_of(controller)->notices, LOG_NOTICE, "reloaded %s", file->path.text);
}

void controller_quit(struct controller *controller)
{
    const struct pipeline *pipeline = controller->pipeline;
    struct outcome *outcome = outcome_of(controller);
    if (!pipeline->params.live && !outcome->ending) {
        controller->interrupted = true;
        struct error error;
        error_set(&error, EXIT_FAILED, "interrupted after %ld frames; %s",
                  atomic_load(&pipeline->delivery.delivered),
                  pipeline->params.source->origin.read_once
                      ? "the output ends there"
                      : "an unfinished file is not kept, so run it again");
        outcome_note_failure(outcome, &error);
    }
    outcome_end(outcome);
}

double controller_poll(struct controller *controller)
{
    struct pipeline *pipeline = controller->pipeline;
    if (waiter_take_reread(&outcome_of(controller)->waiter))
        reread_presets(controller);
    struct resource *file = file_watcher_take(&pipeline->file_watcher);
    if (file)
        renew(controller, file);
    resource_release(&file);
    if (controller->wants_close) {
        controller->wants_close = false;
        viewer_release(&controller->viewer);
        viewer_close(&controller->viewer);
    }
    pipeline->readers.waived = (controller->viewer.window && controller->viewer.is_visitor) ||
                               recorder_needs_frames(&pipeline->recorder);
    /* Whoever has taken their picture away does not expect to be heard. */
    microphone_mute(&controller->microphone, pipeline->filtering.hidden ||
                                                 pause_is_on(&pipeline->pause) ||
                                                 !readers_want_frames(&pipeline->readers));
    return memory_poll(&controller->memory, controller);
}

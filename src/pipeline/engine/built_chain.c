#include "pipeline/engine/built_chain.h"

#include "analysis/analysis.h"
#include "filter/chain_plan.h"

#include <stdlib.h>

struct filter_spec step_part(const struct chain *chain, int index, int part)
{
    if (part == STEP_FILTER)
        return chain->specs[index];
    bool owned = chain_owns_analysis(chain, index, (enum analysis)part);
    return (struct filter_spec){.type = owned ? analysis_types[part] : NULL};
}

bool step_open(struct step *step, const struct filter_spec *spec, bool general,
               const struct compute *compute, struct error *error)
{
    *step = (struct step){0};
    for (int i = 0; i < STEP_PARTS; i++) {
        struct filter_spec part = step_part(&(struct chain){.specs = {*spec}, .count = 1}, 0, i);
        if (part.type && !filter_open(&step->parts[i], &part,
                                      general && part.type->has_general_program, compute, error))
            return false;
    }
    return true;
}

void step_close(struct step *step)
{
    for (int i = 0; i < STEP_PARTS; i++)
        filter_close(&step->parts[i]);
    filter_close(&step->pass);
}

bool step_enqueue(struct step *step, struct frame_context *frame, struct error *error)
{
    for (int i = 0; i < ANALYSES; i++) {
        struct filter *analysis = &step->parts[i];
        if (!analysis->spec.type || frame->analyses[i])
            continue;
        if (!filter_enqueue(analysis, frame, error))
            return false;
        frame->analyses[i] = analysis->buffers[0];
    }
    return filter_enqueue(&step->parts[STEP_FILTER], frame, error);
}

struct built_chain *built_chain_create(const struct chain *chain, struct error *error)
{
    struct built_chain *built = error_allocate(sizeof *built, error);
    if (built) {
        chain_copy(&built->chain, chain);
        built->text = chain_format(chain);
        built->title = chain_title(chain);
    }
    return built;
}

bool built_chain_prepare_pass(struct built_chain *built, int index, int length,
                              const struct compute *compute, struct error *error)
{
    struct filter *members[PASS_MAX_MEMBERS];
    for (int i = 0; i < length; i++)
        members[i] = &built->steps[index + i].parts[STEP_FILTER];
    return filter_prepare_pass(&built->steps[index].pass, members, length, compute, error);
}

void built_chain_free(struct built_chain **built)
{
    if (!*built)
        return;
    for (int i = 0; i < (*built)->chain.count; i++)
        step_close(&(*built)->steps[i]);
    chain_free(&(*built)->chain);
    free(*built);
    *built = NULL;
}

/* An analysis goes on from one that has looked at the same view, for whichever filter. */
static void inherit_analyses(struct built_chain *built, struct built_chain *former,
                             enum analysis kind)
{
    bool taken[CHAIN_CAPACITY] = {0};
    for (int i = 0; i < built->chain.count; i++) {
        struct filter *analysis = &built->steps[i].parts[kind];
        for (int k = 0; analysis->spec.type && k < former->chain.count; k++) {
            struct filter *before = &former->steps[k].parts[kind];
            if (!taken[k] && before->spec.type &&
                chain_moves_alike(&built->chain, i, &former->chain, k)) {
                filter_inherit(analysis, before);
                taken[k] = true;
                break;
            }
        }
    }
}

void built_chain_inherit(struct built_chain *built, struct built_chain *former)
{
    bool matched[CHAIN_CAPACITY] = {0}, taken[CHAIN_CAPACITY] = {0};
    built->segment = former->segment;
    for (enum analysis kind = 0; kind < ANALYSES; kind++)
        inherit_analyses(built, former, kind);
    /* Filters with the same values are paired first, and then the others of the same type. */
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < built->chain.count; i++) {
            for (int k = 0; !matched[i] && k < former->chain.count; k++) {
                const struct filter_spec *now = &built->chain.specs[i];
                const struct filter_spec *before = &former->chain.specs[k];
                if (taken[k] ||
                    (round == 0 ? !filter_spec_equal(now, before) : now->type != before->type))
                    continue;
                matched[i] = taken[k] = true;
                filter_inherit(&built->steps[i].parts[STEP_FILTER],
                               &former->steps[k].parts[STEP_FILTER]);
            }
        }
    }
}

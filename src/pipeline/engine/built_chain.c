#include "pipeline/engine/built_chain.h"

#include "analysis/analysis.h"

#include <stdlib.h>

struct filter_spec step_part(const struct filter_spec *spec, int part)
{
    if (part == STEP_FILTER)
        return *spec;
    return (struct filter_spec){.type = spec->type->needs[part] ? analysis_types[part] : NULL};
}

bool step_open(struct step *step, const struct filter_spec *spec, bool general,
               const struct compute *compute, struct error *error)
{
    *step = (struct step){0};
    for (int i = 0; i < STEP_PARTS; i++) {
        struct filter_spec part = step_part(spec, i);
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
}

bool step_analyse(struct step *step, struct frame_context *frame, struct error *error)
{
    for (int i = 0; i < ANALYSES; i++) {
        struct filter *analysis = &step->parts[i];
        if (!analysis->spec.type || frame->analyses[i])
            continue;
        if (!filter_enqueue(analysis, frame, error))
            return false;
        frame->analyses[i] = analysis->buffers[0];
    }
    return true;
}

bool step_enqueue(struct step *step, struct frame_context *frame, struct error *error)
{
    return step_analyse(step, frame, error) &&
           filter_enqueue(&step->parts[STEP_FILTER], frame, error);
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

void built_chain_inherit(struct built_chain *built, struct built_chain *former)
{
    bool matched[CHAIN_CAPACITY] = {0}, taken[CHAIN_CAPACITY] = {0};
    built->segment = former->segment;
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
                for (int part = 0; part < STEP_PARTS; part++)
                    filter_inherit(&built->steps[i].parts[part], &former->steps[k].parts[part]);
            }
        }
    }
}

#include "pipeline/engine/chain_run.h"

#include "base/numbers.h"
#include "filter/chain_plan.h"

#include <string.h>

/* For the current picture. The caller adds a target and the analyses. */
static struct frame_context context_for(const struct transit *transit, struct frame_shape shape)
{
    return (struct frame_context){.queue = transit->queue,
                                  .from = &transit->current.surface,
                                  .time = transit->input->time,
                                  .pixel_aspect = shape.pixel_aspect,
                                  .notices = transit->processor->notices,
                                  .live = transit->processor->live,
                                  .transparent = transit->current.form != FORM_OPAQUE};
}

/* What the first branch has found out about the same picture, or NULL. */
static cl_mem find_shared(const struct transit *transit, const struct branch *branch, int place,
                          enum analysis kind)
{
    const struct branch *first = transit->branches;
    const struct chain *own = &branch->job->chain->chain, *other = &first->job->chain->chain;
    for (int i = 0; branch != first && i < other->count; i++)
        if (first->analyses[i][kind] && chain_analyses_agree(own, place, other, i, kind))
            return first->analyses[i][kind];
    return NULL;
}

/* Runs the analyses of this kind that look at the input of the filter at `place`. */
static bool analyse(struct transit *transit, struct branch *branch, int place, enum analysis kind,
                    struct frame_shape shape, struct error *error)
{
    struct built_chain *built = branch->job->chain;
    for (int i = place; i < built->chain.count; i++) {
        struct filter *analysis = &built->steps[i].parts[kind];
        if (!analysis->spec.type || chain_analysed_place(&built->chain, i, kind) != place)
            continue;
        cl_mem *result = &branch->analyses[place][kind];
        *result = find_shared(transit, branch, place, kind);
        if (*result) {
            analysis->age = 0; /* It misses this frame. */
            return true;
        }
        struct frame_context frame = context_for(transit, shape);
        memcpy(frame.analyses, branch->analyses[place], sizeof frame.analyses);
        transit->queue->span = &branch->parts[i][kind];
        bool done = filter_enqueue(analysis, &frame, error);
        *result = analysis->buffers[0];
        return done;
    }
    return true;
}

/* A view that follows people is the same on both sides of a split, whenever each side began. */
static void line_up_with_first(const struct transit *transit, struct branch *branch, int index)
{
    const struct built_chain *first = transit->branches->job->chain;
    struct built_chain *own = branch->job->chain;
    const struct filter_spec *spec = &own->chain.specs[index];
    if (own == first || !spec->type->moves_pixels || !spec->type->needs[ANALYSIS_PEOPLE])
        return;
    for (int i = 0; i < first->chain.count; i++)
        if (filter_spec_equal(spec, &first->chain.specs[i]) &&
            chain_analyses_agree(&own->chain, index, &first->chain, i, ANALYSIS_PEOPLE))
            filter_imitate(&own->steps[index].parts[STEP_FILTER],
                           &first->steps[i].parts[STEP_FILTER]);
}

/* The mask of the frame before, if only what is inside it will be seen of this filter's result. */
static cl_mem find_last_shown(const struct built_chain *built, int index, struct frame_shape shape)
{
    int hider = chain_room_hider(&built->chain, index);
    if (hider < 0)
        return NULL;
    const struct filter *mask = &built->steps[hider].parts[ANALYSIS_MASK];
    bool is_current = mask->age > 0 && mask->input_size.width == shape.width &&
                      mask->input_size.height == shape.height;
    return is_current ? mask->buffers[0] : NULL;
}

static struct frame_context context_of_step(const struct transit *transit,
                                            const struct branch *branch, int index,
                                            struct frame_shape shape)
{
    const struct chain *chain = &branch->job->chain->chain;
    struct frame_context frame = context_for(transit, shape);
    frame.enlargement = chain_enlargement(chain, index, transit->input->shape);
    frame.last_shown = find_last_shown(branch->job->chain, index, shape);
    for (enum analysis kind = 0; kind < ANALYSES; kind++)
        if (chain->specs[index].type->needs[kind])
            frame.analyses[kind] = branch->analyses[chain_analysed_place(chain, index, kind)][kind];
    return frame;
}

/* A user's kernel does not say what it does, so it is tried. One that changes each pixel where it
 * is leaves alpha as it was. */
static bool find_alpha_use(struct transit *transit, struct step *step,
                           const struct frame_context *frame, enum alpha_use *use,
                           struct error *error)
{
    struct filter *filter = &step->parts[STEP_FILTER];
    *use = filter_alpha_use(&filter->spec);
    for (int i = 1; i < step->pass.member_count && *use == ALPHA_MOVED; i++)
        *use = filter_alpha_use(&step->pass.members[i]->spec);
    if (!filter->spec.type->from_user || !frame->transparent)
        return true;
    struct dimensions size = {frame->from->width, frame->from->height};
    if ((step->tested_size.width != size.width || step->tested_size.height != size.height) &&
        !transparency_test_spreading(&transit->processor->transparency, filter, frame,
                                     &step->spreads, error))
        return false;
    step->tested_size = size;
    *use = step->spreads ? ALPHA_IGNORED : ALPHA_KEPT;
    return true;
}

/* Takes `shape` through the filter at `index`, or through all members of its pass, which are
 * brought up to date on the way. */
static bool update_members(struct transit *transit, struct branch *branch, int index,
                           struct frame_shape *shape, struct error *error)
{
    struct built_chain *built = branch->job->chain;
    struct filter *pass = &built->steps[index].pass;
    if (pass->member_count == 0)
        return filter_reshape(&built->chain.specs[index], shape, error);
    struct surface from = transit->current.surface;
    for (int i = 0; i < pass->member_count; i++) {
        struct frame_context frame = context_of_step(transit, branch, index + i, *shape);
        if (!filter_reshape(&pass->members[i]->spec, shape, error))
            return false;
        struct surface to = {.width = shape->width, .height = shape->height};
        frame.from = &from;
        frame.to = &to;
        transit->queue->span = &branch->parts[index + i][STEP_FILTER];
        if (!filter_update_member(pass, i, &frame, error))
            return false;
        from = to;
    }
    return true;
}

/* Gives the picture the form that the step takes, and runs the analyses that look at it. */
static bool prepare_input(struct transit *transit, struct branch *branch, int index,
                          struct frame_shape shape, enum alpha_use *use, struct error *error)
{
    if (!analyse(transit, branch, index, ANALYSIS_PEOPLE, shape, error) ||
        !analyse(transit, branch, index, ANALYSIS_MASK, shape, error))
        return false;
    transit->queue->span = &branch->parts[index][STEP_FILTER];
    struct frame_context frame = context_of_step(transit, branch, index, shape);
    if (!find_alpha_use(transit, &branch->job->chain->steps[index], &frame, use, error))
        return false;
    enum alpha_form form = *use == ALPHA_KEPT ? FORM_STRAIGHT : FORM_PREMULTIPLIED;
    if (*use != ALPHA_MOVED && !transit_change_form(transit, &transit->current, form, NULL, error))
        return false;
    return analyse(transit, branch, index, ANALYSIS_EXTREMES, shape, error);
}

static bool enqueue_step(struct transit *transit, struct branch *branch, int index,
                         struct frame_shape *shape, struct error *error)
{
    struct built_chain *built = branch->job->chain;
    struct step *step = &built->steps[index];
    enum alpha_use use;
    if (!prepare_input(transit, branch, index, *shape, &use, error))
        return false;
    line_up_with_first(transit, branch, index);
    struct frame_context frame = context_of_step(transit, branch, index, *shape);
    struct picture_state next = transit->current;
    next.is_cleared &= use == ALPHA_MOVED;
    if (filter_makes_transparent(&built->chain.specs[index]))
        next = (struct picture_state){next.surface, FORM_STRAIGHT, .is_cleared = true};
    frame.to = &next.surface;
    bool last = index + step_length(step) == built->chain.count;
    if (!update_members(transit, branch, index, shape, error) ||
        !transit_next_target(transit, branch, *shape, last, &next, error))
        return false;

    struct filter *filter = step->pass.member_count ? &step->pass : &step->parts[STEP_FILTER];
    transit->queue->span = &branch->passes[index];
    bool done = frame.transparent && use == ALPHA_IGNORED
                    ? transparency_filter(&transit->processor->transparency, filter, &frame, error)
                    : filter_enqueue(filter, &frame, error);
    transit->current = next;
    return done;
}

bool chain_run_enqueue(struct transit *transit, struct branch *branch, struct error *error)
{
    struct built_chain *built = branch->job->chain;
    for (int i = 0; transit->input->segment != built->segment && i < built->chain.count; i++)
        for (int part = 0; part < STEP_PARTS; part++)
            built->steps[i].parts[part].age = 0;
    built->segment = transit->input->segment;
    struct frame_shape shape = transit->input->shape;
    for (int i = 0; i < built->chain.count; i += step_length(&built->steps[i]))
        if (!enqueue_step(transit, branch, i, &shape, error))
            return false;
    return true;
}

void chain_run_take_times(struct branch *branch, struct stage_times *times)
{
    const struct built_chain *built = branch->job->chain;
    for (int i = 0; i < built->chain.count; i++) {
        int members = step_length(&built->steps[i]);
        double share = span_take_ms(&branch->passes[i]) / members;
        for (int k = 0; k < members; k++)
            times->each_ms[i + k] += share;
        for (int part = 0; part < STEP_PARTS; part++)
            times->each_ms[i] += span_take_ms(&branch->parts[i][part]);
        times->filter_ms += times->each_ms[i];
    }
}

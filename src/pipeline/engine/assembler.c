#include "pipeline/engine/assembler.h"

#include "filter/chain_plan.h"
#include "pipeline/engine/trial.h"

/* A user's code never runs in a live process before it has run in a child. */
static bool needs_child(const struct assembler *assembler, const struct filter *filter,
                        enum effort effort)
{
    const struct device *device = &assembler->compute->device;
    if (filter->spec.type->from_user)
        return assembler->live || effort >= BUILD_BESIDE_FRAMES;
    return effort >= BUILD_BESIDE_FRAMES &&
           (device_is_pocl(device) || device->nvidia_generation > 0);
}

/* A user's general program may well not compile. The filter is then left without kernels. */
static bool build(struct assembler *assembler, struct filter *filter, enum effort effort,
                  struct error *error)
{
    const struct compute *compute = assembler->compute;
    bool from_user = filter->spec.type->from_user;
    cl_program program = filter_load(filter, compute);
    enum trial_result trial = !program && needs_child(assembler, filter, effort)
                                  ? trial_run_in_child(compute, filter, error)
                                  : TRIAL_PASSED;
    if (trial != TRIAL_PASSED && from_user && filter->general) {
        programs_keep(&assembler->programs, filter, NULL);
        return true;
    }
    if (trial == TRIAL_FATAL || (!program && !(program = filter_build(filter, compute, error))))
        return false;
    /* A conversion's first frame is its trial, where a kernel that never ends is noticed. */
    bool untried = from_user && !assembler->live;
    if (filter_attach(filter, program, error) && (untried || trial_run(compute, filter, error))) {
        programs_keep(&assembler->programs, filter, program);
        return true;
    }
    clReleaseProgram(program);
    return false;
}

/* Succeeds without giving the filter its kernels where that takes more effort than is allowed. */
static bool open_program(struct assembler *assembler, struct filter *filter,
                         const struct filter_spec *spec, bool general, enum effort effort,
                         struct error *error)
{
    bool known;
    return filter_prepare(filter, spec, general, assembler->compute, error) &&
           programs_attach(&assembler->programs, filter, &known, error) &&
           (known || effort == ONLY_KEPT || build(assembler, filter, effort, error));
}

/* Takes the special program if it can, or else the general one. */
static bool open_filter(struct assembler *assembler, struct filter *filter,
                        const struct filter_spec *spec, enum effort effort, struct error *error)
{
    struct filter other = {0};
    bool done = open_program(assembler, filter, spec, false, effort, error) &&
                (!assembler->live || !spec->type->has_general_program ||
                 open_program(assembler, &other, spec, true, effort, error));
    if (done && !filter->kernels[0] && other.kernels) {
        filter_close(filter);
        *filter = other;
    } else {
        filter_close(&other);
    }
    return done && filter->kernels[0];
}

static bool open_step(struct assembler *assembler, struct built_chain *built, int index,
                      enum effort effort, struct error *error)
{
    /* The filter comes first, since its child process builds the analyses too. */
    for (int part = STEP_FILTER; part >= 0; part--) {
        struct filter_spec spec = step_part(&built->chain, index, part);
        enum effort here = part == STEP_FILTER || effort == ONLY_KEPT ? effort : BUILD;
        if (spec.type &&
            !open_filter(assembler, &built->steps[index].parts[part], &spec, here, error))
            return false;
    }
    return true;
}

/* A live run does not wait for a pass: its members run alone until it is built. */
static bool open_pass(struct assembler *assembler, struct built_chain *built, int index, int length,
                      enum effort effort, struct error *error)
{
    struct filter *pass = &built->steps[index].pass;
    bool known;
    if (!built_chain_prepare_pass(built, index, length, assembler->compute, error) ||
        !programs_attach(&assembler->programs, pass, &known, error))
        return false;
    if (known)
        return true;
    if (!assembler->live || effort == BUILD_FASTEST)
        return effort != ONLY_KEPT && build(assembler, pass, effort, error);
    filter_close(pass);
    built->lacks_passes = true;
    return true;
}

struct built_chain *assembler_make(struct assembler *assembler, const struct chain *chain,
                                   enum effort effort, struct error *error)
{
    struct built_chain *built = built_chain_create(chain, error);
    bool done = built != NULL;
    for (int i = 0; done && i < chain->count; i++)
        done = open_step(assembler, built, i, effort, error);
    for (int i = 0, length; done && i < chain->count; i += length) {
        length = chain_pass_length(chain, i);
        done = length == 1 || open_pass(assembler, built, i, length, effort, error);
    }
    if (!done)
        built_chain_free(&built);
    return built;
}

#include "pipeline/engine/assembler.h"

#include "filter/chain_plan.h"
#include "pipeline/engine/transparency.h"
#include "pipeline/engine/trial.h"

struct task {
    enum effort effort;
    const struct filter *tried; /* what a child process is to try, if not the filter being built */
    bool had_child;
};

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
static bool build(struct assembler *assembler, struct filter *filter, struct task *task,
                  struct error *error)
{
    const struct compute *compute = assembler->compute;
    bool from_user = filter->spec.type->from_user;
    cl_program program = filter_load(filter, compute);
    enum trial_result trial = TRIAL_PASSED;
    if (!program && needs_child(assembler, filter, task->effort)) {
        trial = trial_run_in_child(compute, task->tried ? task->tried : filter, error);
        task->had_child = true;
    }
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
                         const struct filter_spec *spec, bool general, struct task *task,
                         struct error *error)
{
    bool known;
    return filter_prepare(filter, spec, general, assembler->compute, error) &&
           programs_attach(&assembler->programs, filter, &known, error) &&
           (known || task->effort == ONLY_KEPT || build(assembler, filter, task, error));
}

/* Takes the special program if it can, or else the general one. */
static bool open_filter(struct assembler *assembler, struct filter *filter,
                        const struct filter_spec *spec, struct task *task, struct error *error)
{
    struct filter other = {0};
    bool done = open_program(assembler, filter, spec, false, task, error) &&
                (!assembler->live || !spec->type->has_general_program ||
                 open_program(assembler, &other, spec, true, task, error));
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
    struct filter *parts = built->steps[index].parts;
    struct task task = {.effort = effort};
    if (!open_filter(assembler, &parts[STEP_FILTER], &built->chain.specs[index], &task, error))
        return false;
    /* A filter's child process builds its analyses too, so one is enough. */
    task.tried = &parts[STEP_FILTER];
    if (task.had_child || (task.tried->spec.type->from_user && effort != ONLY_KEPT))
        task.effort = BUILD;
    for (int part = ANALYSES - 1; part >= 0; part--) {
        struct filter_spec spec = step_part(&built->chain, index, part);
        if (spec.type && !open_filter(assembler, &parts[part], &spec, &task, error))
            return false;
    }
    /* A value that makes the picture transparent must not have the filter thread compile. */
    struct filter ahead = {0};
    bool done = !assembler->live || !task.tried->spec.type->makes_transparent ||
                open_filter(assembler, &ahead, &(struct filter_spec){.type = &transparency_program},
                            &task, error);
    filter_close(&ahead);
    return done;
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
        return effort != ONLY_KEPT &&
               build(assembler, pass, &(struct task){.effort = effort}, error);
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

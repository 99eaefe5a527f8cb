#include "pipeline/engine/trial.h"

#include "base/random.h"
#include "base/system.h"
#include "filter/chain_plan.h"
#include "filter/kinds/user/user_kernel.h"
#include "pipeline/engine/transparency.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>

/* A textbook kernel's work-groups depend on the size, and this has those of usual frames. */
static const struct dimensions user_size = {640, 360};

/* A busy machine stretches the second limit but not the first. A GPU may use no processor time. */
enum { LIMIT_PROCESSOR_SECONDS = 8, LIMIT_SECONDS = 30 };

/* Every filter takes any size to any size that is no larger, whatever its values. */
static bool run_once(const struct compute *compute, struct filter *filter, struct dimensions input,
                     struct dimensions output, struct error *error)
{
    struct queue queue = {0};
    struct surface from = {0}, to = {0};
    struct frame_context frame = {.queue = &queue, .from = &from, .to = &to};
    size_t bytes = (size_t)input.width * (size_t)input.height * 4;
    uint8_t *pixels = error_allocate(bytes, error);
    uint64_t random = 1;
    for (size_t i = 0; pixels && i < bytes; i++)
        pixels[i] = (uint8_t)random_below(&random, 256);
    bool done = pixels && queue_open(&queue, compute, error) &&
                surface_reserve(&from, compute, input.width, input.height, error) &&
                surface_reserve(&to, compute, output.width, output.height, error) &&
                surface_upload(&from, &queue, pixels, error);
    size_t analysis_bytes = sizeof(float) * PEOPLE_COLUMNS * PEOPLE_ROWS +
                            (size_t)mask_pitch(input.width) * (size_t)input.height;
    /* Zeros do for the results of all analyses, since nothing looks at the picture. */
    void *zeros = done ? error_allocate(analysis_bytes, error) : NULL;
    cl_int status = CL_SUCCESS;
    cl_mem analysed = zeros ? clCreateBuffer(compute->context, CL_MEM_COPY_HOST_PTR, analysis_bytes,
                                             zeros, &status)
                            : NULL;
    done = zeros && opencl_check(status, "allocate a filter's memory", error);
    for (int i = 0; i < ANALYSES; i++)
        frame.analyses[i] = analysed;
    for (int i = 0; done && i < filter->member_count; i++) {
        done = filter_update_member(filter, i, &frame, error);
        filter->members[i]->input_size = (struct dimensions){0};
    }
    done = done && filter_enqueue(filter, &frame, error) && queue_finish(&queue, error);
    filter->input_size = (struct dimensions){0};
    queue_close(&queue);
    surface_release(&from);
    surface_release(&to);
    opencl_release_memory(&analysed);
    free(zeros);
    free(pixels);
    return done;
}

bool trial_run(const struct compute *compute, struct filter *filter, struct error *error)
{
    struct dimensions size = filter->spec.type->from_user ? user_size : (struct dimensions){1, 1};
    /* Halving has a kernel of its own. */
    return run_once(compute, filter, size, size, error) &&
           (!filter->spec.type->reshape ||
            run_once(compute, filter, (struct dimensions){2, 2}, size, error));
}

enum trial_result trial_run_in_child(const struct compute *compute, const struct filter *filter,
                                     struct error *error)
{
    char device[16];
    snprintf(device, sizeof device, "%d", compute->device.index);
    /* The child gets a user's text from us, since the file may have changed again. */
    struct chain chain = {.specs = {filter->spec}, .count = 1};
    for (int i = 0; i < filter->member_count; i++) {
        chain.specs[i] = filter->members[i]->spec;
        chain.count = i + 1;
    }
    struct resource piped = {.path.text = "/dev/stdin"};
    const char *input = "";
    if (filter->spec.type->from_user) {
        input = user_kernel_of(&filter->spec)->text;
        chain.specs->values[0].file = &piped;
    }
    struct chain_text text = chain_format(&chain);
    int status = system_run_self(
        (char *[]){"camfilter", "--try-program", filter->general ? "general" : "special",
                   "--device", device, "--memory", (char *)memory_layout_name(compute->memory),
                   "--filter", text.text, NULL},
        input);
    if (!filter->spec.type->from_user)
        return status == 0 ? TRIAL_PASSED : TRIAL_FAILED;
    const struct resource *file = filter->spec.values[0].file;
    int number = status > 0 && WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (number == SIGPROF || number == SIGALRM)
        error_set(error, EXIT_FAILED,
                  "%s did not finish a small picture in %d seconds; look for an endless loop",
                  file->path.text, LIMIT_PROCESSOR_SECONDS);
    else if (number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGTRAP)
        error_set(error, EXIT_FAILED,
                  "%s crashed in a trial; look for a stray index or pointer, or an endless loop",
                  file->path.text);
    else
        return status == 0 ? TRIAL_PASSED : TRIAL_FAILED;
    return TRIAL_FATAL;
}

static bool try_pass(struct built_chain *built, const struct compute *compute, struct error *error)
{
    struct filter *pass = &built->steps->pass;
    cl_program program =
        built_chain_prepare_pass(built, 0, chain_pass_length(&built->chain, 0), compute, error)
            ? filter_build(pass, compute, error)
            : NULL;
    bool done = program && filter_attach(pass, program, error) && trial_run(compute, pass, error);
    if (program)
        clReleaseProgram(program);
    return done;
}

static bool try_transparency(const struct compute *compute, struct error *error)
{
    struct filter filter;
    bool done = filter_open(&filter, &(struct filter_spec){.type = &transparency_program}, false,
                            compute, error) &&
                trial_run(compute, &filter, error);
    filter_close(&filter);
    return done;
}

bool trial_serve(const struct compute_params *params, const struct chain *chain,
                 const char *program, struct error *error)
{
    struct compute compute;
    struct built_chain *built = NULL;
    bool done = compute_open(&compute, params, error) && chain->count > 0 &&
                (built = built_chain_create(chain, error));
    for (int i = 0; done && i < chain->count; i++)
        done = step_open(&built->steps[i], &chain->specs[i], strcmp(program, "general") == 0,
                         &compute, error);
    if (done && chain->specs->type->from_user) {
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = LIMIT_PROCESSOR_SECONDS},
                  NULL);
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_sec = LIMIT_SECONDS}, NULL);
    }
    for (int i = 0; done && i < STEP_PARTS; i++) {
        struct filter *part = &built->steps->parts[i];
        done = !part->spec.type || trial_run(&compute, part, error);
    }
    done = done && (chain_pass_length(chain, 0) == 1 || try_pass(built, &compute, error));
    done = done && (!chain->specs->type->makes_transparent || try_transparency(&compute, error));
    built_chain_free(&built);
    compute_close(&compute);
    return done;
}

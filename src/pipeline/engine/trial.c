#include "pipeline/engine/trial.h"

#include "base/random.h"
#include "base/system.h"
#include "filter/kinds/user/user_kernel.h"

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
    /* Any memory does for the results of analyses, since nothing looks at the picture. */
    for (int i = 0; done && i < ANALYSES; i++)
        if (filter->spec.type->needs[i])
            done = (frame.analyses[i] = queue_scratch(&queue, analysis_bytes, error)) != NULL;
    done = done && filter_enqueue(filter, &frame, error) && queue_finish(&queue, error);
    filter->input_size = (struct dimensions){0};
    queue_close(&queue);
    surface_release(&from);
    surface_release(&to);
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

bool trial_serve(const struct compute_params *params, const struct chain *chain,
                 const char *program, struct error *error)
{
    struct compute compute;
    struct step step = {0};
    bool done = compute_open(&compute, params, error) && chain->count > 0 &&
                step_open(&step, chain->specs, strcmp(program, "general") == 0, &compute, error);
    if (done && chain->specs->type->from_user) {
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = LIMIT_PROCESSOR_SECONDS},
                  NULL);
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_sec = LIMIT_SECONDS}, NULL);
    }
    for (int i = 0; done && i < STEP_PARTS; i++)
        done = !step.parts[i].spec.type || trial_run(&compute, &step.parts[i], error);
    step_close(&step);
    compute_close(&compute);
    return done;
}

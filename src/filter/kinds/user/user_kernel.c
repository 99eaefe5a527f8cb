#include "filter/kinds/user/user_kernel.h"

#include "base/text_file.h"
#include "filter/kinds/user/declarations.h"
#include "filter/kinds/user/textbook.h"
#include "filter/kinds/user/translation.h"

#include <stdlib.h>
#include <string.h>

extern const struct filter_type filter_kernel;

/* The general program reads the parameters from this buffer. */
static bool make_values(struct filter *filter, const struct queue *queue, struct error *error)
{
    struct launch words = {0};
    for (int i = 1; i < FILTER_MAX_PARAMETERS; i++) {
        if (filter->spec.type->parameters[i].kind == PARAMETER_WHOLE)
            launch_add(&words, (int)filter->spec.values[i].number);
        else
            launch_add_float(&words, filter->spec.values[i].number);
    }
    return filter_make_buffer(filter, USER_VALUES, queue, sizeof words.values, words.values, error);
}

static bool enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    if (filter->general && filter->changed && !make_values(filter, frame->queue, error))
        return false;
    if (user_kernel_of(&filter->spec)->argument_count > 0)
        return textbook_enqueue(filter, frame, error);
    struct launch launch = filter_launch(filter, frame);
    launch.memory[2] = filter->general ? filter->buffers[USER_VALUES] : NULL;
    if (filter->spec.type->needs[ANALYSIS_MASK])
        launch.memory[2 + filter->general] = frame->analyses[ANALYSIS_MASK];
    return queue_launch(frame->queue, &launch, error);
}

/* Whether the file compiles shows when it is built. */
static bool read_kernel(struct resource *file, struct error *error)
{
    struct user_kernel *kernel = (struct user_kernel *)file;
    kernel->type = filter_kernel;
    kernel->text = text_file_read(
        &(struct text_file){file->path.text, "the kernel",
                            "check the path, or start one with --new-kernel", USER_MAX_BYTES},
        error);
    if (!kernel->text || !((kernel->code = strdup(kernel->text)) || error_memory(error)) ||
        !declarations_read(kernel, error))
        return false;
    bool textbook = kernel->argument_count > 0;
    kernel->kernel_names[0] = textbook ? kernel->function : "camfilter_pixels";
    kernel->kernel_names[1] = textbook ? "camfilter_finish" : NULL;
    kernel->type.kernel_names = kernel->kernel_names;
    kernel->type.has_general_program = filter_parameter_count(&kernel->type) > 1;
    file->type = &kernel->type;
    return filter_check_model(&kernel->type, file->path.text, error);
}

static void free_kernel(struct resource *file)
{
    free(((struct user_kernel *)file)->text);
    free(((struct user_kernel *)file)->code);
}

static const struct resource_kind kernel_file = {
    .bytes = sizeof(struct user_kernel), .read = read_kernel, .free = free_kernel};

const struct filter_type filter_kernel = {
    .name = "kernel",
    .title = "Kernel",
    .help = "your own OpenCL filter, which reloads when it is saved; see --new-kernel",
    .aliases = {"opencl", "program_opencl"},
    .parameters = {{"file", "its source; the parameters that it declares may follow",
                    PARAMETER_FILE, .words = {"a path"}, .file_kind = &kernel_file}},
    .buffer_count = USER_BUFFERS,
    .alpha = ALPHA_IGNORED,
    .write_source = translation_write,
    .enqueue = enqueue,
    .from_user = true,
    .reword = translation_reword,
};

#include "filter/user/user_kernel.h"

#include "base/text.h"
#include "base/text_file.h"
#include "filter/chain_words.h"
#include "filter/user/declarations.h"
#include "filter/user/textbook.h"
#include "filter/user/translation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const struct filter_type filter_kernel = {
    .name = "kernel",
    .title = "Kernel",
    .help = "your own OpenCL filter, which reloads when it is saved; see --new-kernel",
    .aliases = {"opencl", "program_opencl"},
    .parameters = {{"file", "its source; the parameters that it declares may follow",
                    PARAMETER_FILE, .words = {"a path"}}},
};

static bool read_file(struct user_kernel *kernel, struct error *error)
{
    struct text_file file = {kernel->path.text, "the kernel",
                             "check the path, or start one with --new-kernel", USER_MAX_BYTES};
    kernel->text = text_file_read(&file, error);
    return kernel->text && ((kernel->code = strdup(kernel->text)) || error_memory(error));
}

static bool give_names(struct user_kernel *kernel, struct error *error)
{
    size_t capacity = 2 * strlen(kernel->path.text) + sizeof "kernel=";
    kernel->type.name = kernel->name = error_allocate(capacity, error);
    if (!kernel->name)
        return false;
    text_append(kernel->name, capacity, "kernel=");
    chain_words_append(kernel->name, capacity, kernel->path.text);
    text_append(kernel->title, USER_NAME, "Kernel %s", path_name(kernel->path.text));
    text_mend(kernel->title);
    kernel->type.title = kernel->title;
    return true;
}

struct user_kernel *user_kernel_load(const char *path, struct error *error)
{
    struct user_kernel *kernel = error_allocate(sizeof *kernel, error);
    if (!kernel || !path_print(&kernel->path, error, "%s", path) || !read_file(kernel, error) ||
        !give_names(kernel, error) || !declarations_read(kernel, error)) {
        user_kernel_free(kernel);
        return NULL;
    }
    struct filter_type *type = &kernel->type;
    bool textbook = kernel->argument_count > 0;
    type->write_source = translation_write;
    type->reword = translation_reword;
    type->enqueue = textbook ? textbook_enqueue : filter_enqueue_blocks;
    type->kernel_names[0] = textbook ? kernel->function : "camfilter_pixels";
    type->kernel_names[1] = textbook ? "camfilter_finish" : NULL;
    type->alpha = ALPHA_IGNORED;
    type->from_user = true;
    return kernel;
}

void user_kernel_free(struct user_kernel *kernel)
{
    while (kernel) {
        struct user_kernel *newer = atomic_load(&kernel->newer);
        free(kernel->text);
        free(kernel->code);
        free(kernel->name);
        free(kernel);
        kernel = newer;
    }
}

struct user_kernel *user_kernel_of(const struct filter_spec *spec)
{
    return spec->type && spec->type->from_user ? (struct user_kernel *)spec->type : NULL;
}

struct filter_spec user_kernel_respecify(const struct filter_spec *spec,
                                         const struct user_kernel *version)
{
    struct filter_spec result = {.type = &version->type};
    for (int i = 0; i < filter_parameter_count(result.type); i++) {
        const struct filter_parameter *parameter = &result.type->parameters[i];
        double value = parameter->preset;
        for (int k = 0; k < filter_parameter_count(spec->type); k++) {
            const struct filter_parameter *former = &spec->type->parameters[k];
            if (strcmp(former->name, parameter->name) == 0 && spec->values[k] != former->preset)
                value =
                    parameter->kind == PARAMETER_WHOLE ? round(spec->values[k]) : spec->values[k];
        }
        result.values[i] = fmin(fmax(value, parameter->minimum), parameter->maximum);
    }
    return result;
}

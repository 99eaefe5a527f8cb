#include "source/standard_input.h"

#include "base/path.h"
#include "base/system.h"

#include <unistd.h>

bool standard_input_check(struct error *error)
{
    return !isatty(STDIN_FILENO) ||
           error_usage(error, "standard input is a terminal; pipe frames into it");
}

struct source *standard_input_create_source(const struct source_params *params, size_t bytes,
                                            struct error *error)
{
    struct source *source = standard_input_check(error) ? error_allocate(bytes, error) : NULL;
    if (!source)
        return NULL;
    static const char *const file = SOURCE_STANDARD_INPUT;
    bool stored = path_is_file(file);
    *source = (struct source){
        .name = "standard input",
        .shape = params->shape,
        .rate = source_rate_or_default(params->rate),
        .stored = stored,
        .origin = {.files = &file, .file_count = 1, .read_once = !stored},
    };
    system_widen_pipe(STDIN_FILENO);
    return source;
}

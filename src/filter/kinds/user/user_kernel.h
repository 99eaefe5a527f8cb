/* The `kernel` filter: one version of a user's file, as a filter type of its own. */
#pragma once

#include "filter/filter.h"

enum { USER_MAX_BYTES = 256 << 10, USER_NAME = 64, USER_MAX_ARGUMENTS = 8 };

/* The filter's buffers. The last two are images for a textbook kernel to write and to read. */
enum { USER_VALUES, USER_DRAWN, USER_GIVEN, USER_BUFFERS };

enum user_argument {
    ARGUMENT_SOURCE,
    ARGUMENT_TARGET,
    ARGUMENT_SAMPLER,
    ARGUMENT_WIDTH,
    ARGUMENT_HEIGHT
};

/* The type's first parameter is the file, and those that the file declares follow. */
struct user_kernel {
    struct resource file;
    struct filter_type type;
    char *text; /* with plain line ends and no byte-order mark */
    char *code; /* the same with spaces for its comments and strings */

    struct user_declaration {
        char name[USER_NAME];
        size_t begin; /* of its line in the text */
    } declarations[FILTER_MAX_PARAMETERS];

    /* For a textbook kernel. A per-pixel function has no arguments here. */
    char function[USER_NAME];
    enum user_argument arguments[USER_MAX_ARGUMENTS];
    int argument_count;
    bool uses_groups;

    const char *kernel_names[3];
};

static inline const struct user_kernel *user_kernel_of(const struct filter_spec *spec)
{
    return (const struct user_kernel *)spec->values[0].file;
}

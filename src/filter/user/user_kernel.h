/* The `kernel` filter: one version of a user's file, as a filter type of its own. */
#pragma once

#include "base/path.h"
#include "filter/filter.h"

#include <stdatomic.h>

enum { USER_MAX_BYTES = 256 << 10, USER_NAME = 64, USER_MAX_ARGUMENTS = 8 };

enum user_argument {
    ARGUMENT_SOURCE,
    ARGUMENT_TARGET,
    ARGUMENT_SAMPLER,
    ARGUMENT_WIDTH,
    ARGUMENT_HEIGHT
};

/* Constant once loaded, but for `newer`. Chains are copied freely, so all versions of a file stay
 * until the first is freed. */
struct user_kernel {
    struct filter_type type;
    struct path path;
    char *text; /* with plain line ends and no byte-order mark */
    char *code; /* the same with spaces for its comments and strings */
    char *name; /* as -f takes it */
    char title[USER_NAME];

    struct user_declaration {
        char name[USER_NAME];
        size_t begin; /* of its line in the text */
    } declarations[FILTER_MAX_PARAMETERS];

    /* For a textbook kernel. A per-pixel function has no arguments here. */
    char function[USER_NAME];
    enum user_argument arguments[USER_MAX_ARGUMENTS];
    int argument_count;
    bool uses_groups;

    _Atomic(struct user_kernel *) newer; /* the next version that has been built */
};

/* Reads the file and its declarations. Whether it compiles shows when it is built. */
struct user_kernel *user_kernel_load(const char *path, struct error *error);
/* With its newer versions. Accepts NULL. */
void user_kernel_free(struct user_kernel *kernel);

/* NULL for any other filter. */
struct user_kernel *user_kernel_of(const struct filter_spec *spec);

/* The spec for another version of its file. Values that were not the presets carry over by name,
 * within the new bounds. */
struct filter_spec user_kernel_respecify(const struct filter_spec *spec,
                                         const struct user_kernel *version);

/* Running a new program once, before any frame depends on it. Some drivers finish compiling only
 * at the first launch, and a user's kernel may crash or never end. */
#pragma once

#include "pipeline/engine/built_chain.h"

bool trial_run(const struct compute *compute, struct filter *filter, struct error *error);

enum trial_result { TRIAL_PASSED, TRIAL_FAILED, TRIAL_FATAL };

/* Builds and runs the filter in a child process. PoCL and NVIDIA's driver stall all queues of a
 * process while they generate code, and the child leaves that code in their cache. With
 * TRIAL_FATAL the kernel crashed or never ended, and `error` says so. After TRIAL_FAILED, a build
 * in this process says why. */
enum trial_result trial_run_in_child(const struct compute *compute, const struct filter *filter,
                                     struct error *error);

/* The child's side. `program` is the value of its option --try-program. The chain is one filter,
 * or the members of a pass. */
bool trial_serve(const struct compute_params *params, const struct chain *chain,
                 const char *program, struct error *error);

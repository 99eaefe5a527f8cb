/* How a run ends. Any thread may say so; the main thread waits for it. */
#pragma once

#include "base/log.h"
#include "base/waiter.h"

#include <stdatomic.h>

struct outcome {
    const struct log *log;
    struct waiter waiter;
    atomic_int status;  /* an exit_status */
    atomic_bool ending; /* stop now */
};

/* Prints the error if it is the run's first. Frames on their way are still delivered. */
void outcome_note_failure(struct outcome *outcome, const struct error *error);

void outcome_end(struct outcome *outcome);

/* Both of the above. */
void outcome_fail(struct outcome *outcome, const struct error *error);

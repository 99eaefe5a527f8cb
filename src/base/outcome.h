/* How a run ends. Any thread may say so; the main thread waits for it. */
#pragma once

#include "base/notices.h"

#include <stdatomic.h>

struct outcome {
    const struct log *log;
    struct waiter waiter;
    struct notices notices;
    atomic_int status;  /* an exit_status */
    atomic_bool ending; /* stop now */
    atomic_int holders;
};

/* Open it before any thread starts. Its waiter has to be closed even if opening fails. */
bool outcome_open(struct outcome *outcome, const struct log *log, struct error *error);

/* Prints the error if it is the run's first. Frames on their way are still delivered. */
void outcome_note_failure(struct outcome *outcome, const struct error *error);

/* Notes a failure and always prints it, since a lost output matters whatever came before. */
void outcome_note_loss(struct outcome *outcome, const struct error *error);

/* The run ends when all threads that hold it have let go. */
void outcome_hold(struct outcome *outcome);
void outcome_let_go(struct outcome *outcome);

void outcome_end(struct outcome *outcome);

/* Notes the failure and ends the run. */
void outcome_fail(struct outcome *outcome, const struct error *error);

#include "app/outcome.h"

void outcome_note_failure(struct outcome *outcome, const struct error *error)
{
    int none = EXIT_DONE;
    if (atomic_compare_exchange_strong(&outcome->status, &none, (int)error->status))
        log_write(outcome->log, LOG_ERROR, "%s", error->text);
}

void outcome_end(struct outcome *outcome)
{
    atomic_store(&outcome->ending, true);
    waiter_wake(&outcome->waiter);
}

void outcome_fail(struct outcome *outcome, const struct error *error)
{
    outcome_note_failure(outcome, error);
    outcome_end(outcome);
}

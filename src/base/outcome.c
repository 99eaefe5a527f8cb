#include "base/outcome.h"

bool outcome_open(struct outcome *outcome, const struct log *log, struct error *error)
{
    *outcome = (struct outcome){
        .log = log,
        .notices = {.log = log, .waiter = &outcome->waiter, .lock = PTHREAD_MUTEX_INITIALIZER}};
    return waiter_open(&outcome->waiter, error);
}

void outcome_note_failure(struct outcome *outcome, const struct error *error)
{
    int none = EXIT_DONE;
    if (atomic_compare_exchange_strong(&outcome->status, &none, (int)error->status))
        log_write(outcome->log, LOG_ERROR, "%s", error->text);
}

void outcome_note_loss(struct outcome *outcome, const struct error *error)
{
    atomic_compare_exchange_strong(&outcome->status, &(int){EXIT_DONE}, (int)error->status);
    log_write(outcome->log, LOG_ERROR, "%s", error->text);
}

void outcome_hold(struct outcome *outcome)
{
    atomic_fetch_add(&outcome->holders, 1);
}

void outcome_let_go(struct outcome *outcome)
{
    if (atomic_fetch_sub(&outcome->holders, 1) == 1)
        outcome_end(outcome);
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

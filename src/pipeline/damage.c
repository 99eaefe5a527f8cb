#include "pipeline/damage.h"

void damage_note(struct damage *damage, long sequence, const struct error *how)
{
    if (atomic_exchange(&damage->told, true))
        return;
    struct error error;
    error_set(&error, EXIT_FAILED, "frame %ld is damaged (%s); such frames are left out. %s",
              sequence + 1, how->text,
              damage->live ? "If there are many, try another cable, port or --size"
                           : "Check what made the input");
    if (damage->live)
        log_write(damage->outcome->log, LOG_NOTICE, "%s", error.text);
    else
        outcome_note_failure(damage->outcome, &error);
}

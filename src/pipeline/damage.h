/* Frames that could not be read. They are left out and counted as dropped, with one message in all.
 * That fails a conversion, which promises every frame, but not a live run. Any thread. */
#pragma once

#include "base/outcome.h"

struct damage {
    struct outcome *outcome;
    bool live;
    atomic_bool told;
};

/* `how` completes "the frame is damaged (...)". */
void damage_note(struct damage *damage, long sequence, const struct error *how);

/* Which of the sound server's sources the user means. Both functions give NULL for none. */
#pragma once

#include "adapters/pulse/microphones.h"

/* The desktop's default source may be the monitor of its speakers. That is never taken, and only a
 * sole microphone leaves no doubt about what is meant instead. */
const struct pulse_source *choice_of_default(const struct pulse_source *sources, int count);
/* Takes a source's exact name, or a microphone's description in any letter case. */
const struct pulse_source *choice_of_name(const struct pulse_source *sources, int count,
                                          const char *name);

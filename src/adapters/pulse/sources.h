/* Asks the sound server what it can record from. microphones.h describes this function. */
#pragma once

#include "adapters/pulse/connection.h"

bool sources_survey(struct pulse *pulse, const struct pulse_source **sources, int *count,
                    struct error *error);

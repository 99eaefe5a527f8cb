/* Records from one source. microphones.h describes these functions. */
#pragma once

#include "adapters/pulse/connection.h"

bool stream_open(struct pulse *pulse, const char *name, struct error *error);
bool stream_read(struct pulse *pulse, double deadline, struct pulse_chunk *chunk,
                 struct error *error);

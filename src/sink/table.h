/* Opens the kind of sink that the text of --output names. */
#pragma once

#include "sink/sink.h"

struct sink *sink_open(const struct sink_params *params, struct error *error);

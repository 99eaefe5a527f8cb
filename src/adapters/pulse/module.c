#include "adapters/pulse/sources.h"
#include "adapters/pulse/stream.h"

const struct pulse_module camfilter_pulse = {
    .connect = connection_open,
    .disconnect = connection_close,
    .survey = sources_survey,
    .open = stream_open,
    .read = stream_read,
};

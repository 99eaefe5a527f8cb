#include "adapters/pipewire/publisher.h"
#include "adapters/pipewire/reader.h"
#include "adapters/pipewire/session.h"
#include "adapters/pipewire/survey.h"

const struct pipewire_module camfilter_pipewire = {
    .session_open = session_open,
    .session_close = session_close,
    .survey = survey_take,
    .survey_free = survey_free,
    .reader_open = reader_open,
    .read = reader_read,
    .reader_close = reader_close,
    .publisher_open = publisher_open,
    .publish = publisher_send,
    .has_readers = publisher_has_readers,
    .publisher_close = publisher_close,
};

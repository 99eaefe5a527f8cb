/* What the daemon knows of its cameras. The table in cameras.h describes these functions. */
#pragma once

#include "adapters/pipewire/cameras.h"

bool survey_take(struct pipewire_session *session, const struct mode *wish,
                 struct pipewire_survey *survey, struct error *error);
void survey_free(struct pipewire_survey *survey);

/* The --list commands, in plain text or as JSON. */
#pragma once

#include "control/settings/options.h"

bool list_cameras(const struct options *options, struct error *error);
/* After making the settings of --control. */
bool list_controls(const struct options *options, struct error *error);
bool list_devices(const struct options *options, struct error *error);
bool list_filters(const struct options *options, struct error *error);
bool list_presets(const struct options *options, struct error *error);

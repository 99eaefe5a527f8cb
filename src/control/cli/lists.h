/* The --list commands, in plain text or as JSON. */
#pragma once

#include "control/settings/options.h"

#include <cJSON.h>

bool list_cameras(const struct options *options, struct error *error);
/* After making the settings of --control. */
bool list_controls(const struct options *options, struct error *error);
bool list_devices(const struct options *options, struct error *error);
bool list_filters(const struct options *options, struct error *error);
bool list_microphones(const struct options *options, struct error *error);
bool list_presets(const struct options *options, struct error *error);

/* These give the JSON of a list, for cJSON_Delete(). `input` names the chosen camera, as for -i. */
cJSON *list_cameras_describe(const char *input);
cJSON *list_controls_describe(int descriptor);
cJSON *list_filters_describe(void);
cJSON *list_presets_describe(const struct options *options);

/* Adds a filter's title and parameters to an object. */
void list_filters_add_type(cJSON *item, const struct filter_type *type);

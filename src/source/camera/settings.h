/* The texts of --control, put into effect. */
#pragma once

#include "base/error.h"

enum { CAMERA_SETTINGS_CAPACITY = 64 };

/* Each setting is NAME=VALUE, and the list ends with NULL. Their order does not matter. None is
 * made unless all names and values are valid. */
bool camera_settings_apply(int descriptor, const char *const *settings, struct error *error);

/* This holds copies of settings, one for each name. Starts as zeros. */
struct camera_settings {
    char *texts[CAMERA_SETTINGS_CAPACITY + 1];
    int count;
};

/* A later setting replaces one of the same name. `texts` may be NULL. */
bool camera_settings_add(struct camera_settings *settings, const char *const *texts,
                         struct error *error);
/* Applies the texts to the camera, and adds them to `settings`. It then forgets presses of buttons,
 * and values that an automatic setting overrides now, so that the rest can be applied again. */
bool camera_settings_change(struct camera_settings *settings, int descriptor,
                            const char *const *texts, struct error *error);
/* Gives each control that the camera lets us set its default, and empties `settings`. */
void camera_settings_reset(struct camera_settings *settings, int descriptor);
const char *const *camera_settings_texts(const struct camera_settings *settings);
void camera_settings_clear(struct camera_settings *settings);

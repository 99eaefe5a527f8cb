/* The texts of --control, put into effect. */
#pragma once

#include "base/error.h"

enum { SETTINGS_CAPACITY = 64 };

/* Each setting is NAME=VALUE, and the list ends with NULL. Their order does not matter. None is
 * made unless all names and values are valid. */
bool settings_apply(int descriptor, const char *const *settings, struct error *error);

/* Copies of settings, one for each name. Starts as zeros. */
struct settings {
    char *texts[SETTINGS_CAPACITY + 1];
    int count;
};

/* A later setting replaces one of the same name. `texts` may be NULL. */
bool settings_add(struct settings *settings, const char *const *texts, struct error *error);
/* Applies and adds them. It then forgets presses of buttons, and values that an automatic setting
 * overrides now, so that the rest can be applied again. */
bool settings_change(struct settings *settings, int descriptor, const char *const *texts,
                     struct error *error);
const char *const *settings_texts(const struct settings *settings);
void settings_clear(struct settings *settings);

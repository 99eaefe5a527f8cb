/* The configuration file as it is written: a general part and presets, each a list of settings. */
#pragma once

#include "app/settings/option_table.h"
#include "base/path.h"

enum { CONFIG_PRESETS = 64, CONFIG_SETTINGS = 1024, CONFIG_NAME = 49 };

struct config_setting {
    const struct option_row *row;
    char *text; /* NULL for a flag */
    bool on;    /* for a flag */
    int line;
};

struct config_section {
    char name[CONFIG_NAME];
    const struct config_setting *settings;
    int count;
    int line; /* of its heading */
};

struct config {
    struct path path; /* empty where the user has no home folder */
    bool exists;
    struct config_section general, presets[CONFIG_PRESETS];
    int preset_count;
    struct config_setting settings[CONFIG_SETTINGS];
    int setting_count;
};

/* Checks names and form, but not values. A missing file gives an empty configuration. */
struct config *config_read(struct error *error);
/* Clears the caller's pointer, which may be NULL already. */
void config_free(struct config **config);

/* Whatever the letter case. NULL if there is none. */
const struct config_section *config_find_preset(const struct config *config, const char *name);
/* The first one of that option, or NULL. Accepts NULL for the section. */
const struct config_setting *config_find_setting(const struct config_section *section,
                                                 const struct option_row *row);

/* Puts the file's name and this line before the error's text, and is false. */
bool config_blame(const struct config *config, int line, struct error *error);

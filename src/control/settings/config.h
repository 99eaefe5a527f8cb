/* The configuration file as it is written: a general part and presets, each a list of settings.
 * The presets that `save` has written are added to it. */
#pragma once

#include "base/path.h"
#include "control/settings/option_table.h"

enum { CONFIG_PRESETS = 64, CONFIG_SETTINGS = 1024, CONFIG_NAME = 49 };

#define SAVED_FOLDER "presets"
#define SAVED_EXTENSION ".ini"

struct config_setting {
    const struct option_row *row;
    char *text; /* NULL for a flag */
    bool on;    /* for a flag */
    int line;
    const char *file; /* its path, which lasts as long as the configuration */
};

struct config_section {
    char name[CONFIG_NAME];
    const struct config_setting *settings;
    int count;
    struct chain_text chain; /* as chain_format() writes it; set by layers_check(), if it has one */
    int line;                /* of its heading */
    char *saved; /* the path of the file that `save` wrote it to; NULL for one of config.ini */
};

struct config {
    struct path path; /* empty where the user has no home folder */
    bool exists;
    struct config_section general, presets[2 * CONFIG_PRESETS]; /* the saved ones come last */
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

/* Puts the setting's file and line before the error's text, and is false. */
bool config_blame(const struct config_setting *setting, struct error *error);

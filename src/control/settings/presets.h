/* The configuration file during a run: switching to presets, saving them, and reading it again on
 * SIGHUP. Main thread. */
#pragma once

#include "control/settings/options.h"

enum { PRESET_KEYS = 8 };

struct preset_change {
    struct frame_shape source; /* set by the caller, and the rest to zeros: a chain must take it */
    bool switches;             /* to this chain, which the caller frees in any case */
    struct chain chain;
    const char *controls[CAMERA_SETTINGS_CAPACITY + 1]; /* to set; they last until the next call */
    struct error news;                                  /* to tell the user */
};

/* Reads the file, if the command has a use for it, and completes the options from it. Close them
 * after a failure too, and only once no thread uses a chain or the options. */
bool presets_open(struct options *options, struct error *error);
void presets_close(struct options *options);

/* Tells which lines of the file had a part in a run that has failed. */
void presets_explain_failure(const struct options *options);

/* The name of a preset, counted from 0 in the file's order; NULL past the last. It lasts until
 * the next change. */
const char *presets_label(const struct options *options, int index);
/* Its chain as it is written, or NULL if it has none. */
const char *presets_filter(const struct options *options, int index);

bool presets_has_chain(const struct options *options, int index, const struct chain *chain);
bool presets_is_saved(const struct options *options, int index);

/* Saved presets have none, so that saving one never changes what a key does. */
bool presets_has_key(const struct options *options, int index);
/* The name for a function key, or NULL with the reason. */
const char *presets_name_for_key(const struct options *options, int index, struct error *error);
/* The preset that was last chosen; empty for none. */
const char *presets_chosen(const struct options *options);

/* Both find what to switch to: that preset, or what the file has now. Only an explicit `none` ever
 * lifts a chain. */
bool presets_choose(const struct options *options, const char *name, struct preset_change *change,
                    struct error *error);
bool presets_reread(const struct options *options, struct preset_change *change,
                    struct error *error);

/* `news` says where the preset is, or why it is not. */
bool presets_save(const struct options *options, const char *name, const struct chain *chain,
                  const char *const *controls, struct error *news);
/* Renames a saved preset, or deletes it if `new_name` is NULL. */
bool presets_rename(const struct options *options, const char *name, const char *new_name,
                    struct error *news);

/* Whether the command line itself has this option. */
bool presets_is_typed(const struct options *options, const char *option);

/* The configuration file during a run: F1 to F8, and reading it again on SIGHUP. Main thread. */
#pragma once

#include "app/settings/options.h"

enum { PRESET_KEYS = 8 };

struct preset_change {
    struct frame_shape source; /* set by the caller, and the rest to zeros: a chain must take it */
    bool switches;             /* to this chain, which lasts until presets_close() */
    struct chain chain;
    struct error news; /* to tell the user */
};

/* Reads the file, if the command has a use for it, and completes the options from it. Close them
 * after a failure too, and only once no thread uses a chain or the options. */
bool presets_open(struct options *options, struct error *error);
void presets_close(struct options *options);

/* Tells which lines of the file had a part in a run that has failed. */
void presets_explain_failure(const struct options *options);

/* The name of a preset, counted from 0 in the file's order; NULL past the last. It lasts until
 * presets_reread(). */
const char *presets_label(const struct options *options, int index);
/* Its chain as it is written, or NULL if it has none. */
const char *presets_filter(const struct options *options, int index);

/* Both find the chain to switch to: that preset's, or what the file has now. */
bool presets_choose(const struct options *options, int index, struct preset_change *change,
                    struct error *error);
bool presets_reread(const struct options *options, struct preset_change *change,
                    struct error *error);

/* The configuration file during a run: F1 to F8, and reading it again on SIGHUP. Main thread. */
#pragma once

#include "app/options.h"

enum { PRESET_KEYS = 8 };

struct run;

/* Reads the file, if the command has a use for it, and completes the options from it. Close them
 * after a failure too, and only once no thread uses a chain or the options. */
bool presets_open(struct options *options, struct error *error);
void presets_close(struct options *options);

/* Chains are checked against these frames before they replace the running one. */
void presets_note_source(const struct options *options, struct frame_shape shape);

/* Tells which lines of the file had a part in a run that has failed. */
void presets_explain_failure(const struct options *options);

/* The name of a preset, counted from 0 in the file's order; NULL past the last. It lasts until
 * presets_update(). */
const char *presets_label(const struct options *options, int index);
/* Its chain as it is written, or NULL if it has none. */
const char *presets_filter(const struct options *options, int index);

/* Switches to that preset's chain, or says why not. */
void presets_choose(struct run *run, int index);

/* Call it on each turn of the main loop. Reads the file again if SIGHUP has asked for that. */
void presets_update(struct run *run);

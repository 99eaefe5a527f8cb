/* The options in force: the command line's, over a preset's, over the file's general part. */
#pragma once

#include "control/settings/config.h"

/* Checks the values in every section. A kernel's file may be missing until its chain is used. */
bool layers_check(struct config *config, struct error *error);

/* Fills in what the command line left open. Texts then point into `config`. The preset may be
 * NULL. */
bool layers_apply(struct options *options, const struct config *config,
                  const struct config_section *preset, struct error *error);

/* The chain of a `filter` line, for chain_free(). Kernels are found beside the file. */
bool layers_read_chain(const struct config_setting *filter, struct chain *chain,
                       struct error *error);

/* The `filter` line that wins. NULL if there is none, or if the command line `typed` has -f. */
const struct config_setting *layers_find_filter(const struct options *typed,
                                                const struct config *config,
                                                const struct config_section *preset);

/* Which of a camera's modes to use. */
#pragma once

#include "adapters/v4l2/mode.h"

/* Gives the best mode with the format, size and rate of `wish`, where those are set, or NULL.
 *
 * The best is the largest up to 1080p that gives 30 frames a second, or else the fastest, and
 * uncompressed on a tie. Gray modes come after those in colour, then H.264, and last the formats
 * that need OpenCV's conversion. */
const struct mode *mode_choose(const struct mode_list *list, const struct mode *wish);
/* Chooses from a list that is not empty. If no mode meets the wish, it gives the best of all, or
 * with `insist` fails and lists the camera's modes that come near. */
const struct mode *mode_choose_for(const char *camera, const struct mode_list *list,
                                   const struct mode *wish, bool insist, struct error *error);

/* Takes out the modes of this format and size. */
void mode_list_remove(struct mode_list *list, struct mode mode);

/* Counts the modes from `first` on that differ only in their rate. */
int mode_list_count_rates(const struct mode_list *list, int first);

/* A chain in the saved state: a list with the text of each filter, so that one which can no longer
 * be had does not take the others with it. */
#pragma once

#include "base/notices.h"
#include "filter/chain.h"

#include <cJSON.h>

cJSON *saved_chain_describe(const struct chain *chain);
/* Whether the item is such a list. */
bool saved_chain_is_whole(const cJSON *list);

/* Adds the filters to `chain`, which has to take frames of this shape. A lost background is blurred
 * until its file returns, and other filters that fail are left out; `notices` is told of both.
 * False if one is left out that may have hidden something. Relative paths start at `folder`. */
bool saved_chain_restore(struct chain *chain, const cJSON *list, const char *folder,
                         struct frame_shape source, struct notices *notices);

/* Replaces `chain` by `newer`, but keeps the scene that was added to it since it was `older`, which
 * may be NULL. With `keep_room_hidden`, what hides the room stays even if `older` had it. */
void saved_chain_update(struct chain *chain, const cJSON *older, const struct chain *newer,
                        bool keep_room_hidden);

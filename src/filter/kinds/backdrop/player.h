/* Plays a backdrop's file in a loop. A thread of its own decodes it, and scales it to cover the
 * frame, a few frames ahead. One other thread makes all calls. */
#pragma once

#include "base/frame.h"
#include "filter/filter.h"

struct player;

/* Its frames suit the size, the pixels and the device of this one. It retains the file. */
struct player *player_open(struct resource *file, const struct frame_context *frame,
                           struct error *error);
/* Clears the caller's pointer, which may be NULL already. */
void player_close(struct player **closing);

bool player_suits(const struct player *player, const struct resource *file,
                  const struct frame_context *frame);

/* Moves on to the frame's time. In a conversion it waits for the right picture. A live frame takes
 * the newest that is ready, and waits only for the very first, for `patience` seconds at most.
 *
 * The picture is pinned BGRA in rows of mask_pitch() pixels, and lasts until the next call. Its
 * `sequence` counts from 1. It is NULL if none is ready yet. */
bool player_advance(struct player *player, const struct frame_context *frame, double patience,
                    struct frame **picture, struct error *error);

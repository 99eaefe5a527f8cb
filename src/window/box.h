/* A rectangle in the window's pixels, counted from the top left. */
#pragma once

#include "base/numbers.h"

#include <stdbool.h>

struct box {
    int x, y, width, height;
};

static inline bool box_is_empty(struct box box)
{
    return box.width <= 0 || box.height <= 0;
}

static inline bool box_contains(struct box box, int x, int y)
{
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

static inline struct box box_overlap(struct box a, struct box b)
{
    int x = max_int(a.x, b.x), y = max_int(a.y, b.y);
    return (struct box){x, y, min_int(a.x + a.width, b.x + b.width) - x,
                        min_int(a.y + a.height, b.y + b.height) - y};
}

static inline struct box box_grown(struct box box, int across, int down)
{
    return (struct box){box.x - across, box.y - down, box.width + 2 * across,
                        box.height + 2 * down};
}

/* Gives a box of this size in the middle of `room`. */
static inline struct box box_centred(struct box room, int width, int height)
{
    return (struct box){room.x + (room.width - width) / 2, room.y + (room.height - height) / 2,
                        width, height};
}

/* Gives the largest box of this aspect that fits, in the middle of `room`. */
static inline struct box box_fitted(struct box room, int width, int height)
{
    numbers_fit(&width, &height, room.width, room.height);
    return box_centred(room, width, height);
}

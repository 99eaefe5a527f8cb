/* A picture or a video that is shown behind a person. */
#pragma once

#include "adapters/libav/libav.h"
#include "filter/resource.h"

struct backdrop_file {
    struct resource resource;
    const struct libav_module *libav;
    struct pool pool;
    struct frame *picture; /* upright and opaque; NULL for a video, which each player reads anew */
    struct video_reader_params video;
    struct path location;
    char title[300];
};

extern const struct resource_kind backdrop_file_kind;

/* cover_scale() reads and writes past the last pixel, so frames need this much more. */
enum { COVER_SPARE_BYTES = 256 };
/* It gives ordinary memory with those bytes. */
extern const struct frame_allocator backdrop_file_allocator;

/* Puts black under what is transparent in a frame, since the room must not show through. */
void backdrop_file_flatten(struct frame *frame);

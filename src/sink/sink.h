/* Where filtered frames go. A sink is opened on the main thread and fed on a thread of its own. */
#pragma once

#include "base/frame.h"

struct sink_params {
    const char *name;         /* the text of --output */
    enum pixel_format format; /* from --output-format */
};

/* The first member of each kind of sink. */
struct sink {
    bool (*write)(struct sink *sink, const struct frame *frame, struct error *error);
    void (*close)(struct sink *sink);
};

struct sink *sink_open(const struct sink_params *params, struct error *error);
/* Clears the caller's pointer, which may be NULL already. */
void sink_close(struct sink **sink);

struct sink *pipe_sink_open(const struct sink_params *params, struct error *error);

/* An output file on its way. It grows under a name of its own and takes its real one when it is
 * whole, so that an earlier file stays intact until then. A pipe or a device is written as it is.
 */
#pragma once

#include "base/path.h"
#include "sink/sink.h"

struct draft {
    struct path name;    /* as the user gave it */
    struct path target;  /* with links followed */
    struct path written; /* what is being written */
    bool overwrite;
    bool special;   /* not a regular file */
    int descriptor; /* -1 unless it has begun */
    bool published;
    off_t kept_bytes;
    const struct log *log;
};

/* Refuses a name that is an input's, is taken or cannot be written. Creates nothing. */
bool draft_plan(struct draft *draft, const char *name, const struct sink_params *params,
                struct error *error);
bool draft_begin(struct draft *draft, struct error *error);
bool draft_write(struct draft *draft, const void *data, size_t bytes, struct error *error);

/* For a recording: gives it its name now, and keeps what it holds so far whatever happens. */
bool draft_keep(struct draft *draft, struct error *error);

/* An abandoned one is removed, or cut back to what was kept. A partial one never replaces a file,
 * and is saved beside it. Accepts one that has not begun. */
bool draft_end(struct draft *draft, enum sink_ending ending, struct error *error);

/* All of those steps, for a text. */
bool draft_save_text(const char *name, const char *text, bool overwrite, const struct log *log,
                     struct error *error);

/* Creates an empty file under the first of STEM.EXT, STEM-2.EXT and so on that is free. */
bool draft_reserve(const char *stem, const char *extension, struct path *path, struct error *error);

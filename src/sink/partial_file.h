/* An output file that is still being written. It grows as NAME.part and takes its real name when it
 * is whole, so that an earlier file stays intact until then. A pipe or a device is written
 * directly. */
#pragma once

#include "base/path.h"
#include "sink/sink.h"

struct partial_file {
    struct path name;    /* as the user gave it */
    struct path target;  /* `name`, with links followed */
    struct path written; /* the path that `descriptor` was opened with */
    bool overwrite;
    bool special;     /* it is a pipe or a device */
    int descriptor;   /* -1 until partial_file_begin() */
    bool published;   /* it has its final name */
    off_t kept_bytes; /* its length at the last partial_file_keep() */
    const struct log *log;
};

/* Refuses a name that is an input's, is taken or cannot be written. Creates nothing. */
bool partial_file_plan(struct partial_file *file, const char *name,
                       const struct sink_params *params, struct error *error);
bool partial_file_begin(struct partial_file *file, struct error *error);
bool partial_file_write(struct partial_file *file, const void *data, size_t bytes,
                        struct error *error);

/* Gives a recording its real name now. What it holds so far is kept, however the run ends. */
bool partial_file_keep(struct partial_file *file, struct error *error);

/* With SINK_ABANDONED the file is removed, or cut back to what was kept. With SINK_PARTIAL it never
 * replaces another file, and is saved beside it instead. Does nothing if writing never began. */
bool partial_file_end(struct partial_file *file, enum sink_ending ending, struct error *error);

/* Plans, writes and ends a text file in one call. */
bool partial_file_save_text(const char *name, const char *text, bool overwrite,
                            const struct log *log, struct error *error);

/* Creates an empty file under the first of STEM.EXT, STEM-2.EXT and so on that is free. */
bool partial_file_reserve(const char *stem, const char *extension, struct path *path,
                          struct error *error);

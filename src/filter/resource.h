/* One version of a file that a filter takes as a value. Chains on several threads share it by
 * counting references. */
#pragma once

#include "base/path.h"

#include <stdatomic.h>

/* What saving a file changes. All zeros stand for a missing file. */
struct file_stamp {
    long long inode, bytes, seconds, nanoseconds;
};

/* The first member of each kind of resource. It is constant once it is loaded. */
struct resource {
    atomic_int references;
    struct path path;
    struct file_stamp stamp; /* from just before the file was read */
    /* Optional. A file that declares parameters of its own gives its filter this type. */
    const struct filter_type *type;
    const struct resource_kind *kind;
    bool failed; /* it has not been read, and is otherwise zeroed; see `fallback` */
};

/* How to load one kind of resource. */
struct resource_kind {
    size_t bytes; /* of its struct */
    /* Reads the file at the path of a resource that is otherwise zeroed. */
    bool (*read)(struct resource *resource, struct error *error);
    /* Frees what read() has allocated, also after that has failed. */
    void (*free)(struct resource *resource);
    /* Optional. When the file is lost or damaged during a run, its filter gets a version that has
     * `failed` instead of keeping the last good one. This ends the notice that says so. */
    const char *fallback;
};

/* The caller gets the only reference. */
struct resource *resource_load(const struct resource_kind *kind, const char *path,
                               struct error *error);
/* A version that has `failed`, for a file that cannot be loaded as it is now. */
struct resource *resource_create_failed(const struct resource_kind *kind, const char *path,
                                        struct error *error);
/* Both accept NULL. The second clears the caller's pointer. */
struct resource *resource_retain(struct resource *resource);
void resource_release(struct resource **resource);

struct file_stamp file_stamp_read(const char *path);
bool file_stamp_equal(struct file_stamp a, struct file_stamp b);

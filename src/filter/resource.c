#include "filter/resource.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static struct resource *create(const struct resource_kind *kind, const char *path, bool failed,
                               struct error *error)
{
    struct resource *resource = error_allocate(kind->bytes, error);
    if (!resource)
        return NULL;
    *resource = (struct resource){
        .references = 1, .stamp = file_stamp_read(path), .kind = kind, .failed = failed};
    if (!path_print(&resource->path, error, "%s", path) || !(failed || kind->read(resource, error)))
        resource_release(&resource);
    return resource;
}

struct resource *resource_load(const struct resource_kind *kind, const char *path,
                               struct error *error)
{
    return create(kind, path, false, error);
}

struct resource *resource_create_failed(const struct resource_kind *kind, const char *path,
                                        struct error *error)
{
    return create(kind, path, true, error);
}

struct resource *resource_retain(struct resource *resource)
{
    if (resource)
        atomic_fetch_add(&resource->references, 1);
    return resource;
}

void resource_release(struct resource **resource)
{
    if (*resource && atomic_fetch_sub(&(*resource)->references, 1) == 1) {
        (*resource)->kind->free(*resource);
        free(*resource);
    }
    *resource = NULL;
}

struct file_stamp file_stamp_read(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (struct file_stamp){0};
    return (struct file_stamp){(long long)status.st_ino, status.st_size, status.st_ctim.tv_sec,
                               status.st_ctim.tv_nsec};
}

bool file_stamp_equal(struct file_stamp a, struct file_stamp b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

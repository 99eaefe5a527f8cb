#include "base/file_set.h"

#include <stdlib.h>
#include <sys/stat.h>

static bool identify(const char *path, struct file_identity *identity)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    *identity = (struct file_identity){status.st_dev, status.st_ino};
    return true;
}

static int compare(const void *left, const void *right)
{
    const struct file_identity *a = left, *b = right;
    return a->device != b->device ? (a->device > b->device) - (a->device < b->device)
                                  : (a->inode > b->inode) - (a->inode < b->inode);
}

bool file_set_make(struct file_set *set, const char *const *paths, int count, struct error *error)
{
    *set = (struct file_set){error_allocate((size_t)(count + 1) * sizeof *set->files, error), 0};
    if (!set->files)
        return false;
    for (int i = 0; i < count; i++)
        set->count += identify(paths[i], &set->files[set->count]);
    qsort(set->files, set->count, sizeof *set->files, compare);
    return true;
}

bool file_set_has(const struct file_set *set, const char *path)
{
    struct file_identity identity;
    return set->count > 0 && identify(path, &identity) &&
           bsearch(&identity, set->files, set->count, sizeof identity, compare);
}

void file_set_free(struct file_set *set)
{
    free(set->files);
    *set = (struct file_set){0};
}

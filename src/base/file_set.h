/* Files by what they are, whatever name or link leads to them. Only regular files count. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

/* Starts as zeros. Constant once made, so any thread may use it. */
struct file_set {
    struct file_identity {
        dev_t device;
        ino_t inode;
    } * files;
    size_t count;
};

bool file_set_make(struct file_set *set, const char *const *paths, int count, struct error *error);
bool file_set_has(const struct file_set *set, const char *path);
void file_set_free(struct file_set *set);

/* Small text files that people write in editors. */
#pragma once

#include "base/error.h"

struct text_file {
    const char *path;
    const char *kind;       /* as messages call it: "the kernel" */
    const char *if_missing; /* the remedy */
    size_t limit;           /* in bytes */
};

/* Gives the text with plain line ends and no byte-order mark. The caller frees it. */
char *text_file_read(const struct text_file *file, struct error *error);

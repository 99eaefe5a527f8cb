/* Reading the text of one filter, for chain_parse.c. */
#pragma once

#include "filter/chain.h"

struct file_access {
    const char *folder;
    bool leaves_unread; /* the files that declare no parameters */
};

/* `text` is what follows the name and its equals sign, or NULL. It is taken apart in place. */
bool spec_parse(struct filter_spec *spec, const char *name, char *text, struct file_access files,
                struct error *error);

/* Every option, declared once for parsing and for --help. */
#pragma once

#include "app/options.h"

struct option_row {
    const char *name;
    char letter;
    const char *value; /* what its value is called; NULL if it takes none */
    const char *help;  /* NULL hides it */

    /* One of: a function, the bool or text at an offset in the options, or a command. */
    bool (*set)(struct options *options, const char *text, struct error *error);
    size_t field;
    enum command command;
};

/* Ends with a row of zeros. */
extern const struct option_row option_table[];

/* Every option, declared once for the command line, the configuration file and the help. */
#pragma once

#include "control/settings/options.h"

enum { OPTION_MAX_ROWS = 64 };

/* Where an option may stand in the configuration file. */
enum option_scope {
    SCOPE_COMMAND_LINE, /* nowhere */
    SCOPE_PRESET,       /* in presets only: it says what a run reads or writes, or for how long */
    SCOPE_CAMERA,       /* anywhere, but in the general part it is for cameras alone */
    SCOPE_ANYWHERE,
};

struct option_row {
    const char *name;
    char letter;
    const char *value; /* what its value is called; NULL if it takes none */
    const char *help;  /* NULL hides it */

    /* A function; or else the bool or text at an offset in the options, a task, or both. */
    bool (*set)(struct options *options, const char *text, struct error *error);
    size_t field;
    enum task task;

    const char *usual; /* values for the shell to offer, with spaces between */
    enum option_scope scope;
    bool repeats;
    bool is_path;   /* its value may be one */
    bool of_output; /* it is dropped with a preset's outputs where -o replaces those */
};

/* Ends with a row of zeros. */
extern const struct option_row option_table[];

/* By its long name; NULL if there is none. */
const struct option_row *option_find(const char *name);

struct option_name {
    char text[32];
};
/* What turns a flag off again: "no-wait", "overlay". Empty for other options, and where that name
 * has a row of its own. */
struct option_name option_opposite(const struct option_row *row);

/* `text` is for an option that takes a value, and `on` for a flag. */
bool option_apply(struct options *options, const struct option_row *row, const char *text, bool on,
                  struct error *error);
void option_note_given(struct options *options, const struct option_row *row);
bool option_is_given(const struct options *options, const struct option_row *row);

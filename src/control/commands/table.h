/* Every command and key, declared once for the keyboard, the menu, the socket, the help and the
 * manual page. */
#pragma once

#include "control/commands/call.h"

enum command_group {
    GROUP_NONE,
    GROUP_CALL,
    GROUP_FILTERS,
    GROUP_PRESETS,
    GROUP_VIEW,
    GROUP_RECORDING,
    GROUP_PROGRAM,
    GROUPS
};

struct command {
    const char *name; /* NULL for a key that stands for another command with an argument */
    /* As the help shows them. Brackets mark those that may be left out, and "..." repetition. */
    const char *arguments;
    const char *help;
    command_function *run;
    int option; /* for a function that serves several rows */

    int keys[2];
    const char *label;        /* of its keys, with spaces between; NULL if it has none */
    const char *key_help;     /* where a key does less than the command */
    const char *key_argument; /* what its keys give the function */
    bool repeats;             /* while its key is held */
    bool needs_window;
    enum command_group group; /* in the menu */
};

#define PRESET_KEYS_LABEL "F1-F8"
#define PRESET_KEYS_HELP "presets from the configuration file"

static inline const char *command_key_help(const struct command *row)
{
    return row->key_help ? row->key_help : row->help;
}

/* Ends with a row that has no function. */
extern const struct command command_table[];

/* The name of a command, or the label of a key. NULL, with a usage error, if there is neither or if
 * it cannot take that many arguments. */
const struct command *command_find(const char *name, int argument_count, struct error *error);

/* The call's controller, arguments and folder are set. `name` is as for command_find(). */
bool command_run(const char *name, struct call *call, struct error *error);

/* These three are a window's callbacks, with the controller as their context. The last is in
 * menu_items.c. */
void command_on_key(void *controller, int key, bool held);
void command_on_close(void *controller);
void command_list_keys(void *context, struct menu *menu);

/* The filters that have a key, the most used last. */
struct chain command_key_filters(void);

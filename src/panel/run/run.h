/* What the panel knows of the run, and the widgets that show it. It lasts as long as the program.
 *
 * Widgets keep no state of their own: they send a command, and show whatever the run then has. */
#pragma once

#include "panel/run/connection.h"

#include <gio/gio.h>

typedef void show_function(void *data);

struct run {
    char *named_socket; /* NULL to take the first run that has a camera, or else the last */
    char *socket;       /* the one that `connection` has */
    struct connection *connection;
    int number, numbers_passed; /* of that socket; and how many the next search leaves out */
    GFileMonitor *monitor;
    unsigned search_timer, list_timer;
    bool camera_is_new;

    /* The replies to `status` and `list`. They are NULL while there is no run. */
    cJSON *state, *filter_table, *cameras, *controls;
    cJSON *check; /* what `--check` has printed, or NULL */
    bool starting;
    char *failure; /* why a run that the panel started has ended, or NULL */

    GHookList followers;
    GHashTable *senders; /* the widgets whose commands are under way */
    bool showing;        /* what widgets report now is not the user's doing */

    void (*say)(void *data, const char *text, bool is_error);
    void *say_data;
};

struct run *run_new(void);

/* Connects to the run at `socket`, or with NULL to any, now or whenever one starts. */
void run_attach(struct run *run, const char *socket);

/* Calls `show` after each change while `widget` exists, but not while that widget's own command is
 * under way: the state is then older than what the user has just set. */
void run_follow(struct run *run, void *widget, show_function *show, void *data);
void run_show(struct run *run);

/* These ask again for what changes without an event. */
void run_read_status(struct run *run);
void run_read_cameras(struct run *run);
void run_read_controls(struct run *run);

/* Takes the state from a reply to `status`, and shows it. `data` is the run. */
void run_keep_status(void *data, const cJSON *reply);

/* The values of the chain's last filter of this name, or NULL if it has none. */
const cJSON *run_filter(const struct run *run, const char *name);
/* The name under which call programs list the virtual camera. */
const char *run_virtual_name(const struct run *run);
/* Whether the list has the run's camera, or one that it would take by itself. */
bool run_has_usable_camera(const struct run *run);
/* Whether this build has the filter. */
bool run_offers(const struct run *run, const char *name);

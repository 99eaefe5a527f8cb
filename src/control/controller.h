/* What keys, the menu, signals and clients act on. Main thread. */
#pragma once

#include "control/destinations.h"
#include "control/memory.h"
#include "control/viewer.h"
#include "sink/sound/microphone.h"

/* The filters that `toggle` has taken out, the latest last. */
struct toggled {
    struct toggled_entry {
        struct chain filter; /* It has just the one, and holds its files. */
        int place;
        long arrangement; /* in which it had that place */
    } entries[CHAIN_CAPACITY];
    int count;
    long arrangement; /* it counts up when filters come or go, unless they only leave and return */
};

/* Starts as zeros but for the first five members, the starting chain and `current`. */
struct controller {
    const struct options *options;
    struct pipeline *pipeline;
    struct destinations *destinations;
    struct viewer viewer;
    struct microphone microphone;
    const char *socket; /* the path at which the run listens, or NULL */
    struct camera_use camera;
    struct memory memory;

    struct chain starting; /* with the newest versions of its files */
    struct chain pinned;   /* what the chain is compared with, if `has_pin` */
    bool has_pin;
    struct toggled toggled;
    /* The index of the filter that keys step and remove: the one that a key has just put in, or
     * else the last. It is -1 for the empty chain. */
    int current;
    bool adding;      /* the next filter key adds to the chain */
    bool wants_close; /* of a window that is a visitor */
    bool interrupted; /* a conversion was ended before its time */
};

void controller_free(struct controller *controller);

/* The chain that was last asked for. */
const struct chain *controller_chain(const struct controller *controller);
/* Takes a chain or a view, and prints it. One that cannot take the source's frames is refused. */
bool controller_set_chain(struct controller *controller, const struct chain *chain,
                          struct error *error);
void controller_set_split(struct controller *controller, bool on);

/* Switches to a preset's chain and camera controls. `news` is what to tell the user. */
bool controller_choose_preset(struct controller *controller, const char *name, struct error *news);

/* Ends the run at the user's wish, which leaves a conversion unfinished. */
void controller_quit(struct controller *controller);

/* Call it on each turn of the main loop. It takes up saved files, and the configuration after
 * SIGHUP, and closes a window that has been asked to. Returns when to call it again at the latest.
 */
double controller_poll(struct controller *controller);

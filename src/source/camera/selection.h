/* Which camera a run is on, and the controls that have been set on each of its cameras. The main
 * thread switches and sets, while the capture thread follows. */
#pragma once

#include "adapters/v4l2/mode.h"
#include "source/camera/choice.h"
#include "source/camera/settings.h"

#include <pthread.h>
#include <stdatomic.h>

/* Any further cameras share the last place. */
enum { SELECTION_CAMERAS = 16 };

struct selection {
    pthread_mutex_t lock; /* for all the rest */
    struct selected_camera {
        struct camera_identity identity;
        struct camera_settings settings;
    } cameras[SELECTION_CAMERAS];
    int count, current;   /* with a count of 0, the first camera has settings and no identity yet */
    struct mode wish;     /* for whichever camera it is */
    atomic_bool switched; /* the capture thread has yet to follow a switch */
};

/* `settings` are for the first camera. Destroy the selection even if this fails. */
bool selection_init(struct selection *selection, struct mode wish, const char *const *settings,
                    struct error *error);
void selection_destroy(struct selection *selection);

/* Gives the current camera, or returns false while there is none. Any thread. */
bool selection_get(struct selection *selection, struct camera_identity *identity);
/* Any thread. */
struct mode selection_wish(struct selection *selection);

/* These are for the main thread. A new wish counts as a switch. */
void selection_set_wish(struct selection *selection, struct mode wish);
void selection_switch(struct selection *selection, const struct node *node);
bool selection_set_controls(struct selection *selection, const char *const *settings,
                            struct error *error);
const char *const *selection_controls(struct selection *selection);

/* These are for the capture thread. The last two do nothing while a switch waits. */
bool selection_take_switch(struct selection *selection);
void selection_note_found(struct selection *selection, const struct node *node);
bool selection_restore_controls(struct selection *selection, int descriptor, struct error *error);

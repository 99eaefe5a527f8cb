/* A connection to the PipeWire daemon, the thread that serves it, and the sources of video that the
 * daemon has. Callbacks run on that thread with the loop's lock held. Other threads take the lock
 * for everything here but opening and closing. */
#pragma once

#include "adapters/pipewire/cameras.h"

#include <pipewire/pipewire.h>

/* Every camfilter's camera has this property, whose value is its process number. */
#define SESSION_KEY_PROCESS "camfilter.process"

struct session_node {
    struct spa_list link;
    uint32_t id;
    uint64_t serial;
    char name[PIPEWIRE_NAME];
};

enum session_state {
    SESSION_CLOSED,
    SESSION_ASKING, /* the daemon has yet to answer what it was last asked */
    SESSION_READY,
};

struct pipewire_session {
    struct pw_thread_loop *loop;
    struct pw_context *context;
    /* Optional. Called when `state` or `nodes` changes. It must not destroy PipeWire's objects. */
    void (*changed)(void *owner);
    void *owner;

    enum session_state state;
    struct pw_core *core; /* outlasts a lost daemon, until the next session_connect() */
    struct pw_registry *registry;
    struct spa_hook core_listener, registry_listener;
    int question;
    struct spa_list nodes;
    char version[32];
    uint32_t manager; /* the id of the metadata that session managers keep, or 0 */
};

struct pipewire_session *session_open(struct error *error);
/* Destroy the session's streams before closing it. */
void session_close(struct pipewire_session *session);

/* Connects a closed session, whose streams must have been destroyed. It does not wait. */
bool session_connect(struct pipewire_session *session, struct error *error);

/* Waits until the daemon has answered everything so far. Not for the session's own thread. */
bool session_sync(struct pipewire_session *session, struct error *error);

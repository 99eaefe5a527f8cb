/* One use of a command, and the functions that commands are made of. */
#pragma once

#include "control/controller.h"

#include <cJSON.h>

enum { CALL_MAX_ARGUMENTS = 32 };

/* What a client's reply has to wait for. */
enum awaited {
    AWAIT_NOTHING,
    AWAIT_CHAIN,      /* until it is built */
    AWAIT_RECORDING,  /* until the job writes */
    AWAIT_FILE,       /* until the job has ended */
    AWAIT_MICROPHONE, /* until the sound server has said whether it is there */
    AWAIT_END,        /* of the run */
};

struct call {
    struct controller *controller;
    const char *arguments[CALL_MAX_ARGUMENTS + 1]; /* ended by NULL */
    const char *folder;                            /* where relative paths start; may be NULL */
    int option;                                    /* from the command's row */
    int key;                                       /* the window's that has run it, or 0 */

    /* Set by a command that succeeds. */
    char message[1024];
    cJSON *data; /* the caller deletes it */
    enum awaited awaited;
    long job;         /* the recorder's */
    bool gives_state; /* `data` is the state, which still lacks its figures */
    bool subscribes;  /* to events */
};

typedef bool command_function(struct call *call, struct error *error);

/* Sets the message, and shows it briefly in the window. It is always true. */
bool call_say(struct call *call, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Changes `*on` as the argument says: on, off, or without one the opposite. */
bool call_read_switch(const struct call *call, bool *on, struct error *error);

/* Asks for this chain or view, and has the reply wait for it. */
bool call_switch_chain(struct call *call, const struct chain *chain, struct error *error);

/* chain_commands.c */
command_function command_filter, command_choose, command_set, command_add, command_place,
    command_move, command_remove, command_step_value, command_restore, command_preset, command_save,
    command_rename;
/* camera_commands.c; the lists are for cJSON_Delete() */
command_function command_camera, command_mode, command_control;
cJSON *call_list_cameras(struct call *call);
cJSON *call_list_controls(struct call *call);
/* toggle.c */
enum { TOGGLE_BY_KEY = 1 };
command_function command_toggle;
/* zoom_commands.c */
command_function command_zoom, command_pan;
/* microphone.c */
command_function command_microphone;
/* run_commands.c */
command_function command_device, command_hide, command_virtual, command_panel, command_list,
    command_snapshot, command_record, command_pause, command_step_frame, command_print_latency,
    command_trace_latency, command_status, command_events, command_quit;
/* window_commands.c */
command_function command_window, command_close, command_back, command_view, command_overlay,
    command_pin, command_keypoints, command_fullscreen, command_begin_adding;

/* Holding the picture still, and letting single frames through. Any thread. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

struct pause {
    pthread_mutex_t lock;
    pthread_cond_t changed;

    /* Guarded by `lock`. */
    bool on;
    int steps; /* frames that may pass all the same */
};

void pause_init(struct pause *pause);
bool pause_is_on(struct pause *pause);
void pause_set(struct pause *pause, bool on);
/* Pauses after one more frame. */
void pause_step(struct pause *pause);

/* Whether a frame may pass now. */
bool pause_take_turn(struct pause *pause);
/* Waits until one may, and tells whether it had to. */
bool pause_await_turn(struct pause *pause);

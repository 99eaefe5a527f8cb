/* Keys, straight from the window system: freeglut reports only those that type Latin-1. */
#pragma once

#include <stdbool.h>

struct keystroke {
    bool down;
    int key;  /* as in window.h; 0 for one that means nothing to the program */
    int x, y; /* of the pointer */
};

/* Starts to collect the keys of the open window. */
void keyboard_listen(void);
/* Takes the oldest of the keys that came before the event that freeglut has reached, so that keys
 * and mouse keep their order. Returns false if there is none. */
bool keyboard_next(struct keystroke *stroke);

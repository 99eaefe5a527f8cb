/* The keyboard and the mouse. */
#pragma once

#include "window/state.h"

void input_listen(void);
/* Call it after freeglut has handled its events. */
void input_handle_keys(struct window *window);

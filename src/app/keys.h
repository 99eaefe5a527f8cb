/* Every key, declared once for acting on it, the menu, the help and the manual page. */
#pragma once

#include "app/run.h"

void keys_press(struct run *run, int key);
/* Whether it acts again and again while it is held. */
bool keys_may_repeat(int key);

/* The filters that have a key, the most used last. */
struct chain keys_filters(void);

void keys_list(const struct run *run, struct menu *menu);
void keys_print(FILE *stream);

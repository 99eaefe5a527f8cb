/* The text box that lists the keys, as the help and as the right-click menu. */
#pragma once

#include "window/box.h"
#include "window/text_box.h"

enum { MENU_CAPACITY = 48 };

struct menu_item {
    int key;
    char label[16], help[48];
};

struct menu {
    struct menu_item items[MENU_CAPACITY];
    int count;

    /* Set by menu_draw(): the first item's place on the text box, and how many are in a column. */
    struct box first;
    int rows;
};

void menu_add(struct menu *menu, int key, const char *label, const char *help);

/* In as many columns, and with letters as much smaller, as it takes to fit the room. */
cairo_surface_t *menu_draw(struct menu *menu, double letter_size, struct box room);

/* Where an item is, with the text box at `text_box`. */
struct box menu_place_of(const struct menu *menu, struct box text_box, int index);
/* The index of the item at this point, or -1. */
int menu_item_at(const struct menu *menu, struct box text_box, int x, int y);

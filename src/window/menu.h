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

    /* Set by menu_draw(): the first item's place in the text box, and how many are in a column. */
    struct box first;
    int rows;
};

void menu_add(struct menu *menu, int key, const char *label, const char *help);

/* Draws the menu, with more columns and smaller letters where it would not fit the room. */
cairo_surface_t *menu_draw(struct menu *menu, double letter_size, struct box room);

/* Gives the place of an item, when the menu lies at `text_box`. */
struct box menu_place_of(const struct menu *menu, struct box text_box, int index);
/* Gives the index of the item at this point, or -1. */
int menu_item_at(const struct menu *menu, struct box text_box, int x, int y);

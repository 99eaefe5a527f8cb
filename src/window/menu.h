/* The text box that lists the keys in groups, as the help and as the right-click menu. */
#pragma once

#include "window/box.h"
#include "window/text_box.h"

enum { MENU_CAPACITY = 64 };

struct menu_item {
    int key; /* 0 for the heading of a group */
    char label[16], help[48];
    bool ticked;
    struct box place; /* in the text box; set by menu_draw() */
};

struct menu {
    struct menu_item items[MENU_CAPACITY];
    int count;
};

void menu_add_heading(struct menu *menu, const char *text);
void menu_add(struct menu *menu, int key, const char *label, const char *help, bool ticked);

/* Draws the menu, with more columns and smaller letters where it would not fit the room. */
cairo_surface_t *menu_draw(struct menu *menu, double letter_size, struct box room);

/* Gives the place of an item, when the menu lies at `text_box`. */
struct box menu_place_of(const struct menu *menu, struct box text_box, int index);
/* Gives the index of the item at this point, or -1. Headings do not count. */
int menu_item_at(const struct menu *menu, struct box text_box, int x, int y);

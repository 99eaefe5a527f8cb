#include "window/menu.h"

#include <math.h>
#include <stdio.h>

static const double least_letter_size = 5;

void menu_add(struct menu *menu, int key, const char *label, const char *help)
{
    struct menu_item *item = &menu->items[menu->count++];
    item->key = key;
    snprintf(item->label, sizeof item->label, "%s", label);
    snprintf(item->help, sizeof item->help, "%s", help);
}

/* Sets `first` and `rows`, and returns the text box's size. */
static struct box lay_out(struct menu *menu, double size, struct box room, double *label_width)
{
    double help_width = *label_width = 0;
    for (int i = 0; i < menu->count; i++) {
        *label_width = fmax(*label_width, text_box_measure(size, menu->items[i].label));
        help_width = fmax(help_width, text_box_measure(size, menu->items[i].help));
    }
    int margin = (int)(size / 2), pitch = (int)lround(1.5 * size);
    int most_rows = room.height > room.width ? MENU_CAPACITY : MENU_CAPACITY / 2;
    int fitting = clamp_int((room.height - 2 * margin) / pitch, 1, most_rows);
    int columns = divide_up(menu->count, fitting);
    menu->rows = divide_up(menu->count, columns);
    menu->first = (struct box){margin, margin, (int)(*label_width + help_width + 2 * size), pitch};
    return (struct box){0, 0, columns * menu->first.width + 2 * margin,
                        menu->rows * pitch + 2 * margin};
}

cairo_surface_t *menu_draw(struct menu *menu, double letter_size, struct box room)
{
    double label_width;
    struct box text_box = lay_out(menu, letter_size, room, &label_width);
    while (text_box.width > room.width && letter_size > least_letter_size)
        text_box = lay_out(menu, --letter_size, room, &label_width);

    cairo_t *pen = text_box_begin(text_box.width, text_box.height, letter_size, 1);
    for (int i = 0; i < menu->count; i++) {
        struct box place = menu_place_of(menu, text_box, i);
        double middle = place.x + letter_size / 2 + label_width, y = place.y + 1.1 * letter_size;
        text_box_write_flush_right(pen, middle, y, INK_ACCENT, menu->items[i].label);
        text_box_write(pen, middle + 0.8 * letter_size, place.x + place.width, y, INK_PLAIN,
                       menu->items[i].help);
    }
    return text_box_finish(pen);
}

struct box menu_place_of(const struct menu *menu, struct box text_box, int index)
{
    struct box place = menu->first;
    place.x += text_box.x + index / menu->rows * place.width;
    place.y += text_box.y + index % menu->rows * place.height;
    return place;
}

int menu_item_at(const struct menu *menu, struct box text_box, int x, int y)
{
    for (int i = 0; i < menu->count; i++)
        if (box_contains(menu_place_of(menu, text_box, i), x, y))
            return i;
    return -1;
}

#include "window/menu.h"

#include <math.h>
#include <stdio.h>

static const double least_letter_size = 5;
/* These are in letter sizes. */
static const double tick_width = 1.7, line_pitch = 1.5, group_gap = 0.5;

void menu_add(struct menu *menu, int key, const char *label, const char *help, bool ticked)
{
    if (menu->count == MENU_CAPACITY)
        return;
    struct menu_item *item = &menu->items[menu->count++];
    *item = (struct menu_item){.key = key, .ticked = ticked};
    snprintf(item->label, sizeof item->label, "%s", label);
    snprintf(item->help, sizeof item->help, "%s", help);
}

void menu_add_heading(struct menu *menu, const char *text)
{
    menu_add(menu, 0, "", text, false);
}

static int group_size(const struct menu *menu, int heading)
{
    int end = heading + 1;
    while (end < menu->count && menu->items[end].key)
        end++;
    return end - heading;
}

/* Gives the index at which the column that starts at `first` ends. A group is divided only if it is
 * longer than a column. */
static int column_end(const struct menu *menu, int first, int rows)
{
    int end = first + min_int(group_size(menu, first), rows);
    while (end < menu->count && end + group_size(menu, end) - first <= rows)
        end += group_size(menu, end);
    return end;
}

/* Places the items in columns of up to this many rows, and returns the text box's size. `widths`
 * has each item's in letter sizes. */
static struct box lay_out(struct menu *menu, const double *widths, double size, int rows)
{
    int margin = (int)(size / 2), pitch = (int)lround(line_pitch * size);
    struct box whole = {.width = margin};
    for (int first = 0, end; first < menu->count; first = end) {
        end = column_end(menu, first, rows);
        int width = 0, y = margin;
        for (int i = first; i < end; i++)
            width = max_int(width, (int)ceil(widths[i] * size));
        for (int i = first; i < end; i++, y += pitch) {
            y += i > first && !menu->items[i].key ? (int)(group_gap * size) : 0;
            menu->items[i].place = (struct box){whole.width, y, width, pitch};
        }
        whole.width += width + margin;
        whole.height = max_int(whole.height, y + margin);
    }
    return whole;
}

/* Takes the largest letters that fit, in two columns unless the window is upright or low. */
static struct box fit(struct menu *menu, double *size, struct box room)
{
    double widths[MENU_CAPACITY];
    for (int i = 0; i < menu->count; i++)
        widths[i] = tick_width + 2 +
                    (text_box_measure(*size, menu->items[i].help) +
                     text_box_measure(*size, menu->items[i].label)) /
                        *size;
    for (;; --*size) {
        int rows = room.height > room.width ? menu->count : 2 * menu->count / 3;
        struct box whole = lay_out(menu, widths, *size, rows);
        while (whole.height > room.height && rows > 1)
            whole = lay_out(menu, widths, *size, --rows);
        if (whole.width <= room.width || *size <= least_letter_size)
            return whole;
    }
}

static void draw_tick(cairo_t *pen, double x, double y, double size)
{
    cairo_move_to(pen, x + 0.45 * size, y - 0.35 * size);
    cairo_line_to(pen, x + 0.75 * size, y - 0.05 * size);
    cairo_line_to(pen, x + 1.3 * size, y - 0.75 * size);
    cairo_set_line_width(pen, size / 6);
    text_box_set_ink(pen, INK_GOOD);
    cairo_stroke(pen);
}

static void draw_item(cairo_t *pen, const struct menu_item *item, double size)
{
    struct box place = item->place;
    double left = place.x + size / 2, right = place.x + place.width - size / 2,
           y = place.y + 1.1 * size;
    if (!item->key) {
        left += text_box_write(pen, left, right, y, INK_FAINT, item->help) + size / 2;
        cairo_rectangle(pen, left, round(y - 0.35 * size), right - left, fmax(round(size / 16), 1));
        text_box_set_ink(pen, INK_RULE);
        cairo_fill(pen);
        return;
    }
    if (item->ticked)
        draw_tick(pen, place.x, y, size);
    right -= text_box_write_flush_right(pen, right, y, INK_ACCENT, item->label);
    text_box_write(pen, place.x + tick_width * size, right, y, INK_PLAIN, item->help);
}

cairo_surface_t *menu_draw(struct menu *menu, double letter_size, struct box room)
{
    struct box whole = fit(menu, &letter_size, room);
    cairo_t *pen = text_box_begin(whole.width, whole.height, letter_size, 1);
    for (int i = 0; i < menu->count; i++)
        draw_item(pen, &menu->items[i], letter_size);
    return text_box_finish(pen);
}

struct box menu_place_of(const struct menu *menu, struct box text_box, int index)
{
    struct box place = menu->items[index].place;
    place.x += text_box.x;
    place.y += text_box.y;
    return place;
}

int menu_item_at(const struct menu *menu, struct box text_box, int x, int y)
{
    for (int i = 0; i < menu->count; i++)
        if (menu->items[i].key && box_contains(menu_place_of(menu, text_box, i), x, y))
            return i;
    return -1;
}

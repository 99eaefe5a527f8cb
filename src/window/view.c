#include "window/view.h"

#include <math.h>

int view_letter_size(const struct view *view)
{
    double width = view->window.width, height = view->window.height;
    double wish = fmax(11 * view->density, fmin(width / 100, height / 56));
    return (int)fmax(fmin(round(wish), fmin(width / 30, height / 12)), 6);
}

struct box view_picture(const struct view *view)
{
    return view->picture_width > 0
               ? box_fitted(view->window, view->picture_width, view->picture_height)
               : view->window;
}

struct box view_lens(const struct view *view)
{
    int reach = 10 * view_letter_size(view);
    return box_grown((struct box){view->pointer_x, view->pointer_y, 0, 0}, reach, reach);
}

static int pixel_under(int pointer, int start, int length, int pixels)
{
    return clamp_int((int)((pointer - start + 0.5) * pixels / max_int(length, 1)), 0, pixels - 1);
}

struct box view_magnified_picture(const struct view *view)
{
    struct box shown = view_picture(view);
    int width = view->picture_width, height = view->picture_height;
    int zoom = (int)lround(4 * fmax((double)shown.width / width, view->density));
    int x = pixel_under(view->pointer_x, shown.x, shown.width, width);
    int y = pixel_under(view->pointer_y, shown.y, shown.height, height);
    return (struct box){view->pointer_x - x * zoom - zoom / 2,
                        view->pointer_y - y * zoom - zoom / 2, width * zoom, height * zoom};
}

int view_divider(const struct view *view, struct box picture)
{
    /* The divider runs between two of the picture's pixels, however large they are drawn. */
    double pixels = max_int(view->picture_width, 1);
    return picture.x + (int)lround(round(view->split * pixels) * picture.width / pixels);
}

void view_move_divider(struct view *view, int x)
{
    struct box picture = view_picture(view);
    view->split = (double)clamp_int(x - picture.x, 0, picture.width) / max_int(picture.width, 1);
}

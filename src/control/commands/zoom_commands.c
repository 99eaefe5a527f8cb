/* The commands behind the wheel and the arrows, which work the chain's filter `zoom`. */
#include "control/commands/call.h"
#include "filter/chain_edit.h"
#include "filter/chain_order.h"

#include <math.h>

enum { FACTOR, X, Y }; /* the filter's parameters */
enum { STEPS_TO_DOUBLE = 6 };
static const double pan_step = 0.05; /* of what is in view */

/* The start of the part in view along one axis, as a share of the whole picture. */
static double start_of(const struct filter_spec *zoom, int axis)
{
    return zoom->values[axis].number * (1 - 1 / zoom->values[FACTOR].number);
}

static void set_start(struct filter_spec *zoom, int axis, double start)
{
    double place = fmin(fmax(start / (1 - 1 / zoom->values[FACTOR].number), 0), 1);
    zoom->values[axis] = (struct value){.number = round(place * 1e3) / 1e3, .given = true};
}

static const struct view *view_of(const struct call *call)
{
    return call->key ? window_view(call->controller->viewer.window) : NULL;
}

/* The place in the picture that stays where it is: under the pointer for the wheel. */
static double anchor_of(const struct call *call, int axis)
{
    if (call->key != KEY_WHEEL_UP && call->key != KEY_WHEEL_DOWN)
        return 0.5;
    const struct view *view = view_of(call);
    struct box picture = view_picture(view);
    double share = axis == X ? (double)(view->pointer_x - picture.x) / picture.width
                             : (double)(view->pointer_y - picture.y) / picture.height;
    return fmin(fmax(axis == X && view->on[VIEW_MIRROR] ? 1 - share : share, 0), 1);
}

static bool insert_idle_zoom(struct chain *chain, int index, struct error *error)
{
    struct chain zoom;
    return chain_parse(&zoom, "zoom=1", error) && chain_insert(chain, index, &zoom, error);
}

/* The option is the direction. The filter comes with the first step in, and goes with the last step
 * out. */
bool command_zoom(struct call *call, struct error *error)
{
    struct chain chain = *controller_chain(call->controller);
    int index = chain_find_last(&chain, filter_zoom.name);
    if (index < 0 && call->option < 0)
        return call_say(call, "this is the whole picture");
    if (index < 0 &&
        !insert_idle_zoom(&chain, index = chain_best_place(&chain, &filter_zoom), error))
        return false;
    struct filter_spec *zoom = &chain.specs[index], before = *zoom;
    double former = before.values[FACTOR].number;
    double step = round(log2(former) * STEPS_TO_DOUBLE) + call->option;
    double factor = fmin(round(exp2(step / STEPS_TO_DOUBLE) * 100) / 100,
                         filter_zoom.parameters[FACTOR].maximum);
    if (factor == former)
        return call_say(call, "the zoom goes no closer");
    zoom->values[FACTOR] = (struct value){.number = factor, .given = true};
    for (int axis = X; factor > 1 && axis <= Y; axis++)
        set_start(zoom, axis,
                  start_of(&before, axis) + anchor_of(call, axis) * (1 / former - 1 / factor));
    if (factor <= 1)
        chain_remove(&chain, index);
    return call_switch_chain(call, &chain, error);
}

/* The option is the arrow's key. */
bool command_pan(struct call *call, struct error *error)
{
    struct chain chain = *controller_chain(call->controller);
    int index = chain_find_last(&chain, filter_zoom.name), arrow = call->option;
    if (index < 0 || !arrow || chain.specs[index].values[FACTOR].number == 1)
        return call_say(call, "zoom in with the wheel or PgUp, and then pan with the arrow keys");
    struct filter_spec *zoom = &chain.specs[index];
    int axis = arrow == KEY_LEFT || arrow == KEY_RIGHT ? X : Y;
    bool mirrored = axis == X && view_of(call) && view_of(call)->on[VIEW_MIRROR];
    double step = (arrow == KEY_RIGHT || arrow == KEY_DOWN) != mirrored ? pan_step : -pan_step;
    set_start(zoom, axis, start_of(zoom, axis) + step / zoom->values[FACTOR].number);
    if (chain_equal(&chain, controller_chain(call->controller)))
        return call_say(call, "this is the edge of the picture");
    return call_switch_chain(call, &chain, error);
}

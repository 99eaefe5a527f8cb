#include "filter/kinds/follow_operator.h"

#include <math.h>

/* These are seconds. The `speed` shortens the moves, and not the waits. */
static const double move_seconds = 0.85, return_seconds = 3;
static const double wait_to_move = 0.25, wait_in_doubt = 1, wait_to_return = 2, wait_to_mend = 5;
static const double sway_seconds = 3;

/* These are shares of the view. A move starts at a large shift, and then heeds small ones. */
static const double large_shift = 0.1, small_shift = 0.03, headroom = 0.11;

static const struct view whole_view = {0, 0, 1};

struct box {
    double left, top, right, bottom;
};

static double within(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

static struct view inside_picture(struct view view)
{
    double size = fmin(view.size, 1);
    return (struct view){within(view.left, 0, 1 - size), within(view.top, 0, 1 - size), size};
}

/* What has to be seen of everyone: from the head down, as far as the closeness asks for. */
static struct box box_of(const struct people *people, const struct operator_settings *settings)
{
    double looseness = pow(1.6, 1 - 2 * settings->closeness);
    struct box box = {1, 1, 0, 0};
    for (const struct person *one = people->each; one < people->each + people->count; one++) {
        double width = one->right - one->left;
        double height = fmin(1.5 * looseness * width * settings->aspect,
                             fmax(looseness, 1) * (one->bottom - one->top));
        double side = 0.2 * looseness * fmin(width, height / settings->aspect);
        box = (struct box){fmin(box.left, one->left - side), fmin(box.top, one->top),
                           fmax(box.right, one->right + side), fmax(box.bottom, one->top + height)};
    }
    return box;
}

static struct view view_of(const struct people *people, const struct operator_settings *settings,
                           double least_size)
{
    if (people->count == 0)
        return whole_view;
    struct box box = box_of(people, settings);
    double height = (box.bottom - box.top) / (1 - headroom);
    double size = within(fmax(box.right - box.left, height), least_size, 1);
    /* In a view that is larger than it has to be, most of the spare room goes below. */
    double above = headroom * size + 0.25 * fmax(size - height, 0);
    return inside_picture((struct view){(box.left + box.right - size) / 2, box.top - above, size});
}

static bool shows_everyone(struct view view, const struct people *people)
{
    bool shown = true;
    for (const struct person *one = people->each; one < people->each + people->count; one++)
        shown &= fmax(one->left, 0) >= view.left && fmin(one->right, 1) <= view.left + view.size &&
                 one->top >= view.top && one->top < view.top + view.size / 2;
    return shown || view.size == 1;
}

static struct posture posture_of(const struct people *people)
{
    struct posture posture = {.count = people->count};
    for (int i = 0; i < people->count; i++) {
        const struct person *one = &people->each[i];
        posture.leftmost = i ? fmin(posture.leftmost, one->middle) : one->middle;
        posture.rightmost = fmax(posture.rightmost, one->middle);
        posture.crown = i ? fmin(posture.crown, one->crown) : one->crown;
        posture.area += one->area;
        posture.level += (one->level - posture.level) * one->area / posture.area;
    }
    return posture;
}

/* How far bodies have moved, as a share of the view. A hand above the head
 * raises the crown, and raised arms the level, but only getting up raises both. */
static double shift_of(const struct camera_operator *camera, struct posture then,
                       struct posture now)
{
    if (then.count == 0)
        return INFINITY;
    double across = fmax(fabs(now.leftmost - then.leftmost), fabs(now.rightmost - then.rightmost));
    double down = fmin(1.25 * fabs(now.crown - then.crown), 3 * fabs(now.level - then.level));
    return fmax(fmax(across, down) / camera->goal.size, fabs(log(now.area / then.area)) / 4);
}

/* These two tell how much views differ, as shares of the first. */
static double sideways(struct view a, struct view b)
{
    return fabs(a.left + a.size / 2 - b.left - b.size / 2) / a.size;
}

static double difference(struct view a, struct view b)
{
    return fmax(sideways(a, b), fmax(fabs(a.top - b.top), fabs(a.size - b.size) / 2) / a.size);
}

static void aim(struct camera_operator *camera, const struct people *people, struct view goal,
                double seconds)
{
    camera->goal = goal;
    camera->seconds_to_goal = seconds;
    camera->before = camera->framed;
    camera->framed = posture_of(people);
    camera->aimed = camera->shifted = camera->poor = 0;
    camera->hasty = false;
}

/* Follows the path of least jerk that comes to rest at the goal after `total` seconds. Any step
 * along it is exact, so the frame rate does not matter, and a new goal causes no jolt. */
static void glide(struct motion *motion, double goal, double total, double seconds)
{
    if (seconds >= total) {
        *motion = (struct motion){goal, 0, 0};
        return;
    }
    double gap = goal - motion->place, t = seconds / total;
    double v = motion->speed * total, a = motion->acceleration * total * total;
    double third = 10 * gap - 6 * v - 1.5 * a, fourth = 8 * v + 1.5 * a - 15 * gap,
           fifth = 6 * gap - 3 * v - 0.5 * a;
    motion->place += t * (v + t * (a / 2 + t * (third + t * (fourth + t * fifth))));
    motion->speed = (v + t * (a + t * (3 * third + t * (4 * fourth + t * 5 * fifth)))) / total;
    motion->acceleration =
        (a + t * (6 * third + t * (12 * fourth + t * 20 * fifth))) / (total * total);
}

static void advance(struct camera_operator *camera, double seconds)
{
    glide(&camera->left, camera->goal.left, camera->seconds_to_goal, seconds);
    glide(&camera->top, camera->goal.top, camera->seconds_to_goal, seconds);
    glide(&camera->size, camera->goal.size, camera->seconds_to_goal, seconds);
    camera->seconds_to_goal = fmax(camera->seconds_to_goal - seconds, 0);
}

void operator_reframe(struct camera_operator *camera, const struct operator_settings *settings,
                      const struct people *people)
{
    aim(camera, people, view_of(people, settings, settings->least_size), move_seconds);
}

void operator_cut(struct camera_operator *camera, const struct operator_settings *settings,
                  const struct people *people)
{
    *camera = (struct camera_operator){0};
    operator_reframe(camera, settings, people);
    advance(camera, INFINITY);
}

/* Someone who seems to have left may only be missed for a moment, and someone who has just come
 * back may be swaying. */
static bool may_pass(const struct camera_operator *camera, struct posture now)
{
    return now.count < camera->framed.count ||
           (camera->aimed < sway_seconds &&
            shift_of(camera, camera->before, now) < shift_of(camera, camera->framed, now));
}

/* A much closer view would cut off what is missed for a moment. So would a lower one, where the
 * body has not sunk with the head. */
static bool may_cut_off(const struct camera_operator *camera, struct view best, struct posture now)
{
    struct view goal = camera->goal;
    return best.size < 0.85 * goal.size ||
           (best.top > goal.top + 0.05 * goal.size &&
            now.level - camera->framed.level < 0.4 * (now.crown - camera->framed.crown));
}

static void watch_people(struct camera_operator *camera, const struct operator_settings *settings,
                         const struct people *people, double seconds)
{
    struct view best = view_of(people, settings, settings->least_size);
    struct posture now = posture_of(people);
    bool moving_on = camera->seconds_to_goal > 0 && now.count >= camera->framed.count &&
                     shift_of(camera, camera->before, now) >
                         shift_of(camera, camera->before, camera->framed) + small_shift;
    double heeded = moving_on ? small_shift : large_shift, flaw = difference(camera->goal, best);
    bool shifted =
        (camera->hasty || shift_of(camera, camera->framed, now) > heeded) && flaw > heeded / 2;
    camera->hasty &= shifted;
    camera->shifted = shifted ? camera->shifted + seconds : 0;
    camera->poor = flaw > large_shift ? camera->poor + seconds : 0;

    bool due = shifted && (moving_on || camera->shifted >= wait_to_move);
    bool lasting = !may_pass(camera, now);
    bool aside = lasting && camera->framed.count > 0 && sideways(camera->goal, best) > large_shift;
    if (camera->poor >= wait_to_mend || camera->shifted >= wait_in_doubt ||
        (due && lasting && !may_cut_off(camera, best, now))) {
        aim(camera, people, best, move_seconds);
    } else if (due && (moving_on || aside || !shows_everyone(camera->goal, people))) {
        aim(camera, people, view_of(people, settings, camera->goal.size), move_seconds);
        camera->hasty = true;
    }
}

void operator_watch(struct camera_operator *camera, const struct operator_settings *settings,
                    const struct people *people, double seconds)
{
    advance(camera, seconds * settings->speed);
    camera->aimed += seconds;
    camera->absent = people->count > 0 ? 0 : camera->absent + seconds;
    if (people->count > 0)
        watch_people(camera, settings, people, seconds);
    else if (camera->absent >= wait_to_return && camera->framed.count > 0)
        aim(camera, people, whole_view, return_seconds);
    else
        camera->shifted = camera->poor = 0;
}

struct view operator_view(const struct camera_operator *camera)
{
    return inside_picture((struct view){camera->left.place, camera->top.place, camera->size.place});
}

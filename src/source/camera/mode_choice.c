#include "source/camera/mode_choice.h"

#include "base/numbers.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

enum { RANKS = 8 };

/* The tolerance makes 29.97 count as 30. */
static const double smooth_rate = 30, rate_tolerance = 0.01;

static bool has_size(const struct mode *mode, struct frame_shape shape)
{
    return mode->shape.width == shape.width && mode->shape.height == shape.height;
}

static bool meets(const struct mode *mode, const struct mode *wish)
{
    return (wish->shape.format == PIXEL_NONE || mode->shape.format == wish->shape.format) &&
           (wish->shape.width == 0 || has_size(mode, wish->shape)) &&
           (wish->rate == 0 || fabs(mode->rate - wish->rate) <= rate_tolerance * wish->rate);
}

/* Ranks are compared in order. At the first difference, the larger number wins. */
struct merit {
    double ranks[RANKS];
};

static struct merit merit_of(const struct mode *mode, const struct mode *wish)
{
    struct frame_shape shape = mode->shape;
    double pixels = (double)shape.width * shape.height;
    double aim = wish->rate > 0 ? wish->rate : smooth_rate;
    bool modest = max_int(shape.width, shape.height) <= 1920 && pixels <= 1920 * 1080;
    bool fast = mode->rate >= aim * (1 - rate_tolerance);
    return (struct merit){{
        shape.format != PIXEL_NONE ? 2 : mode_is_h264(mode), shape.format != PIXEL_GRAY, modest,
        fast ? INFINITY : mode->rate, modest ? pixels : -pixels, shape.format != PIXEL_MJPEG,
        -fabs(mode->rate - aim),
        shape.format == PIXEL_YUYV, /* the others are often derived from it */
    }};
}

static bool is_better(struct merit a, struct merit b)
{
    int i = 0;
    while (i < RANKS - 1 && a.ranks[i] == b.ranks[i])
        i++;
    return a.ranks[i] > b.ranks[i];
}

/* Gives the index of the best mode that meets the wish, or -1 if none does. */
static int find_best(const struct mode_list *list, const struct mode *wish)
{
    int best = -1;
    for (int i = 0; i < list->count; i++) {
        const struct mode *mode = &list->modes[i];
        if (meets(mode, wish) &&
            (best < 0 || is_better(merit_of(mode, wish), merit_of(&list->modes[best], wish))))
            best = i;
    }
    return best;
}

const struct mode *mode_choose(const struct mode_list *list, const struct mode *wish)
{
    int best = find_best(list, wish);
    return best < 0 ? NULL : &list->modes[best];
}

void mode_list_remove(struct mode_list *list, struct mode mode)
{
    int kept = 0;
    for (int i = 0; i < list->count; i++)
        if (!mode_same_frames(&list->modes[i], &mode))
            list->modes[kept++] = list->modes[i];
    list->count = kept;
}

int mode_list_count_rates(const struct mode_list *list, int first)
{
    int end = first;
    while (end < list->count && mode_same_frames(&list->modes[first], &list->modes[end]))
        end++;
    return end - first;
}

/* Appends each format's sizes with their highest rate, or with `all_rates` with every rate. */
static void append_modes(const struct mode_list *list, const struct mode *like, bool all_rates,
                         char *text, size_t capacity)
{
    uint32_t fourcc = 0;
    for (int i = 0, rate_count; i < list->count; i += rate_count) {
        rate_count = mode_list_count_rates(list, i);
        const struct mode *modes = &list->modes[i];
        if (!meets(modes, like) || (modes->shape.format == PIXEL_NONE && fourcc))
            continue;
        if (modes->fourcc != fourcc)
            text_append(text, capacity, "%s%s", fourcc ? "; " : "", mode_format_name(modes).text);
        fourcc = modes->fourcc;
        text_append(text, capacity, " %dx%d@", modes->shape.width, modes->shape.height);
        double fastest = 0;
        for (int j = 0; j < rate_count; j++) {
            fastest = fmax(fastest, modes[j].rate);
            if (all_rates)
                text_append(text, capacity, "%s%.4g", j ? "/" : "", modes[j].rate);
        }
        if (!all_rates)
            text_append(text, capacity, "%.4g", fastest);
    }
}

static void explain_refusal(const struct mode_list *list, const struct mode *wish,
                            const char *camera, struct error *error)
{
    char asked[128] = "", modes[1400] = "";
    if (wish->shape.width)
        text_append(asked, sizeof asked, " %dx%d", wish->shape.width, wish->shape.height);
    if (wish->shape.format != PIXEL_NONE)
        text_append(asked, sizeof asked, " %s", pixel_format_name(wish->shape.format));
    if (wish->rate > 0)
        text_append(asked, sizeof asked, " %.4g fps", wish->rate);

    struct mode like = {.shape = wish->shape};
    if (find_best(list, &like) < 0)
        like.shape.width = 0;
    if (find_best(list, &like) < 0)
        like.shape.format = PIXEL_NONE;
    append_modes(list, &like, like.shape.width > 0, modes, sizeof modes);
    error_set(error, EXIT_FAILED, "%s has no%s mode; choose from %s%s (all are in --list-cameras)",
              camera, asked, modes, strlen(modes) == sizeof modes - 1 ? "..." : "");
}

const struct mode *mode_choose_for(const char *camera, const struct mode_list *list,
                                   const struct mode *wish, bool insist, struct error *error)
{
    bool met = find_best(list, wish) >= 0;
    if (met || !insist)
        return mode_choose(list, met ? wish : &(struct mode){0});
    explain_refusal(list, wish, camera, error);
    return NULL;
}

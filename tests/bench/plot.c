#include "base/numbers.h"
#include "chart.h"
#include "results.h"

#include <stdlib.h>

/* A filter without a window is drawn at the left edge. */
static double size_of(const struct race *race)
{
    const struct filter_parameter *first = race->spec.type->parameters;
    return first->name && first->kind == PARAMETER_WINDOW ? race->spec.values[0].number : 0;
}

bool plot_write(const char *path, const struct field *field, const struct race *races, int count,
                struct error *error)
{
    static const int sizes[] = {3, 5, 7, 9, 15, 31, 63, 127, FILTER_MAX_SIZE};
    struct chart_point *points = error_allocate((size_t)count * sizeof *points, error);
    if (!points)
        return false;
    for (int i = 0; i < count; i++) {
        points[i] = (struct chart_point){.size = size_of(&races[i]), .ms = races[i].ms};
        snprintf(points[i].title, sizeof points[i].title, "%s, %dx%d: ms by window size",
                 races[i].spec.type->title, races[i].width, races[i].height);
    }
    struct chart chart = {.heading = field->device.name,
                          .curve_count = field->count,
                          .ticks = sizes,
                          .tick_count = COUNT_OF(sizes),
                          .points = points,
                          .point_count = count};
    /* The transfers are in the table alone. */
    for (int i = 0; i < field->count; i++) {
        const struct contender *contender = field->contenders[i];
        if (contender->role != ROLE_WHOLE_PATH)
            chart.curves[i] =
                (struct chart_curve){contender->name, i == 0, contender->role == ROLE_FLOOR};
    }
    bool written = chart_write(&chart, path, error);
    free(points);
    return written;
}

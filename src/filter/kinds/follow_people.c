#include "filter/kinds/follow_people.h"

#include "base/numbers.h"

#include <math.h>

static const double memory_seconds = 0.1;
/* A patch takes in doubtful cells, such as a face in poor light, but only sure ones make it count.
 * They must cover a share of the picture, and the patch a share of the largest one. */
static const float doubtful = 0.25F, sure = 0.7F;
static const double least_area = 0.008, least_of_largest = 0.125;
/* Someone whose middle is this near to a side is hardly in the picture. */
static const double sliver = 0.03;

struct columns {
    int mass[PEOPLE_COLUMNS], top[PEOPLE_COLUMNS];
    int total;
};

static void visit(struct people_finder *finder, int cell, int *count)
{
    if (finder->unvisited[cell])
        finder->patch[(*count)++] = (uint16_t)cell;
    finder->unvisited[cell] = false;
}

/* Lists the cells that are joined to this one in `patch`, and counts them. */
static int gather_patch(struct people_finder *finder, int first)
{
    int count = 0;
    visit(finder, first, &count);
    for (int i = 0; i < count; i++) {
        int cell = finder->patch[i];
        if (cell % PEOPLE_COLUMNS > 0)
            visit(finder, cell - 1, &count);
        if (cell % PEOPLE_COLUMNS < PEOPLE_COLUMNS - 1)
            visit(finder, cell + 1, &count);
        if (cell >= PEOPLE_COLUMNS)
            visit(finder, cell - PEOPLE_COLUMNS, &count);
        if (cell < PEOPLE_CELLS - PEOPLE_COLUMNS)
            visit(finder, cell + PEOPLE_COLUMNS, &count);
    }
    return count;
}

static int count_sure(const float *map, const uint16_t *patch, int cells)
{
    int count = 0;
    for (int i = 0; i < cells; i++)
        count += map[patch[i]] > sure;
    return count;
}

/* The place that has this share of the mass to its left. The share is above 0 and below 1. */
static double place_of_share(const struct columns *columns, double share)
{
    double wanted = share * columns->total;
    int column = 0;
    while (wanted > columns->mass[column])
        wanted -= columns->mass[column++];
    return (column + wanted / columns->mass[column]) / PEOPLE_COLUMNS;
}

/* The highest place, leaving out the columns that have this share of the mass on each side. */
static double top_within(const struct columns *columns, double share)
{
    int first = (int)(place_of_share(columns, share) * PEOPLE_COLUMNS), top = PEOPLE_ROWS;
    int last = (int)(place_of_share(columns, 1 - share) * PEOPLE_COLUMNS);
    for (int column = first; column <= min_int(last, PEOPLE_COLUMNS - 1); column++)
        top = columns->mass[column] ? min_int(top, columns->top[column]) : top;
    return (double)top / PEOPLE_ROWS;
}

static struct person measure(const uint16_t *patch, int count)
{
    struct columns columns = {.total = count};
    int bottom = 0, rows = 0;
    for (int i = 0; i < count; i++) {
        int column = patch[i] % PEOPLE_COLUMNS, row = patch[i] / PEOPLE_COLUMNS;
        columns.top[column] = columns.mass[column]++ ? min_int(columns.top[column], row) : row;
        bottom = max_int(bottom, row + 1);
        rows += row;
    }
    /* The outer sixths of a body's width have about an eighth of its mass each. */
    double left = place_of_share(&columns, 0.125), right = place_of_share(&columns, 0.875);
    double flank = (right - left) / 4;
    return (struct person){.left = left - flank,
                           .right = right + flank,
                           .top = top_within(&columns, 0.1),
                           .bottom = (double)bottom / PEOPLE_ROWS,
                           .middle = place_of_share(&columns, 0.5),
                           .level = (double)rows / count / PEOPLE_ROWS,
                           .crown = top_within(&columns, 0.35),
                           .area = (double)count / PEOPLE_CELLS};
}

/* Keeps the list in the order of size, from the largest. */
static void add_person(struct people *people, struct person person)
{
    int place = people->count;
    people->count = min_int(place + 1, PEOPLE_MOST);
    for (; place > 0 && people->each[place - 1].area < person.area; place--)
        if (place < PEOPLE_MOST)
            people->each[place] = people->each[place - 1];
    if (place < PEOPLE_MOST)
        people->each[place] = person;
}

struct people people_find(struct people_finder *finder, const float *restrict map, double seconds)
{
    float kept = (float)exp(-seconds / memory_seconds);
    for (int cell = 0; cell < PEOPLE_CELLS; cell++) {
        /* A vote counts as much for as against, so that what moves leaves no trail. */
        float vote = map[cell] < 2 * doubtful ? map[cell] - doubtful : doubtful;
        finder->recent[cell] = kept * finder->recent[cell] + (1 - kept) * vote;
        finder->unvisited[cell] = finder->recent[cell] > 0;
    }
    struct people people = {0};
    for (int cell = 0; cell < PEOPLE_CELLS; cell++) {
        int count = finder->unvisited[cell] ? gather_patch(finder, cell) : 0;
        if (count == 0 || count_sure(map, finder->patch, count) < least_area * PEOPLE_CELLS)
            continue;
        struct person person = measure(finder->patch, count);
        if (person.middle > sliver && person.middle < 1 - sliver)
            add_person(&people, person);
    }
    while (people.count > 1 &&
           people.each[people.count - 1].area < least_of_largest * people.each[0].area)
        people.count--;
    return people;
}

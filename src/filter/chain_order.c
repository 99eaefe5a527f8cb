#include "filter/chain_order.h"

#include "base/numbers.h"
#include "filter/chain_edit.h"

#include <string.h>

enum rank { FRAMING, NOISE, LIGHT, TURN, ROOM, FOLLOWING, ZOOM, OTHER };

static enum rank rank_of(const struct filter_type *type)
{
    static const struct {
        const char *name;
        enum rank rank;
    } ranks[] = {{"crop", FRAMING},    {"resize", FRAMING}, {"flip", FRAMING},
                 {"denoise", NOISE},   {"enhance", LIGHT},  {"rotate", TURN},
                 {"background", ROOM}, {"chromakey", ROOM}, {"follow", FOLLOWING},
                 {"zoom", ZOOM}};
    for (int i = 0; i < COUNT_OF(ranks); i++)
        if (strcmp(type->name, ranks[i].name) == 0)
            return ranks[i].rank;
    return OTHER;
}

/* Filters with no rank of their own do not count. */
static int before_higher(const struct chain *chain, enum rank rank)
{
    for (int i = 0; i < chain->count; i++)
        if (rank_of(chain->specs[i].type) > rank && rank_of(chain->specs[i].type) != OTHER)
            return i;
    return chain->count;
}

static int after_lower(const struct chain *chain, enum rank rank)
{
    int place = chain->count;
    while (place > 0 && rank_of(chain->specs[place - 1].type) > rank)
        place--;
    return place;
}

bool chain_has_usual_place(const struct filter_type *type)
{
    enum rank rank = rank_of(type);
    return rank == NOISE || rank == LIGHT || rank == ROOM || rank == FOLLOWING;
}

int chain_usual_place(const struct chain *chain, const struct filter_type *type)
{
    enum rank rank = rank_of(type);
    if (rank == NOISE)
        return before_higher(chain, rank);
    if (rank == LIGHT)
        return min_int(before_higher(chain, rank), after_lower(chain, rank));
    return chain_has_usual_place(type) ? after_lower(chain, rank) : chain->count;
}

int chain_best_place(const struct chain *chain, const struct filter_type *type)
{
    enum rank rank = rank_of(type);
    if (rank == OTHER || chain_has_usual_place(type))
        return chain_usual_place(chain, type);
    return rank == FRAMING ? before_higher(chain, rank) : after_lower(chain, rank);
}

bool chain_add_to_scene(struct chain *scene, const struct chain *rest, struct error *error)
{
    struct chain corrections = {0}, others = *rest;
    while (others.count > 0 &&
           (rank_of(others.specs->type) == NOISE || rank_of(others.specs->type) == LIGHT)) {
        corrections.specs[corrections.count++] = others.specs[0];
        chain_remove(&others, 0);
    }
    return chain_insert(scene, before_higher(scene, LIGHT), &corrections, error) &&
           chain_insert(scene, scene->count, &others, error);
}

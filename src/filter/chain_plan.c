#include "filter/chain_plan.h"

static bool may_move_pixels(const struct filter_spec *spec)
{
    return spec->type->moves_pixels || spec->type->from_user;
}

int chain_analysed_place(const struct chain *chain, int index, enum analysis kind)
{
    if (kind == ANALYSIS_EXTREMES)
        return index;
    int start = index;
    while (start > 0 && !may_move_pixels(&chain->specs[start - 1]))
        start--;
    return start + (start < index && chain->specs[start].type == &filter_denoise);
}

bool chain_owns_analysis(const struct chain *chain, int index, enum analysis kind)
{
    for (int i = chain_analysed_place(chain, index, kind); i < index; i++)
        if (chain->specs[i].type->needs[kind])
            return false;
    return chain->specs[index].type->needs[kind];
}

int chain_room_hider(const struct chain *chain, int index)
{
    for (int i = index + 1; i < chain->count; i++) {
        const struct filter_spec *spec = &chain->specs[i];
        if (spec->type->needs[ANALYSIS_MASK])
            return chain_analysed_place(chain, i, ANALYSIS_MASK) == index + 1 &&
                           spec->type->hides_room && spec->type->hides_room(spec)
                       ? i
                       : -1;
    }
    return -1;
}

/* A view of the filters before `place`, or of those of them that may move pixels. */
static struct chain filters_before(const struct chain *chain, int place, bool only_movers)
{
    struct chain before = {0};
    for (int i = 0; i < place; i++)
        if (!only_movers || may_move_pixels(&chain->specs[i]))
            before.specs[before.count++] = chain->specs[i];
    return before;
}

static bool are_alike(struct chain a, struct chain b, bool with_values)
{
    bool alike = a.count == b.count;
    for (int i = 0; alike && i < a.count; i++)
        alike = with_values ? filter_spec_equal(&a.specs[i], &b.specs[i])
                            : a.specs[i].type == b.specs[i].type;
    return alike;
}

bool chain_analyses_agree(const struct chain *a, int place_in_a, const struct chain *b,
                          int place_in_b, enum analysis kind)
{
    bool only_movers = kind != ANALYSIS_EXTREMES;
    return are_alike(filters_before(a, place_in_a, only_movers),
                     filters_before(b, place_in_b, only_movers), true);
}

bool chain_moves_alike(const struct chain *a, int place_in_a, const struct chain *b, int place_in_b)
{
    return are_alike(filters_before(a, place_in_a, true), filters_before(b, place_in_b, true),
                     false);
}

static bool needs_any_analysis(const struct filter_type *type)
{
    bool needs = false;
    for (enum analysis kind = 0; kind < ANALYSES; kind++)
        needs |= type->needs[kind];
    return needs;
}

int chain_pass_length(const struct chain *chain, int index)
{
    const struct filter_spec *first = &chain->specs[index];
    int length = 1;
    while (first->type->pass && length < PASS_MAX_MEMBERS && index + length < chain->count &&
           first[length].type->pass == first->type->pass && !needs_any_analysis(first[length].type))
        length++;
    return length;
}

#include "app/settings/kept_chains.h"

#include "filter/user/user_kernel.h"

#include <stdlib.h>
#include <string.h>

struct kept_chains {
    struct chain chain;
    struct kept_chains *next;
};

static bool runs_alike(const struct chain *a, const struct chain *b)
{
    bool alike = a->count == b->count && chain_equal(a, b);
    for (int i = 0; alike && i < a->count; i++) {
        const struct user_kernel *one = user_kernel_of(&a->specs[i]);
        const struct user_kernel *other = user_kernel_of(&b->specs[i]);
        alike = one && other ? strcmp(one->text, other->text) == 0 : one == other;
    }
    return alike;
}

bool kept_chains_adopt(struct kept_chains **list, struct chain *chain, struct error *error)
{
    if (!chain_has_user_kernel(chain))
        return true;
    for (const struct kept_chains *kept = *list; kept; kept = kept->next) {
        struct chain newest = kept->chain;
        chain_update(&newest);
        if (runs_alike(&newest, chain)) {
            chain_free(chain);
            *chain = newest;
            return true;
        }
    }
    struct kept_chains *added = error_allocate(sizeof *added, error);
    if (!added) {
        chain_free(chain);
        return false;
    }
    *added = (struct kept_chains){*chain, *list};
    *list = added;
    return true;
}

void kept_chains_free(struct kept_chains **list)
{
    while (*list) {
        struct kept_chains *first = *list;
        *list = first->next;
        chain_free(&first->chain);
        free(first);
    }
}

#include "laws/chain_laws.h"

#include "base/frame.h"
#include "filter/chain_edit.h"
#include "laws/require.h"

#include <string.h>

void laws_check_refusal(const struct error *error)
{
    REQUIRE(*error->text && error->status != EXIT_DONE, "%s\n", error->text);
}

static bool same_spec(const struct filter_spec *a, const struct filter_spec *b)
{
    bool same = strcmp(a->type->name, b->type->name) == 0;
    for (int i = 0; i < filter_parameter_count(a->type); i++)
        same &= a->values[i].file || value_equal(a->values[i], b->values[i]);
    return same;
}

/* Parsing checks the ranges. */
static void check_text(const struct chain *chain)
{
    struct chain_text text = chain_format(chain);
    struct chain again = {0};
    struct error error;
    REQUIRE(chain_parse(&again, text.text, &error), "%s: %s\n", text.text, error.text);
    REQUIRE(again.count == chain->count && chain_equal(chain, &again), "%s\n", text.text);
    for (int i = 0; i < chain->count; i++)
        REQUIRE(same_spec(&chain->specs[i], &again.specs[i]), "%s\n", text.text);
    REQUIRE(*chain_title(chain).text, "%s\n", text.text);
    chain_free(&again);
}

static void check_shape(const struct chain *chain)
{
    struct frame_shape shape = {.format = PIXEL_BGRA, .width = 641, .height = 479};
    struct error error = {0};
    if (chain_reshape(chain, &shape, &error))
        REQUIRE(shape.width > 0 && shape.height > 0 &&
                    frame_size_check(shape.width, shape.height, &error),
                "%dx%d\n", shape.width, shape.height);
    else
        laws_check_refusal(&error);
}

void laws_check_chain(const struct chain *chain)
{
    check_text(chain);
    check_shape(chain);
    for (int direction = -1; direction <= 1; direction += 2) {
        struct chain stepped = *chain;
        if (chain->count == 0 || !chain_step_filter(&stepped.specs[chain->count - 1], direction))
            continue;
        REQUIRE(!chain_equal(chain, &stepped), "%s\n", chain_format(chain).text);
        check_text(&stepped);
    }
}

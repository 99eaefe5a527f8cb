#include "base/numbers.h"
#include "check.h"
#include "filter/chain_edit.h"
#include "filter/chain_order.h"
#include "filter/chain_plan.h"

#include <strings.h>

/* A chain of these names with their defaults, whether or not the build has the person model. */
static struct chain named(const char *names)
{
    struct chain chain = {0};
    for (size_t length; (length = strcspn(names, ",")); names += length + (names[length] == ',')) {
        const struct filter_type *const *type = filter_types;
        while (strlen((*type)->name) != length || strncasecmp((*type)->name, names, length) != 0)
            assert_non_null(*++type);
        chain.specs[chain.count] = (struct filter_spec){.type = *type};
        filter_spec_complete(&chain.specs[chain.count++]);
    }
    return chain;
}

/* Each filter that starts an analysis of people gives the digit of the place that is analysed. */
TEST(people_are_looked_for_once_in_the_best_picture)
{
    static const char *const cases[][2] = {
        {"background", "0"},
        {"gaussian,gray,background", "--0"},
        {"denoise,enhance,background,follow", "-1--"},
        {"gray,denoise,background", "--0"},
        {"enhance,crop,denoise,median,background", "0---3"},
        {"follow,background", "01"},
        {"enhance,kernel,background", "0-2"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct chain chain = named(cases[i][0]);
        char places[CHAIN_CAPACITY + 1] = "";
        for (int k = 0; k < chain.count; k++)
            places[k] = (char)(chain_owns_analysis(&chain, k, ANALYSIS_PEOPLE)
                                   ? '0' + chain_analysed_place(&chain, k, ANALYSIS_PEOPLE)
                                   : '-');
        assert_string_equal(places, cases[i][1]);
    }
}

TEST(the_room_counts_as_hidden_only_if_nothing_moves_or_keeps_it)
{
    static const struct {
        const char *text;
        int hider;
    } cases[] = {{"denoise,enhance,background", 2}, {"denoise,background,zoom", 1},
                 {"denoise,flip,background", -1},   {"gray,background", -1},
                 {"denoise,enhance", -1},           {"denoise,chromakey", -1}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct chain chain = named(cases[i].text);
        assert_int_equal(chain_room_hider(&chain, 0), cases[i].hider);
    }
    struct chain chain = named("denoise,background");
    chain.specs[1].values[2].number = 5; /* its margin */
    assert_int_equal(chain_room_hider(&chain, 0), -1);
}

TEST(two_chains_share_people_until_they_move_pixels_differently)
{
    struct chain filtered = named("flip,denoise,background"), plain = named("flip,follow");
    assert_true(chain_analyses_agree(&filtered, 2, &plain, 1, ANALYSIS_PEOPLE));
    assert_false(chain_analyses_agree(&filtered, 2, &plain, 1, ANALYSIS_EXTREMES));
    assert_false(chain_analyses_agree(&filtered, 2, &plain, 0, ANALYSIS_PEOPLE));
    plain.specs[0].values[0].number++;
    assert_false(chain_analyses_agree(&filtered, 2, &plain, 1, ANALYSIS_PEOPLE));
}

TEST(neighbours_share_a_pass_unless_one_has_to_see_its_input)
{
    static const char *const cases[][2] = {
        {"gamma,color,gray", "3"},          {"normalize,gamma,enhance,color", "22"},
        {"gray,median,gray", "111"},        {"crop,flip,rotate,zoom,gray", "41"},
        {"crop,follow,zoom,resize", "121"}, {"gray,gray,gray,gray,gray,gray,gray", "61"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct chain chain = named(cases[i][0]);
        char lengths[CHAIN_CAPACITY + 1] = "";
        for (int k = 0, count = 0; k < chain.count; k += chain_pass_length(&chain, k))
            lengths[count++] = (char)('0' + chain_pass_length(&chain, k));
        assert_string_equal(lengths, cases[i][1]);
    }
}

TEST(filters_join_a_chain_at_their_usual_place)
{
    static const char *const cases[][3] = {
        {"gray", "background", "background,gray"},
        {"denoise,enhance,follow", "background", "denoise,enhance,background,follow"},
        {"zoom,rotate", "background", "zoom,rotate,background"},
        {"crop,background,zoom,gray", "follow", "crop,background,follow,zoom,gray"},
        {"crop,denoise,gamma", "enhance", "crop,denoise,enhance,gamma"},
        {"background,flip", "enhance", "enhance,background,flip"},
        {"flip,gray", "denoise", "flip,gray,denoise"},
        {"flip,enhance,background", "denoise", "flip,denoise,enhance,background"},
        {"background", "gaussian", "background,gaussian"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct chain chain = named(cases[i][0]), added = named(cases[i][1]);
        struct chain right = named(cases[i][2]);
        struct error error;
        assert_works(
            chain_insert(&chain, chain_usual_place(&chain, added.specs->type), &added, &error));
        assert_string_equal(chain_format(&chain).text, chain_format(&right).text);
    }
}

TEST(eight_filters_make_the_scene)
{
    struct chain scene = named("crop,resize,flip,rotate,zoom,follow,background,chromakey");
    assert_int_equal(chain_part(&scene, true).count, scene.count);
    int count = 0;
    for (const struct filter_type *const *type = filter_types; *type; type++)
        count += (*type)->sets_scene;
    assert_int_equal(count, scene.count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(people_are_looked_for_once_in_the_best_picture),
        cmocka_unit_test(the_room_counts_as_hidden_only_if_nothing_moves_or_keeps_it),
        cmocka_unit_test(two_chains_share_people_until_they_move_pixels_differently),
        cmocka_unit_test(neighbours_share_a_pass_unless_one_has_to_see_its_input),
        cmocka_unit_test(filters_join_a_chain_at_their_usual_place),
        cmocka_unit_test(eight_filters_make_the_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

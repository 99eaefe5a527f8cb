/* What must hold for any input, tried on seeded random ones. */
#include "base/frame.h"
#include "base/numbers.h"
#include "base/orientation.h"
#include "base/path.h"
#include "base/random.h"
#include "base/secret.h"
#include "base/text.h"
#include "check.h"
#include "filter/chain_words.h"
#include "laws/chain_laws.h"

#include <math.h>

enum { ROUNDS = 3000, WORD = 12 };

struct word {
    char text[WORD + 1];
};

static struct word random_word(uint64_t *random, const char *letters)
{
    struct word word = {""};
    for (int i = random_below(random, WORD); i >= 0; i--)
        word.text[i] = letters[random_below(random, (int)strlen(letters))];
    return word;
}

/* Often near an end of the range. */
static double random_between(uint64_t *random, double least, double most)
{
    double share = random_below(random, 8) ? pow(random_unit(random), 6) : 0;
    return random_below(random, 2) ? least + share * (most - least) : most - share * (most - least);
}

static int random_side(uint64_t *random)
{
    return (int)random_between(random, 1, FRAME_MAX_SIDE);
}

static void append_value(char *text, const struct filter_parameter *parameter, uint64_t *random)
{
    double value = random_between(random, parameter->minimum, parameter->maximum);
    int words = 0;
    while (words < COUNT_OF(parameter->words) && parameter->words[words])
        words++;
    if (parameter->kind == PARAMETER_CHOICE || (words > 0 && random_below(random, 2)))
        text_append(text, CHAIN_TEXT, "%s", parameter->words[random_below(random, words)]);
    else if (parameter->kind == PARAMETER_SWITCH)
        text_append(text, CHAIN_TEXT, random_below(random, 2) ? "yes" : "off");
    else if (parameter->kind == PARAMETER_COLOUR)
        text_append(text, CHAIN_TEXT, "#%06x", (unsigned)random_below(random, 1 << 24));
    else if (parameter->takes_shape && random_below(random, 2))
        text_append(text, CHAIN_TEXT, "%g/%d", random_between(random, 1, 40),
                    1 + random_below(random, 20));
    else if (parameter->takes_free_side && random_below(random, 2))
        text_append(text, CHAIN_TEXT, "%dx%d", random_side(random), -1 - random_below(random, 2));
    else if (parameter->kind == PARAMETER_SIZE)
        text_append(text, CHAIN_TEXT, "%dx%d", random_side(random), (int)value);
    else if (parameter->kind == PARAMETER_NUMBER)
        text_append(text, CHAIN_TEXT, "%.17g", value);
    else
        text_append(text, CHAIN_TEXT, "%d", (int)value | (parameter->kind == PARAMETER_WINDOW));
}

static void append_filter(char *text, const struct filter_type *type, uint64_t *random)
{
    text_append(text, CHAIN_TEXT, "%s%*s%s", *text ? "," : "", random_below(random, 2), "",
                type->name);
    int count = filter_parameter_count(type);
    for (int i = 0; i < count && (i == 0 || random_below(random, 4)); i++) {
        text_append(text, CHAIN_TEXT, i ? ":" : "=");
        if (random_below(random, 2))
            text_append(text, CHAIN_TEXT, "%s = ", type->parameters[i].name);
        append_value(text, &type->parameters[i], random);
    }
}

TEST(any_chain_within_the_table_is_taken_and_reads_back)
{
    int types = 0;
    while (filter_types[types])
        types++;
    for (uint64_t round = 0, random = 0; round < ROUNDS; round++) {
        char text[CHAIN_TEXT] = "";
        int count = 1 + random_below(&random, CHAIN_CAPACITY);
        for (int i = 0; i < count; i++) {
            const struct filter_type *type = filter_types[random_below(&random, types)];
            append_filter(text,
                          type->parameters[0].kind == PARAMETER_FILE ||
                                  (type->needs_person_model && !CAMFILTER_PERSON_MODEL)
                              ? &filter_median
                              : type,
                          &random);
        }
        struct chain chain;
        struct error error;
        assert_works(chain_parse(&chain, text, &error));
        assert_int_equal(chain.count, count);
        laws_check_chain(&chain);
    }
}

TEST(any_path_survives_quoting)
{
    for (uint64_t round = 0, random = 0; round < ROUNDS; round++) {
        struct word path = random_word(&random, "a ,:='\\");
        char text[3 * WORD] = "", *rest = text;
        chain_words_append(text, sizeof text, path.text);
        text_append(text, sizeof text, ":next");
        assert_string_equal(chain_words_unquote(chain_words_split(&rest, ':')), path.text);
        assert_string_equal(rest, "next");
    }
}

TEST(planes_fill_a_frame_without_gaps)
{
    for (uint64_t round = 0, random = 0; round < ROUNDS; round++) {
        struct frame_shape shape = {.width = random_side(&random), .height = random_side(&random)};
        shape.format = (enum pixel_format)(PIXEL_BGRA + random_below(&random, PIXEL_I444));
        struct frame_layout layout = frame_shape_layout(shape);
        size_t end = 0;
        for (int i = 0; i < layout.plane_count; i++) {
            assert_int_equal(layout.planes[i].offset, end);
            end += layout.planes[i].row_bytes * (size_t)layout.planes[i].rows;
        }
        assert_int_equal(end, frame_shape_bytes(shape));
        assert_int_equal(layout.planes[0].rows, shape.height);
        assert_true(layout.planes[0].row_bytes >= (size_t)shape.width);
    }
}

TEST(a_fitted_size_touches_its_room_and_stays_inside)
{
    for (uint64_t round = 0, random = 0; round < ROUNDS; round++) {
        int width = random_side(&random), height = random_side(&random);
        int room_width = random_side(&random), room_height = random_side(&random);
        numbers_fit(&width, &height, room_width, room_height);
        assert_in_range(width, 1, room_width);
        assert_in_range(height, 1, room_height);
        assert_true(width == room_width || height == room_height);
    }
}

TEST(a_rate_comes_back_from_its_fraction)
{
    for (uint64_t round = 0, random = 0; round < ROUNDS; round++) {
        double rate = random_between(&random, 0.01, 100000);
        struct fraction fraction = numbers_fraction(rate);
        assert_true(fabs((double)fraction.numerator / fraction.denominator / rate - 1) < 1e-7);
    }
}

TEST(a_turn_and_its_opposite_give_the_picture_back)
{
    enum { SIDE = 70 };
    static uint8_t pictures[3][SIDE * SIDE * 4];
    for (uint64_t round = 0, random = 0; round < ROUNDS / 10; round++) {
        struct frame_shape shape = {.format = round / 8 % 2 ? PIXEL_BGRA : PIXEL_GRAY,
                                    .width = 1 + random_below(&random, SIDE),
                                    .height = 1 + random_below(&random, SIDE)};
        size_t bytes = frame_shape_bytes(shape);
        for (size_t i = 0; i < bytes; i++)
            pictures[0][i] = (uint8_t)random_below(&random, 256);
        struct orientation turn = {round & 1, round & 2, round & 4};
        for (int i = 0; i < 2; i++) {
            ptrdiff_t stride = (ptrdiff_t)frame_shape_layout(shape).planes[0].row_bytes;
            shape = orientation_apply(turn, shape);
            orientation_copy(turn, pictures[i], stride, shape.format == PIXEL_BGRA ? 4 : 1,
                             pictures[i + 1], frame_shape_layout(shape).planes[0]);
            if (turn.transposed)
                turn = (struct orientation){true, turn.reversed_down, turn.reversed_across};
        }
        assert_memory_equal(pictures[0], pictures[2], bytes);
    }
}

static bool precedes(const struct word *a, const struct word *b)
{
    return path_compare_naturally(a->text, b->text) < 0;
}

TEST(natural_order_is_an_order)
{
    for (uint64_t round = 0, random = 0; round < 100 * ROUNDS; round++) {
        struct word words[3];
        for (int i = 0; i < 3; i++) {
            words[i] = random_word(&random, "aA019. _");
            words[i].text[4] = '\0';
        }
        const struct word *a = &words[0], *b = &words[1], *c = &words[2];
        assert_int_equal(precedes(a, b) + precedes(b, a), strcmp(a->text, b->text) != 0);
        if (precedes(a, b) && precedes(b, c) && !precedes(a, c))
            fail_msg("'%s' < '%s' < '%s'", a->text, b->text, c->text);
    }
}

TEST(no_password_is_shown)
{
    for (uint64_t round = 0, random = 0; round < ROUNDS; round++) {
        char text[128];
        snprintf(text, sizeof text, round % 2 ? "at 'x://me:%s@host/a';" : "at 'x://host/a?p=%s';",
                 random_word(&random, "ZZZ@:/?=&;#,'").text);
        secret_hide_in_message(text);
        if (strchr(text, 'Z'))
            fail_msg("%s", text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_chain_within_the_table_is_taken_and_reads_back),
        cmocka_unit_test(any_path_survives_quoting),
        cmocka_unit_test(planes_fill_a_frame_without_gaps),
        cmocka_unit_test(a_fitted_size_touches_its_room_and_stays_inside),
        cmocka_unit_test(a_rate_comes_back_from_its_fraction),
        cmocka_unit_test(a_turn_and_its_opposite_give_the_picture_back),
        cmocka_unit_test(natural_order_is_an_order),
        cmocka_unit_test(no_password_is_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

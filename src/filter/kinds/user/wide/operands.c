/* Reading numbers, names, calls, casts and vector literals. */
#include "filter/kinds/user/wide/widener.h"

#include "base/numbers.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static struct operand as_written(struct widener *state, const struct token *token, enum base base)
{
    return wide_single(base,
                       wide_define(state, base, CONSTANT, "%.*s", token->length, token->text));
}

static struct operand read_number(struct widener *state, const struct token *token)
{
    char *end;
    unsigned long long number = strtoull(token->text, &end, 0);
    struct token suffix = {.text = end, .length = (int)(token->text + token->length - end)};
    if (suffix.length == 0 || token_is_among(&suffix, "u U")) {
        /* A decimal number that is too large for an int is a long. */
        bool may_be_unsigned = suffix.length > 0 || *token->text == '0';
        wide_require(state, number <= (may_be_unsigned ? UINT_MAX : INT_MAX));
        return as_written(state, token,
                          suffix.length > 0 || number > INT_MAX ? BASE_UINT : BASE_INT);
    }
    char last = token->text[token->length - 1];
    wide_require(state, strchr("fF.0123456789", last));
    return as_written(state, token, last == 'f' || last == 'F' ? BASE_FLOAT : BASE_DOUBLE);
}

/* Reads what follows an opening parenthesis, and returns the count. */
static int read_list(struct widener *state, struct operand values[MOST_ARGUMENTS])
{
    int count = 0;
    if (wide_accept(state, ")"))
        return 0;
    do
        values[count++] = wide_expression(state);
    while (count < MOST_ARGUMENTS && wide_accept(state, ","));
    wide_expect(state, ")");
    return count;
}

static struct operand read_vector(struct widener *state, struct type type)
{
    struct operand values[MOST_ARGUMENTS], vector = {.type = type};
    int count = read_list(state, values), filled = 0;
    if (count == 1)
        return wide_convert(state, values[0], type);
    for (int i = 0; i < count; i++) {
        int width = values[i].type.width;
        struct operand value = wide_convert(state, values[i], (struct type){type.base, width});
        for (int k = 0; k < width && wide_require(state, filled < type.width); k++)
            vector.parts[filled++] = value.parts[k];
    }
    wide_require(state, filled == type.width);
    return vector;
}

static struct operand read_element(struct widener *state, const struct symbol *array)
{
    struct operand index = wide_zero(state, (struct type){BASE_INT, 1}, UNIFORM);
    int count = 1;
    for (int i = 0; i < MOST_DIMENSIONS && array->lengths[i] > 0; i++) {
        wide_expect(state, "[");
        index.parts[0] = wide_define(state, BASE_INT, index.parts[0].spread, "v%d * %d",
                                     index.parts[0].id, array->lengths[i]);
        struct operand place = wide_convert(state, wide_expression(state), index.type);
        if (place.parts[0].spread == RISING)
            place.parts[0] = wide_vector(state, BASE_INT, place.parts[0]);
        index = wide_operate(state, token_of("+"), index, place);
        wide_expect(state, "]");
        count *= array->lengths[i];
    }
    struct operand element = {.type = array->value.type};
    struct number at = index.parts[0];
    for (int i = 0; i < element.type.width; i++)
        element.parts[i] =
            wide_define(state, element.type.base, at.spread, "%s(%s, v%d, %d, v%d)",
                        at.spread == VARYING ? "CAMFILTER_ELEMENTS" : "CAMFILTER_ELEMENT",
                        wide_base_name(element.type.base), array->value.parts[i].id, count, at.id);
    return element;
}

static struct operand read_name(struct widener *state, const struct token *name)
{
    const struct symbol *symbol = wide_find(state, name);
    if (wide_accept(state, "(")) {
        struct operand arguments[MOST_ARGUMENTS];
        int count = read_list(state, arguments);
        return symbol ? wide_call(state, symbol, arguments, count)
                      : wide_call_builtin(state, name, arguments, count);
    }
    if (symbol && symbol->role == ROLE_ARRAY)
        return read_element(state, symbol);
    if (symbol && wide_require(state, symbol->role != ROLE_FUNCTION))
        return symbol->role == ROLE_FIXED ? symbol->value : wide_copy(state, symbol->value, false);
    if (token_is_among(name, "true false"))
        return as_written(state, name, BASE_BOOL);
    if (token_is_among(name, "M_PI M_PI_2 M_PI_4 M_E M_SQRT2"))
        return as_written(state, name, BASE_DOUBLE);
    wide_require(state, token_is_among(name, "M_PI_F M_PI_2_F M_PI_4_F M_E_F M_SQRT2_F FLT_MAX "
                                             "MAXFLOAT FLT_EPSILON INFINITY NAN"));
    return as_written(state, name, BASE_FLOAT);
}

struct operand wide_members(struct widener *state, struct operand value)
{
    while (wide_accept(state, ".")) {
        const struct token *name = wide_next(state);
        bool numbered = *name->text == 's';
        const char *letters = numbered ? "0123" : "xyzw";
        struct operand chosen = {.type = {value.type.base, name->length - numbered}};
        if (!wide_require(state, chosen.type.width >= 1 && chosen.type.width <= MOST_PARTS))
            return value;
        for (int i = 0; i < chosen.type.width; i++) {
            const char *found = memchr(letters, name->text[numbered + i], (size_t)value.type.width);
            if (wide_require(state, found != NULL))
                chosen.parts[i] = value.parts[found - letters];
        }
        value = chosen;
    }
    return value;
}

struct operand wide_operand(struct widener *state)
{
    const struct token *token = wide_next(state);
    if (state->failed)
        return wide_zero(state, (struct type){BASE_INT, 1}, CONSTANT);
    if (token_is_number(token))
        return read_number(state, token);
    if (!token_is(token, "("))
        return wide_members(state, read_name(state, token));
    struct type type;
    bool constant, is_cast = wide_read_type(state, &type, &constant);
    if (!is_cast) {
        struct operand value = wide_expression(state);
        wide_expect(state, ")");
        return wide_members(state, value);
    }
    wide_expect(state, ")");
    struct type inner;
    if (type.width == 1 || wide_type_named(wide_peek(state, 1), &inner) || !wide_accept(state, "("))
        return wide_convert(state, wide_unary(state), type);
    return wide_members(state, read_vector(state, type));
}

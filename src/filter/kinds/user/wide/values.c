/* Writing conversions and arithmetic, with the results that C gives for a single pixel. */
#include "filter/kinds/user/wide/widener.h"

#include <stdarg.h>

const char *wide_base_name(enum base base)
{
    static const char *const names[] = {"int", "int", "int", "uint", "float", "double"};
    return names[base];
}

struct number wide_define(struct widener *state, enum base base, enum spread spread,
                          const char *format, ...)
{
    struct number number = {++state->ids, spread};
    fprintf(state->out, "%s%.0d v%d = ", wide_base_name(base), spread == VARYING ? state->lanes : 0,
            number.id);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(state->out, format, arguments);
    va_end(arguments);
    fputs(";\n", state->out);
    return number;
}

struct operand wide_single(enum base base, struct number number)
{
    return (struct operand){.type = {base, 1}, .parts = {number}};
}

struct operand wide_zero(struct widener *state, struct type type, enum spread spread)
{
    struct operand value = {.type = type};
    for (int i = 0; i < type.width; i++)
        value.parts[i] = wide_define(state, type.base, spread, "0");
    return value;
}

struct number wide_vector(struct widener *state, enum base base, struct number number)
{
    if (number.spread == VARYING)
        return number;
    return wide_define(state, base, VARYING, "v%d%s", number.id,
                       number.spread == RISING ? " + CAMFILTER_LANE_NUMBERS" : "");
}

static struct number converted(struct widener *state, struct number number, enum base from,
                               enum base to)
{
    if (number.spread <= UNIFORM)
        return wide_define(state, to, number.spread, "v%d%s", number.id,
                           to == BASE_BOOL ? " != 0" : "");
    return wide_define(state, to, VARYING,
                       to == BASE_BOOL ? "-CAMFILTER_TO(%s, v%d != 0)" : "CAMFILTER_TO(%s, v%d)",
                       wide_base_name(to), wide_vector(state, from, number).id);
}

struct operand wide_convert(struct widener *state, struct operand value, struct type type)
{
    struct type from = value.type;
    /* A bool may become 1 or -1 in a vector. */
    bool is_spread_out = from.width == 1 && from.base != BASE_BOOL;
    if ((from.base == type.base && from.width == type.width) ||
        !wide_require(state, from.base != BASE_PICTURE && type.base != BASE_PICTURE &&
                                 (is_spread_out || from.width == type.width)))
        return value;
    struct operand result = {.type = type};
    for (int i = 0; i < type.width; i++) {
        if (i >= from.width)
            result.parts[i] = result.parts[0];
        else if (from.base == type.base)
            result.parts[i] = value.parts[i];
        else
            result.parts[i] = converted(state, value.parts[i], from.base, type.base);
    }
    return result;
}

struct operand wide_copy(struct widener *state, struct operand value, bool varying)
{
    struct operand copy = {.type = value.type};
    for (int i = 0; i < value.type.width && value.type.base != BASE_PICTURE; i++) {
        struct number part =
            varying ? wide_vector(state, value.type.base, value.parts[i]) : value.parts[i];
        copy.parts[i] =
            wide_define(state, value.type.base, part.spread == CONSTANT ? UNIFORM : part.spread,
                        "v%d", part.id);
    }
    return copy;
}

struct type wide_common_type(struct type a, struct type b)
{
    enum base base = a.base > b.base ? a.base : b.base;
    return (struct type){base < BASE_INT ? BASE_INT : base, a.width > b.width ? a.width : b.width};
}

int wide_mask(struct widener *state, struct operand value)
{
    struct number truth = wide_convert(state, value, (struct type){BASE_BOOL, 1}).parts[0];
    return wide_define(state, BASE_INT, VARYING, "-v%d", truth.id).id;
}

/* Makes vectors of all the numbers if one of them needs that, and gives the spread of a result. */
static enum spread align(struct widener *state, enum base base, struct number *numbers, int count)
{
    enum spread spread = CONSTANT;
    for (int i = 0; i < count; i++)
        spread = numbers[i].spread > spread ? numbers[i].spread : spread;
    for (int i = 0; i < count && spread > UNIFORM; i++)
        numbers[i] = wide_vector(state, base, numbers[i]);
    return spread > UNIFORM ? VARYING : spread;
}

struct operand wide_choose(struct widener *state, struct operand condition, struct operand yes,
                           struct operand no)
{
    struct operand result = {.type = wide_common_type(yes.type, no.type)};
    enum base base = result.type.base;
    yes = wide_convert(state, yes, result.type);
    no = wide_convert(state, no, result.type);
    condition = wide_convert(state, condition, (struct type){BASE_BOOL, 1});
    for (int i = 0; i < result.type.width; i++) {
        struct number from[] = {yes.parts[i], no.parts[i]};
        if (condition.parts[0].spread > UNIFORM)
            from[0] = wide_vector(state, base, from[0]);
        enum spread spread = align(state, base, from, 2);
        result.parts[i] =
            spread == VARYING
                ? wide_define(state, base, VARYING, "CAMFILTER_PICK(%s, v%d, v%d, v%d)",
                              base == BASE_DOUBLE ? "long" : "int", wide_mask(state, condition),
                              from[0].id, from[1].id)
                : wide_define(state, base, UNIFORM, "v%d ? v%d : v%d", condition.parts[0].id,
                              from[0].id, from[1].id);
    }
    return result;
}

void wide_store(struct widener *state, struct operand target, struct operand value)
{
    /* The copy lets a variable take its own parts in another order. */
    value = wide_copy(state, wide_convert(state, value, target.type), true);
    for (int i = 0; i < target.type.width; i++)
        fprintf(state->out, "v%d = CAMFILTER_PICK(%s, on, v%d, v%d);\n", target.parts[i].id,
                target.type.base == BASE_DOUBLE ? "long" : "int", value.parts[i].id,
                target.parts[i].id);
}

/* As in the compiler, the left operand is fused if both are products. */
static struct number fused(struct widener *state, char sign, const struct operand *a,
                           const struct operand *b, int part)
{
    const struct operand *product = a->is_product ? a : b, *other = a->is_product ? b : a;
    struct number from[] = {product->factors[0][part], product->factors[1][part],
                            other->parts[part]};
    enum base base = a->type.base;
    enum spread spread = align(state, base, from, 3);
    return a->is_product ? wide_define(state, base, spread, "v%d * v%d %c v%d", from[0].id,
                                       from[1].id, sign, from[2].id)
                         : wide_define(state, base, spread, "v%d %c v%d * v%d", from[2].id, sign,
                                       from[0].id, from[1].id);
}

static struct number operated(struct widener *state, const struct token *sign, enum base base,
                              struct number a, struct number b)
{
    bool adds = token_is(sign, "+");
    if ((a.spread == RISING && b.spread <= UNIFORM && (adds || token_is(sign, "-"))) ||
        (b.spread == RISING && a.spread <= UNIFORM && adds))
        return wide_define(state, base, RISING, "v%d %c v%d", a.id, *sign->text, b.id);
    struct number from[] = {a, b};
    enum spread spread = align(state, base, from, 2);
    if (base < BASE_FLOAT && token_is_among(sign, "/ %"))
        return wide_define(state, base, spread, "v%d %c CAMFILTER_DIVISOR(v%d)", from[0].id,
                           *sign->text, from[1].id);
    bool compares = token_is_among(sign, "< > <= >= == !=");
    return wide_define(state, compares ? BASE_INT : base, spread,
                       compares && spread == VARYING ? "-CAMFILTER_TO(int, v%d %.*s v%d)"
                                                     : "v%d %.*s v%d",
                       from[0].id, sign->length, sign->text, from[1].id);
}

struct operand wide_operate(struct widener *state, struct token sign, struct operand a,
                            struct operand b)
{
    struct type type = wide_common_type(a.type, token_is_among(&sign, "<< >>") ? a.type : b.type);
    a = wide_convert(state, a, type);
    b = wide_convert(state, b, type);
    struct operand result = {.type = type};
    if (token_is_among(&sign, "< > <= >= == !=") && wide_require(state, type.width == 1))
        result.type.base = BASE_INT;
    for (int i = 0; i < type.width; i++) {
        result.parts[i] = (a.is_product || b.is_product) && token_is_among(&sign, "+ -")
                              ? fused(state, *sign.text, &a, &b, i)
                              : operated(state, &sign, type.base, a.parts[i], b.parts[i]);
        result.factors[0][i] = a.parts[i];
        result.factors[1][i] = b.parts[i];
        result.is_product |=
            type.base >= BASE_FLOAT && token_is(&sign, "*") && result.parts[i].spread != CONSTANT;
    }
    return result;
}

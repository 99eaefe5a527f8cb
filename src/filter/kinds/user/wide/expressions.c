/* Reading operators. */
#include "filter/kinds/user/wide/widener.h"

#include "base/numbers.h"

#define ASSIGNMENTS "= += -= *= /= %= <<= >>= &= |= ^="

static struct operand whole(struct widener *state, int number)
{
    return wide_single(BASE_INT, wide_define(state, BASE_INT, CONSTANT, "%d", number));
}

/* The token after a name and its members. */
static const struct token *after_target(const struct widener *state)
{
    return wide_peek(state, token_is(wide_peek(state, 1), ".") ? 3 : 1);
}

/* A variable starts as fixed, or as a loop's counter, which is the same in all lanes. Any other
 * change makes it a vector from the next attempt on. */
static void change(struct widener *state, struct symbol *symbol, struct operand target,
                   struct operand value)
{
    if (symbol->role == ROLE_VARIABLE) {
        wide_store(state, target, value);
    } else if (symbol->role == ROLE_COUNTER && symbol->loop == state->stepping &&
               value.parts[0].spread <= UNIFORM) {
        fprintf(state->out, "v%d = v%d;\n", target.parts[0].id, value.parts[0].id);
    } else if (wide_require(state,
                            symbol->role <= ROLE_COUNTER && target.type.base != BASE_PICTURE)) {
        symbol->name->varies = true;
        state->again = true;
    }
}

/* An assignment, an increment or a decrement. `prefix` is the sign before the name, if any. */
static struct operand read_change(struct widener *state, const struct token *prefix)
{
    struct symbol *symbol = wide_find(state, wide_next(state));
    if (!wide_require(state, symbol != NULL) || !symbol)
        return whole(state, 0);
    struct operand target = wide_members(state, symbol->value);
    struct token sign = prefix ? *prefix : *wide_next(state);
    bool steps = token_is_among(&sign, "++ --");
    struct operand value = steps ? whole(state, 1) : wide_expression(state);
    struct operand before = wide_copy(state, target, false);
    if (--sign.length > 0)
        value = wide_operate(state, sign, before, value);
    value = wide_copy(state, wide_convert(state, value, target.type), false);
    change(state, symbol, target, value);
    return steps && !prefix ? before : value;
}

static struct operand negated(struct widener *state, char sign, struct operand value)
{
    value = wide_convert(state, value, wide_common_type(value.type, value.type));
    struct operand result = {.type = value.type};
    for (int i = 0; i < value.type.width; i++) {
        struct number part = value.parts[i];
        part = part.spread == RISING ? wide_vector(state, BASE_INT, part) : part;
        result.parts[i] = wide_define(state, value.type.base, part.spread, "%cv%d", sign, part.id);
    }
    return result;
}

static struct operand read_unary(struct widener *state)
{
    const struct token *token = wide_peek(state, 0);
    if (token_is_among(token, "++ --"))
        return read_change(state, wide_next(state));
    if (token_is_name(token) && token_is_among(after_target(state), "++ --"))
        return read_change(state, NULL);
    if (!token_is_among(token, "+ - ~ !"))
        return wide_operand(state);
    char sign = *wide_next(state)->text;
    struct operand value = wide_unary(state);
    if (sign == '!')
        return wide_operate(state, token_of("=="), value, whole(state, 0));
    return sign == '+' ? value : negated(state, sign, value);
}

struct operand wide_unary(struct widener *state)
{
    wide_descend(state);
    struct operand value = read_unary(state);
    state->nested--;
    return value;
}

/* How tightly an operator binds, or 0 for any other token. */
static int binding_of(const struct token *token)
{
    static const char *const levels[] = {"?",     "||",        "&&",    "|",   "^",    "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    for (int i = 0; i < COUNT_OF(levels); i++)
        if (token_is_among(token, levels[i]))
            return i + 1;
    return 0;
}

static struct operand read_operators(struct widener *state, int least);

/* Reads an operand that counts only in the lanes where the mask is as `wanted`. */
static struct operand read_where(struct widener *state, int mask, bool wanted, int least)
{
    int before = wide_define(state, BASE_INT, VARYING, "on").id, stepping = state->stepping;
    fprintf(state->out, "on &= %sv%d;\n", wanted ? "" : "~", mask);
    state->stepping = 0;
    wide_descend(state);
    struct operand value = least > 0 ? read_operators(state, least) : wide_expression(state);
    state->nested--;
    state->stepping = stepping;
    fprintf(state->out, "on = v%d;\n", before);
    return value;
}

static struct operand read_choice(struct widener *state, const struct token *sign,
                                  struct operand condition)
{
    int mask = wide_mask(state, condition);
    if (token_is(sign, "?")) {
        struct operand yes = read_where(state, mask, true, 0);
        wide_expect(state, ":");
        return wide_choose(state, condition, yes, read_where(state, mask, false, binding_of(sign)));
    }
    bool both = token_is(sign, "&&");
    struct operand other = wide_convert(state, read_where(state, mask, both, binding_of(sign) + 1),
                                        (struct type){BASE_BOOL, 1});
    return both ? wide_choose(state, condition, other, whole(state, 0))
                : wide_choose(state, condition, whole(state, 1), other);
}

static struct operand read_operators(struct widener *state, int least)
{
    struct operand value = wide_unary(state);
    while (binding_of(wide_peek(state, 0)) >= least) {
        const struct token *sign = wide_next(state);
        value =
            token_is_among(sign, "? || &&")
                ? read_choice(state, sign, value)
                : wide_operate(state, *sign, value, read_operators(state, binding_of(sign) + 1));
    }
    return value;
}

struct operand wide_expression(struct widener *state)
{
    wide_descend(state);
    bool assigns =
        token_is_name(wide_peek(state, 0)) && token_is_among(after_target(state), ASSIGNMENTS);
    struct operand value = assigns ? read_change(state, NULL) : read_operators(state, 1);
    state->nested--;
    return value;
}

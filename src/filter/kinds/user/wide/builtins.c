/* Calls of camfilter's helpers and of OpenCL's functions. */
#include "filter/kinds/user/wide/widener.h"

#include <string.h>

/* PoCL gives each lane of a wide vector the same bits as it gives a single number. */
#define FOR_ANY_NUMBERS "min max clamp"
#define FOR_FLOATS                                                                                 \
    "sqrt rsqrt fabs floor ceil trunc round rint fmin fmax fmod fma mad mix step smoothstep sign " \
    "copysign degrees radians hypot cbrt pow powr log log2 log10 sin cos tan sinpi cospi "         \
    "native_sqrt native_rsqrt native_recip native_divide native_log native_log2 native_powr"

/* For these it has one method for one or two numbers, and another for more. */
#define WITH_TWO_METHODS                                                                           \
    "exp exp2 exp10 asin acos atan atan2 sinh cosh tanh native_exp native_exp2 native_sin "        \
    "native_cos"

/* These need the vectors that the user gave them. */
#define FOR_WHOLE_VECTORS "normalize fast_normalize cross"

static const struct type single_int = {BASE_INT, 1};

/* `helper` is "pixels" or "mask". */
static int read_frame(struct widener *state, const char *helper, enum base base,
                      const struct operand *arguments)
{
    struct number x = wide_convert(state, arguments[1], single_int).parts[0],
                  y = wide_convert(state, arguments[2], single_int).parts[0];
    bool in_a_row = x.spread == RISING && y.spread <= UNIFORM;
    if (!in_a_row) {
        x = wide_vector(state, BASE_INT, x);
        y = wide_vector(state, BASE_INT, y);
    }
    return wide_define(state, base, VARYING, "camfilter_%s_%s(CAMFILTER_PASSES source, v%d, v%d)",
                       helper, in_a_row ? "in_a_row" : "anywhere", x.id, y.id)
        .id;
}

static struct operand call_helper(struct widener *state, const struct token *name,
                                  const struct operand *arguments, int count)
{
    if (token_is(name, "get_size") && count == 1)
        return (struct operand){
            .type = {BASE_INT, 2},
            .parts = {wide_define(state, BASE_INT, UNIFORM, "source.camfilter_width"),
                      wide_define(state, BASE_INT, UNIFORM, "source.camfilter_height")}};
    struct operand colour = {.type = {BASE_FLOAT, 3}};
    if (token_is(name, "get_mask") && count == 3 && state->has_mask)
        return wide_single(
            BASE_FLOAT, (struct number){read_frame(state, "mask", BASE_FLOAT, arguments), VARYING});
    if (!wide_require(state, token_is(name, "get_pixel") && count == 3))
        return colour;
    int pixels = read_frame(state, "pixels", BASE_INT, arguments);
    for (int i = 0; i < 3; i++)
        colour.parts[i] =
            wide_define(state, BASE_FLOAT, VARYING, "camfilter_channel(v%d, %d)", pixels, 2 - i);
    return colour;
}

/* The type of the overload that the compiler picks: that of a vector, if there is one. */
static struct type overload_for(struct widener *state, const struct operand *arguments, int count)
{
    struct type type = arguments[0].type;
    bool has_float = false;
    for (int i = 0; i < count; i++) {
        if (arguments[i].type.width > 1)
            return arguments[i].type;
        has_float |= arguments[i].type.base == BASE_FLOAT;
        type = wide_common_type(type, arguments[i].type);
    }
    /* A float beside a double, or an int beside a uint, makes the choice too fine to guess. */
    wide_require(state, type.base != BASE_DOUBLE || !has_float);
    for (int i = 0; i < count && type.base < BASE_FLOAT; i++)
        wide_require(state, arguments[i].type.base == type.base);
    return type;
}

static struct operand call_for_parts(struct widener *state, const struct token *name,
                                     const struct operand *arguments, int count)
{
    struct operand result = {.type = arguments[0].type};
    enum base base = result.type.base;
    result.type.base = token_is(name, "abs") ? BASE_UINT : base;
    for (int i = 0; i < result.type.width; i++) {
        bool varying = false;
        for (int k = 0; k < count; k++)
            varying |= arguments[k].parts[i].spread > UNIFORM;
        int ids[3] = {0};
        for (int k = 0; k < count; k++)
            ids[k] =
                (varying ? wide_vector(state, base, arguments[k].parts[i]) : arguments[k].parts[i])
                    .id;
        result.parts[i] =
            wide_define(state, result.type.base, varying ? VARYING : UNIFORM,
                        "%.*s(v%d%s%.0d%s%.0d)", name->length, name->text, ids[0],
                        count > 1 ? ", v" : "", ids[1], count > 2 ? ", v" : "", ids[2]);
    }
    return result;
}

/* Makes the user's own call for one lane after the other. */
static struct operand call_for_lanes(struct widener *state, const struct token *name,
                                     struct operand *arguments, int count)
{
    struct type type = arguments[0].type;
    const char *base = wide_base_name(type.base);
    int suffix = type.width > 1 ? type.width : 0;
    struct operand result = wide_zero(state, type, VARYING);
    for (int k = 0; k < count; k++)
        arguments[k] = wide_copy(state, arguments[k], true);
    fprintf(state->out, "CAMFILTER_FOR_LANES { %s%.0d made = %.*s(", base, suffix, name->length,
            name->text);
    for (int k = 0; k < count; k++) {
        fprintf(state->out, "%s(%s%.0d)", k ? ", " : "", base, suffix);
        for (int i = 0; i < type.width; i++)
            fprintf(state->out, "%sv%d[lane]", i ? ", " : "(", arguments[k].parts[i].id);
        fputc(')', state->out);
    }
    fputs(");", state->out);
    for (int i = 0; i < type.width; i++)
        fprintf(state->out, " v%d[lane] = ((%s *)&made)[%d];", result.parts[i].id, base, i);
    fputs(" }\n", state->out);
    return result;
}

/* PoCL rounds each product, and then adds them up in pairs. */
static struct operand dot_product(struct widener *state, struct operand a, struct operand b)
{
    struct operand products = wide_operate(state, token_of("*"), a, b);
    struct operand sums[MOST_PARTS];
    for (int i = 0; i < MOST_PARTS; i++)
        sums[i] = wide_single(a.type.base, products.parts[i]);
    for (int step = 1; step < a.type.width; step *= 2)
        for (int i = 0; i + step < a.type.width; i += 2 * step)
            sums[i] = wide_operate(state, token_of("+"), sums[i], sums[i + step]);
    return sums[0];
}

static struct operand call_for_floats(struct widener *state, const struct token *name,
                                      struct operand *given, int count)
{
    struct type type = given[0].type;
    if (token_is(name, "dot") && count == 2)
        return dot_product(state, given[0], given[1]);
    if (token_is_among(name, count == 1 ? "length fast_length" : "distance fast_distance")) {
        struct operand line =
            count == 1 ? given[0] : wide_operate(state, token_of("-"), given[0], given[1]);
        struct operand square = dot_product(state, line, line);
        struct token root = token_of("sqrt");
        return call_for_parts(state, &root, &square, 1);
    }
    if (token_is_among(name, FOR_WHOLE_VECTORS))
        return call_for_lanes(state, name, given, count);

    bool has_two_methods = token_is_among(name, WITH_TWO_METHODS), is_single = type.width == 1;
    wide_require(state, has_two_methods || token_is_among(name, FOR_ANY_NUMBERS " " FOR_FLOATS));
    for (int i = 0; i < count; i++)
        is_single &= given[i].parts[0].spread <= UNIFORM;
    if (!is_single && (type.base == BASE_DOUBLE || (has_two_methods && type.width <= 2)))
        return call_for_lanes(state, name, given, count);
    if (!is_single && has_two_methods)
        given[0] = wide_copy(state, given[0], true);
    return call_for_parts(state, name, given, count);
}

static bool is_conversion(const struct token *name, struct type *type)
{
    static const char prefix[] = "convert_";
    int length = (int)strlen(prefix);
    return name->length > length && strncmp(name->text, prefix, (size_t)length) == 0 &&
           wide_type_named(
               &(struct token){.text = name->text + length, .length = name->length - length}, type);
}

struct operand wide_call_builtin(struct widener *state, const struct token *name,
                                 const struct operand *arguments, int count)
{
    if (!wide_require(state, count >= 1 && count <= 3))
        return wide_zero(state, single_int, CONSTANT);
    if (arguments[0].type.base == BASE_PICTURE)
        return call_helper(state, name, arguments, count);
    struct type type;
    if (is_conversion(name, &type))
        return wide_copy(state, wide_convert(state, arguments[0], type), false);

    type = overload_for(state, arguments, count);
    struct operand given[3] = {0};
    for (int i = 0; i < count; i++)
        given[i] = wide_copy(state, wide_convert(state, arguments[i], type), false);
    if (type.base >= BASE_FLOAT)
        return call_for_floats(state, name, given, count);
    wide_require(state, token_is_among(name, FOR_ANY_NUMBERS " abs"));
    return call_for_parts(state, name, given, count);
}

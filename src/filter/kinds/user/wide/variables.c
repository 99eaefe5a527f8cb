/* Reading declarations of variables, of tables that are only read, and of functions. */
#include "filter/kinds/user/wide/widener.h"

#include <stdlib.h>

enum { MOST_ELEMENTS = 256 };

struct elements {
    struct type type;
    int count;
    int ids[MOST_ELEMENTS][MOST_PARTS];
};

static bool read_qualifiers(struct widener *state)
{
    bool constant = false;
    while (token_is_among(wide_peek(state, 0), "const constant __constant static inline"))
        constant |= !token_is_among(wide_next(state), "static inline");
    return constant;
}

bool wide_read_type(struct widener *state, struct type *type, bool *constant)
{
    *constant = read_qualifiers(state);
    if (wide_accept(state, "unsigned")) {
        wide_accept(state, "int");
        *type = (struct type){BASE_UINT, 1};
    } else if (wide_type_named(wide_peek(state, 0), type)) {
        wide_next(state);
    } else {
        return false;
    }
    *constant |= read_qualifiers(state);
    return true;
}

void wide_declare(struct widener *state, struct token *name, struct operand value, bool constant,
                  int loop)
{
    struct symbol symbol = {
        .name = name, .value = wide_copy(state, value, name->varies), .loop = loop};
    bool is_single = value.type.width == 1;
    if (name->varies)
        symbol.role = ROLE_VARIABLE;
    else if (constant && is_single && value.parts[0].spread == CONSTANT)
        symbol.value.parts[0].spread = CONSTANT;
    else if (loop && is_single && value.parts[0].spread <= UNIFORM)
        symbol.role = ROLE_COUNTER;
    wide_add(state, symbol);
}

/* Reads a list in braces, which has to be complete, and returns its length. */
static int read_elements(struct widener *state, struct elements *elements, int inner_length)
{
    int length = 0;
    wide_expect(state, "{");
    do {
        if (token_is(wide_peek(state, 0), "}"))
            break;
        length++;
        if (inner_length > 0) {
            wide_require(state, read_elements(state, elements, 0) == inner_length);
            continue;
        }
        struct operand value = wide_expression(state);
        /* Without braces, single numbers would fill one vector after the other. */
        wide_require(state, value.type.width == elements->type.width);
        value = wide_convert(state, value, elements->type);
        for (int i = 0; i < value.type.width; i++)
            if (wide_require(state,
                             elements->count < MOST_ELEMENTS && value.parts[i].spread <= UNIFORM))
                elements->ids[elements->count][i] = value.parts[i].id;
        elements->count++;
    } while (wide_accept(state, ","));
    wide_expect(state, "}");
    return length;
}

static void read_table(struct widener *state, struct token *name, struct type type)
{
    struct symbol table = {.name = name, .role = ROLE_ARRAY, .value.type = type};
    for (int i = 0; i < MOST_DIMENSIONS && wide_accept(state, "["); i++) {
        if (token_is_number(wide_peek(state, 0)))
            table.lengths[i] = (int)strtol(wide_next(state)->text, NULL, 0);
        wide_expect(state, "]");
    }
    wide_expect(state, "=");
    struct elements elements = {.type = type};
    int length = read_elements(state, &elements, table.lengths[1]);
    if (!wide_require(state, length > 0 && (table.lengths[0] == 0 || table.lengths[0] == length)))
        return;
    table.lengths[0] = length;
    for (int i = 0; i < type.width; i++) {
        table.value.parts[i].id = ++state->ids;
        fprintf(state->out, "const %s v%d[] = {", wide_base_name(type.base), state->ids);
        for (int k = 0; k < elements.count; k++)
            fprintf(state->out, "v%d, ", elements.ids[k][i]);
        fputs("};\n", state->out);
    }
    wide_add(state, table);
}

/* Its parameters and its body are read at each call. */
static void skip_function(struct widener *state, struct token *name, struct type type)
{
    wide_require(state, !state->place.result);
    wide_skip_brackets(state);
    if (wide_accept(state, ";"))
        return;
    wide_expect(state, "{");
    wide_skip_brackets(state);
    wide_add(state, (struct symbol){.name = name, .role = ROLE_FUNCTION, .value.type = type});
}

bool wide_declaration(struct widener *state, int loop)
{
    struct type type;
    bool constant;
    if (!wide_read_type(state, &type, &constant))
        return false;
    do {
        struct token *name = wide_next(state);
        if (wide_accept(state, "(")) {
            skip_function(state, name, type);
            return true;
        }
        if (token_is(wide_peek(state, 0), "[")) {
            read_table(state, name, type);
            continue;
        }
        struct operand value =
            wide_accept(state, "=") ? wide_expression(state) : wide_zero(state, type, UNIFORM);
        wide_declare(state, name, wide_convert(state, value, type), constant, loop);
    } while (wide_accept(state, ","));
    wide_expect(state, ";");
    return true;
}

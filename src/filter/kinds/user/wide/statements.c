/* Reading statements. Lanes take different ways by being switched off for a while. */
#include "filter/kinds/user/wide/widener.h"

static void read_statement(struct widener *state);

static void read_expressions(struct widener *state, const char *end)
{
    if (wide_accept(state, end))
        return;
    do
        wide_expression(state);
    while (wide_accept(state, ","));
    wide_expect(state, end);
}

static void read_block(struct widener *state)
{
    int symbol_count = state->symbol_count;
    while (!state->failed && !wide_accept(state, "}"))
        read_statement(state);
    state->symbol_count = symbol_count;
}

static void read_branch(struct widener *state)
{
    fputs("if (camfilter_any(on)) {\n", state->out);
    read_statement(state);
    fputs("}\n", state->out);
}

static void read_if(struct widener *state)
{
    wide_expect(state, "(");
    int mask = wide_mask(state, wide_expression(state));
    wide_expect(state, ")");
    int waiting = wide_define(state, BASE_INT, VARYING, "on & ~v%d", mask).id;
    fprintf(state->out, "on &= v%d;\n", mask);
    read_branch(state);
    if (wide_accept(state, "else")) {
        int done = wide_define(state, BASE_INT, VARYING, "on").id;
        fprintf(state->out, "on = v%d;\n", waiting);
        read_branch(state);
        waiting = done;
    }
    fprintf(state->out, "on |= v%d;\n", waiting);
}

/* Reads the step of a `for`, which is behind in the tokens. */
static void read_step(struct widener *state, struct token *step, int loop)
{
    struct token *end = state->at;
    int stepping = state->stepping;
    state->at = step;
    state->stepping = loop;
    read_expressions(state, ")");
    state->stepping = stepping;
    state->at = end;
}

static void read_loop(struct widener *state, bool is_for)
{
    int symbol_count = state->symbol_count, outer = state->place.loop;
    int loop = wide_zero(state, (struct type){BASE_INT, 2}, VARYING).parts[0].id;
    wide_expect(state, "(");
    if (is_for && !wide_declaration(state, loop))
        read_expressions(state, ";");
    fputs("for (;;) {\n", state->out);
    if (!token_is(wide_peek(state, 0), ";")) {
        struct operand condition = wide_expression(state);
        /* Said like this, a plain count is one that the compiler can unroll. */
        if (condition.parts[0].spread <= UNIFORM)
            fprintf(state->out, "if (!v%d) break;\n", condition.parts[0].id);
        else
            fprintf(state->out, "CAMFILTER_LEAVE(v%d, ~v%d);\n", loop, wide_mask(state, condition));
    }
    fputs("if (!camfilter_any(on)) break;\n", state->out);
    wide_expect(state, is_for ? ";" : ")");
    struct token *step = state->at;
    if (is_for)
        wide_skip_brackets(state);
    state->place.loop = loop;
    read_statement(state);
    state->place.loop = outer;
    fprintf(state->out, "on |= v%d;\nv%d = 0;\n", loop + 1, loop + 1);
    if (is_for)
        read_step(state, step, loop);
    fprintf(state->out, "}\non |= v%d;\n", loop);
    state->symbol_count = symbol_count;
}

static void read_jump(struct widener *state, const struct token *word)
{
    int loop = state->place.loop;
    if (token_is(word, "return")) {
        struct operand value = wide_expression(state);
        /* The first result may fill all lanes, since the others will get theirs later. */
        if (!state->place.has_returned && loop == 0)
            fputs("on = -1;\n", state->out);
        state->place.has_returned = true;
        wide_store(state, *state->place.result, value);
        fputs("on = 0;\n", state->out);
    } else if (wide_require(state, loop != 0)) {
        fprintf(state->out, "CAMFILTER_LEAVE(v%d, on);\n", loop + token_is(word, "continue"));
    }
    wide_expect(state, ";");
}

static void read_statement(struct widener *state)
{
    wide_descend(state);
    if (wide_accept(state, "{"))
        read_block(state);
    else if (wide_accept(state, "if"))
        read_if(state);
    else if (token_is_among(wide_peek(state, 0), "for while"))
        read_loop(state, token_is(wide_next(state), "for"));
    else if (token_is_among(wide_peek(state, 0), "return break continue"))
        read_jump(state, wide_next(state));
    else if (!wide_declaration(state, 0))
        read_expressions(state, ";");
    state->nested--;
}

static void read_parameters(struct widener *state, const struct operand *arguments, int count)
{
    wide_expect(state, "(");
    wide_accept(state, "void");
    for (int i = 0; i < count; i++) {
        struct type type;
        bool constant;
        if (i > 0)
            wide_expect(state, ",");
        if (!wide_require(state, wide_read_type(state, &type, &constant)))
            return;
        wide_declare(state, wide_next(state), wide_convert(state, arguments[i], type), false, 0);
    }
    wide_expect(state, ")");
}

struct operand wide_call(struct widener *state, const struct symbol *function,
                         const struct operand *arguments, int count)
{
    struct operand result = wide_zero(state, function->value.type, VARYING);
    if (!wide_require(state, function->role == ROLE_FUNCTION && result.type.base != BASE_PICTURE))
        return result;
    struct place caller = state->place;
    struct token *after = state->at;
    int before = wide_define(state, BASE_INT, VARYING, "on").id;
    state->place = (struct place){.first_symbol = state->symbol_count, .result = &result};
    state->at = function->name + 1;
    read_parameters(state, arguments, count);
    read_statement(state);
    fprintf(state->out, "on = v%d;\n", before);
    state->symbol_count = state->place.first_symbol;
    state->place = caller;
    state->at = after;
    return result;
}

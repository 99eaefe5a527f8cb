/* Taking tokens, and looking up types and names. */
#include "filter/kinds/user/wide/widener.h"

/* These bound the time that widening and compiling take, and the stack. */
enum { MOST_STEPS = 100000, MOST_IDS = 6000, MOST_NESTED = 100 };

bool wide_require(struct widener *state, bool condition)
{
    state->failed |= !condition;
    return !state->failed;
}

const struct token *wide_peek(const struct widener *state, int ahead)
{
    static const struct token end = {.text = ""};
    const struct token *token = state->failed ? &end : state->at;
    for (; ahead > 0 && token->length > 0; ahead--)
        token++;
    return token;
}

struct token *wide_next(struct widener *state)
{
    bool more = state->at->length > 0 && ++state->steps < MOST_STEPS && state->ids < MOST_IDS;
    return wide_require(state, more) ? state->at++ : state->at;
}

bool wide_accept(struct widener *state, const char *text)
{
    bool found = token_is(wide_peek(state, 0), text);
    if (found)
        wide_next(state);
    return found;
}

void wide_expect(struct widener *state, const char *text)
{
    wide_require(state, wide_accept(state, text));
}

void wide_skip_brackets(struct widener *state)
{
    for (int depth = 1; depth > 0 && !state->failed;) {
        const struct token *token = wide_next(state);
        depth += token_is_among(token, "( {") - token_is_among(token, ") }");
    }
}

void wide_descend(struct widener *state)
{
    wide_require(state, ++state->nested < MOST_NESTED);
}

bool wide_type_named(const struct token *token, struct type *type)
{
    static const char *const names[] = {"PICTURE", "bool", "int", "uint", "float", "double"};
    struct token word = *token;
    int width = word.length > 0 ? word.text[word.length - 1] - '0' : 0;
    bool is_vector = width >= 2 && width <= MOST_PARTS;
    word.length -= is_vector;
    for (enum base base = is_vector ? BASE_INT : BASE_PICTURE; base <= BASE_DOUBLE; base++) {
        if (token_is(&word, names[base])) {
            *type = (struct type){base, is_vector ? width : 1};
            return true;
        }
    }
    return false;
}

struct symbol *wide_find(struct widener *state, const struct token *name)
{
    for (int i = state->symbol_count - 1; i >= 0; i--) {
        bool is_callers = i >= state->global_count && i < state->place.first_symbol;
        if (!is_callers && token_equals(state->symbols[i].name, name))
            return &state->symbols[i];
    }
    return NULL;
}

struct symbol *wide_add(struct widener *state, struct symbol symbol)
{
    if (!wide_require(state, state->symbol_count < MOST_SYMBOLS && token_is_name(symbol.name)))
        return NULL;
    state->symbols[state->symbol_count] = symbol;
    return &state->symbols[state->symbol_count++];
}

#include "filter/kinds/user/wide/tokens.h"

#include <ctype.h>
#include <string.h>

enum { MOST_NESTED = 8, MOST_STEPS = 4 * MOST_TOKENS };

struct reading {
    struct tokens *tokens;
    int count, steps;
    int depth; /* of braces */
};

bool token_equals(const struct token *a, const struct token *b)
{
    return a->length == b->length && memcmp(a->text, b->text, (size_t)a->length) == 0;
}

struct token token_of(const char *text)
{
    return (struct token){.text = text, .length = (int)strlen(text)};
}

bool token_is(const struct token *token, const char *text)
{
    struct token other = token_of(text);
    return token_equals(token, &other);
}

bool token_is_among(const struct token *token, const char *words)
{
    while (*words) {
        struct token word = {.text = words, .length = (int)strcspn(words, " ")};
        if (token_equals(token, &word))
            return true;
        words += word.length + (words[word.length] == ' ');
    }
    return false;
}

static bool is_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

bool token_is_number(const struct token *token)
{
    return token->length > 0 && isdigit((unsigned char)token->text[token->text[0] == '.']);
}

bool token_is_name(const struct token *token)
{
    return token->length > 0 && is_letter(token->text[0]) && !token_is_number(token);
}

/* Takes the next token of this line. */
static struct token take(const char **at)
{
    const char *text = *at + strspn(*at, " \t\v\f");
    struct token token = {.text = text, .length = *text && *text != '\n'};
    if (token_is_number(&token)) {
        for (const char *next = text + 1;
             is_letter(*next) || *next == '.' ||
             ((*next == '+' || *next == '-') && strchr("eEpP", next[-1]));
             next++)
            token.length++;
    } else if (token_is_name(&token)) {
        while (is_letter(text[token.length]))
            token.length++;
    } else if (token.length > 0) {
        token.length += text[1] == *text && strchr("+-<>&|", *text);
        token.length +=
            text[token.length] == '=' && strchr(token.length == 1 ? "+-*/%<>&|^=!" : "<>", *text);
    }
    *at = text + token.length;
    return token;
}

static bool read_line(struct reading *state, const char *at, int nested)
{
    for (struct token token; (token = take(&at)).length > 0;) {
        int macro = state->tokens->macro_count - 1;
        while (macro >= 0 && !token_equals(&state->tokens->macros[macro], &token))
            macro--;
        if (++state->steps > MOST_STEPS || state->count == MOST_TOKENS - 1 ||
            strchr("\\#", *token.text))
            return false;
        if (macro < 0) {
            state->depth += token_is(&token, "{") - token_is(&token, "}");
            state->tokens->list[state->count++] = token;
        } else if (nested == MOST_NESTED ||
                   !read_line(state, state->tokens->macros[macro].text + token.length,
                              nested + 1)) {
            return false;
        }
    }
    return true;
}

static bool read_directive(struct reading *state, const char *at)
{
    struct token word = take(&at), name = take(&at);
    if (token_is(&word, "pragma"))
        return token_is(&name, "unroll") || (token_is(&name, "parameter") && state->depth == 0);
    if (!token_is(&word, "define") || !token_is_name(&name) || *at == '(' ||
        state->tokens->macro_count == MOST_MACROS)
        return false;
    state->tokens->macros[state->tokens->macro_count++] = name;
    return true;
}

bool tokens_read(struct tokens *tokens, const char *code)
{
    struct reading state = {.tokens = tokens};
    /* Both of these can join lines. */
    if (strchr(code, '\\') || strstr(code, "??"))
        return false;
    for (const char *line = code; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        const char *rest = line;
        struct token first = take(&rest);
        if (!(token_is(&first, "#") ? read_directive(&state, rest) : read_line(&state, line, 0)))
            return false;
    }
    tokens->list[state.count] = (struct token){.text = ""};
    return true;
}

/* A user's file as words, numbers and signs, with its plain macros expanded. */
#pragma once

#include <stdbool.h>

enum { MOST_TOKENS = 8192, MOST_MACROS = 128 };

struct token {
    const char *text;
    int length;  /* 0 at the end */
    bool varies; /* it declares a variable that has to be kept for each pixel */
};

struct tokens {
    struct token list[MOST_TOKENS];
    struct token macros[MOST_MACROS]; /* their names; the rest of the line is what they stand for */
    int macro_count;
};

/* False for a longer file, and for one that needs more of the preprocessor. `code` has spaces for
 * its comments, and the tokens point into it. */
bool tokens_read(struct tokens *tokens, const char *code);

struct token token_of(const char *text);
bool token_is(const struct token *token, const char *text);
bool token_equals(const struct token *a, const struct token *b);
/* `words` has spaces between them. */
bool token_is_among(const struct token *token, const char *words);
bool token_is_name(const struct token *token);
bool token_is_number(const struct token *token);

#include "filter/chain_words.h"

#include "base/text.h"

#include <string.h>

static bool is_special(char letter)
{
    return letter && strchr(",:='\\", letter);
}

char *chain_words_split(char **rest, char separator)
{
    char *word = *rest, *at = word;
    for (bool starts_value = true; *at && *at != separator; at++) {
        char *closing = starts_value && *at == '\'' ? strchr(at + 1, '\'') : NULL;
        starts_value = *at == '=' || *at == ':';
        if (closing)
            at = closing;
        else if (*at == '\\' && is_special(at[1]))
            at++;
    }
    *rest = *at ? at + 1 : NULL;
    *at = '\0';
    return word;
}

char *chain_words_unquote(char *word)
{
    char *closing = *word == '\'' ? strchr(word + 1, '\'') : NULL;
    if (closing && !*text_trim(closing + 1)) {
        *closing = '\0';
        return word + 1;
    }
    char *to = word;
    for (const char *from = word; *from; from++)
        *to++ = *(*from == '\\' && is_special(from[1]) ? ++from : from);
    *to = '\0';
    return word;
}

void chain_words_append(char *text, size_t capacity, const char *word)
{
    for (; *word; word++)
        text_append(text, capacity, "%s%c", is_special(*word) ? "\\" : "", *word);
}

/* Quoting in a chain, as in ffmpeg's: a backslash before a separator, or '...' round a value. Only
 * paths need it. Other backslashes and apostrophes stand for themselves. */
#pragma once

#include <stddef.h>

/* Like strsep(), but passes over what is quoted. */
char *chain_words_split(char **rest, char separator);

/* In place. */
char *chain_words_unquote(char *word);

/* Adds `word` to the string in `text`, so that it reads back as one value. */
void chain_words_append(char *text, size_t capacity, const char *word);

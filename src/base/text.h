/* Reading what users type, and putting text together. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Cuts the spaces off both ends, in place. */
char *text_trim(char *text);

/* Both are false unless all of `text` is one finite number of that kind. */
bool text_to_number(const char *text, double *number);
bool text_to_integer(const char *text, long *integer);

/* Whether `word` is one of `words`, which end with NULL, in any letter case. */
bool text_is_among(const char *word, const char *const *words);
/* Reads yes or no, on or off, and the other usual spellings. */
bool text_to_switch(const char *text, bool *on);

/* Reads "1280x720". Sides too large for an int come back as INT_MAX. */
bool text_to_size(const char *text, int *width, int *height);

/* Puts '?' in place of control characters and of bytes that are not UTF-8, as in a name that a
 * driver has cut short. */
void text_mend(char *text);

/* Counts the letters that have to be added, removed, changed or swapped to make one word the other,
 * whatever their case. Looks at the first 31 of each. */
int text_distance(const char *a, const char *b);

/* Adds to the string in `text`, as much as fits in `capacity` bytes. */
void text_append(char *text, size_t capacity, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#include "base/text.h"

#include "base/numbers.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

char *text_trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return text;
}

bool text_to_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*number);
}

bool text_to_integer(const char *text, long *integer)
{
    char *end;
    *integer = strtol(text, &end, 10);
    return end != text && *end == '\0';
}

bool text_is_among(const char *word, const char *const *words)
{
    while (*words && strcasecmp(word, *words) != 0)
        words++;
    return *words;
}

bool text_to_switch(const char *text, bool *on)
{
    static const char *const yes[] = {"yes", "true", "on", "1", "y", "enabled", NULL};
    static const char *const no[] = {"no", "false", "off", "0", "n", "disabled", NULL};
    *on = text_is_among(text, yes);
    return *on || text_is_among(text, no);
}

bool text_to_size(const char *text, int *width, int *height)
{
    char *end;
    long across = strtol(text, &end, 10), down;
    if (tolower((unsigned char)*end) != 'x' || !text_to_integer(end + 1, &down) || across < 1 ||
        down < 1)
        return false;
    *width = across > INT_MAX ? INT_MAX : (int)across;
    *height = down > INT_MAX ? INT_MAX : (int)down;
    return true;
}

/* Gives the length of the UTF-8 character at `text`, or 0 for a control or an invalid one. */
static int character_length(const unsigned char *text)
{
    static const unsigned least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*text < 0x80)
        return !iscntrl(*text);
    int length = *text >= 0xf8 ? 0 : *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : *text >= 0xc0 ? 2 : 0;
    unsigned code = *text & 0x7fU >> length;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    return code >= least[length] && code <= 0x10ffff && code >> 11 != 0xd800 >> 11 ? length : 0;
}

void text_mend(char *text)
{
    while (*text) {
        int length = character_length((const unsigned char *)text);
        if (length == 0)
            *text++ = '?';
        text += length;
    }
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

int text_distance(const char *a, const char *b)
{
    enum { LONGEST = 31 };
    int rows = (int)strnlen(a, LONGEST), columns = (int)strnlen(b, LONGEST);
    int edits[LONGEST + 1][LONGEST + 1] = {0};
    for (int i = 0; i <= rows; i++) {
        for (int k = 0; k <= columns; k++) {
            int least = i + k;
            if (i > 0 && k > 0)
                least = min_int(min_int(edits[i - 1][k], edits[i][k - 1]) + 1,
                                edits[i - 1][k - 1] + !same_letter(a[i - 1], b[k - 1]));
            if (i > 1 && k > 1 && same_letter(a[i - 1], b[k - 2]) &&
                same_letter(a[i - 2], b[k - 1]))
                least = min_int(least, edits[i - 2][k - 2] + 1);
            edits[i][k] = least;
        }
    }
    return edits[rows][columns];
}

void text_append(char *text, size_t capacity, const char *format, ...)
{
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, capacity - used, format, arguments);
    va_end(arguments);
}

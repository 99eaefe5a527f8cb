#include "base/text.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

void text_append(char *text, size_t capacity, const char *format, ...)
{
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, capacity - used, format, arguments);
    va_end(arguments);
}

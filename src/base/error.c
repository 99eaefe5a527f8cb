#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { TAIL_BYTES = 256 };

void error_set(struct error *error, enum exit_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    /* However long a name is quoted, the cause and the remedy after it stay. */
    char *whole;
    va_start(arguments, format);
    if (length >= (int)sizeof error->text && vasprintf(&whole, format, arguments) == length) {
        snprintf(error->text + sizeof error->text - TAIL_BYTES, TAIL_BYTES, "...%s",
                 whole + length - (TAIL_BYTES - sizeof "..."));
        free(whole);
    }
    va_end(arguments);
    error->status = status;
}

void *error_allocate(size_t bytes, struct error *error)
{
    void *memory = calloc(1, bytes);
    if (!memory)
        (void)error_memory(error);
    return memory;
}

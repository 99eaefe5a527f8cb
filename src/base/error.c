#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void error_set(struct error *error, enum exit_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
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

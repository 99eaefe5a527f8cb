#include "base/log.h"

#include "base/secret.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

void log_write(const struct log *log, enum log_level level, const char *format, ...)
{
    if (level > log->level)
        return;
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    /* Messages quote names from users and drivers, which must not steer the terminal. */
    for (char *letter = line; *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            *letter = ' ';
    secret_hide_in_message(line);
    fprintf(stderr, "camfilter: %s\n", line);
}

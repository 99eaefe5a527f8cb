/* Messages on standard error, a whole line at a time, from any thread. */
#pragma once

enum log_level { LOG_ERROR, LOG_NOTICE, LOG_DETAIL };

struct log {
    enum log_level level; /* the last level that is shown */
};

void log_write(const struct log *log, enum log_level level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

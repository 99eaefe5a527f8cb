/* What has just happened, for the bottom of the window and for clients. Any thread. */
#pragma once

#include "base/log.h"
#include "base/waiter.h"

#include <pthread.h>

struct notice {
    char text[1024];
    double until;        /* when it has been shown for long enough */
    bool answers_action; /* it is shown in place of a lasting problem */
};

struct notices {
    const struct log *log;
    struct waiter *waiter; /* woken for each notice */
    pthread_mutex_t lock;
    struct notice latest; /* guarded by `lock` */
};

/* Logs the text, and shows it for a few seconds. */
void notices_tell(struct notices *notices, enum log_level level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Shows briefly what a key or a command has done, and logs nothing. */
void notices_flash(struct notices *notices, const char *text);
/* Shows the text after what is shown already, and logs nothing. */
void notices_hint(struct notices *notices, const char *text);

/* Gives the newest notice, or one with an empty text if its time is over. */
struct notice notices_latest(struct notices *notices);

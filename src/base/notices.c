#include "base/notices.h"

#include "base/clock.h"
#include "base/secret.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

static const double news_seconds = 6, flash_seconds = 2;

enum kind { NEWS, FLASH, HINT };

static void show(struct notices *notices, const char *text, enum kind kind)
{
    struct notice *notice = &notices->latest;
    pthread_mutex_lock(&notices->lock);
    if (kind != HINT || clock_now() >= notice->until)
        notice->text[0] = '\0';
    text_append(notice->text, sizeof notice->text, "%s%s", *notice->text ? " · " : "", text);
    secret_hide_in_message(notice->text);
    notice->until = clock_now() + (kind == FLASH ? flash_seconds : news_seconds);
    notice->answers_action = kind == FLASH;
    pthread_mutex_unlock(&notices->lock);
    waiter_wake(notices->waiter);
}

void notices_tell(struct notices *notices, enum log_level level, const char *format, ...)
{
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    log_write(notices->log, level, "%s", text);
    show(notices, text, NEWS);
}

void notices_flash(struct notices *notices, const char *text)
{
    show(notices, text, FLASH);
}

void notices_hint(struct notices *notices, const char *text)
{
    show(notices, text, HINT);
}

struct notice notices_latest(struct notices *notices)
{
    pthread_mutex_lock(&notices->lock);
    struct notice notice = notices->latest;
    pthread_mutex_unlock(&notices->lock);
    return clock_now() < notice.until ? notice : (struct notice){0};
}

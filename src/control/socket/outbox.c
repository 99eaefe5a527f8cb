#include "control/socket/outbox.h"

#include "base/clock.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

static const double patience_seconds = 10, retry_seconds = 0.01;

bool outbox_flush(struct outbox *outbox, int descriptor)
{
    if (outbox->bytes == 0)
        return true;
    ssize_t sent = send(descriptor, outbox->waiting, outbox->bytes, MSG_DONTWAIT | MSG_NOSIGNAL);
    outbox->has_left = sent < 0 && errno != EAGAIN;
    if (sent < 0 && !outbox->has_left)
        return clock_now() < outbox->last_progress + patience_seconds;
    size_t gone = outbox->has_left ? outbox->bytes : (size_t)sent;
    memmove(outbox->waiting, outbox->waiting + gone, outbox->bytes -= gone);
    outbox->last_progress = clock_now();
    if (outbox->bytes > 0)
        outbox->excused_until = outbox->last_progress + patience_seconds;
    return true;
}

bool outbox_send_line(struct outbox *outbox, int descriptor, const char *text)
{
    size_t before = outbox->bytes, length = strlen(text) + 1;
    char *waiting = realloc(outbox->waiting, before + length);
    if (!waiting)
        return false;
    memcpy(waiting + before, text, length);
    waiting[before + length - 1] = '\n';
    outbox->waiting = waiting;
    outbox->bytes += length;
    return outbox_flush(outbox, descriptor) &&
           (before > 0 || outbox->bytes < length || clock_now() < outbox->excused_until);
}

double outbox_deadline(const struct outbox *outbox)
{
    return outbox->bytes > 0 ? clock_now() + retry_seconds : INFINITY;
}

void outbox_free(struct outbox *outbox)
{
    free(outbox->waiting);
    *outbox = (struct outbox){0};
}

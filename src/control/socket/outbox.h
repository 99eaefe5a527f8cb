/* Sending lines to a client without waiting for it. A line may be longer than its socket holds, as
 * a camera's list of modes can be, and the rest then waits here. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Starts as zeros. */
struct outbox {
    char *waiting;
    size_t bytes;
    double last_progress;
    double excused_until; /* A long line has filled its socket, which is not its fault. */
    bool has_left;        /* The client has closed its end. Lines for it are thrown away. */
};

/* Both fail for a client that does not read: its socket was full before this line, or it has taken
 * nothing for ten seconds. */
bool outbox_send_line(struct outbox *outbox, int descriptor, const char *text);
bool outbox_flush(struct outbox *outbox, int descriptor);

/* When to flush again; INFINITY if nothing waits. */
double outbox_deadline(const struct outbox *outbox);
void outbox_free(struct outbox *outbox);

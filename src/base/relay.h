/* Reads large blocks from a pipe while its writer goes on writing. A pipe is locked during each
 * copy, so a plain read() and the write() take turns. This moves the pages into a pipe of its own,
 * which copies nothing, and reads from there. */
#pragma once

#include <sys/types.h>

struct relay {
    int source;
    int pipe[2]; /* -1 where the source is no pipe, and is read as it is */
};

void relay_open(struct relay *relay, int source);
void relay_close(struct relay *relay);

/* Reads as io_read_all() does, and returns the same. */
ssize_t relay_read_all(struct relay *relay, void *data, size_t bytes);

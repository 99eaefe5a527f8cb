#include "base/relay.h"

#include "base/io.h"
#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

void relay_open(struct relay *relay, int source)
{
    *relay = (struct relay){source, {-1, -1}};
    if (fcntl(source, F_GETPIPE_SZ) > 0 && pipe2(relay->pipe, O_CLOEXEC) == 0)
        system_widen_pipe(relay->pipe[0]);
}

void relay_close(struct relay *relay)
{
    for (int i = 0; i < 2 && relay->pipe[i] >= 0; i++)
        close(relay->pipe[i]);
}

ssize_t relay_read_all(struct relay *relay, void *data, size_t bytes)
{
    if (relay->pipe[0] < 0)
        return io_read_all(relay->source, data, bytes);
    size_t done = 0;
    while (done < bytes) {
        ssize_t moved = splice(relay->source, NULL, relay->pipe[1], NULL, bytes - done, 0);
        if (moved == 0)
            break;
        if (moved < 0 && (errno == EAGAIN || errno == EINTR))
            io_wait_readable(relay->source);
        else if (moved < 0 || io_read_all(relay->pipe[0], (char *)data + done, (size_t)moved) < 0)
            return -1;
        else
            done += (size_t)moved;
    }
    return (ssize_t)done;
}

#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

static void wait_for(int descriptor, short events)
{
    poll(&(struct pollfd){.fd = descriptor, .events = events}, 1, -1);
}

static bool may_retry(int descriptor, short events)
{
    if (errno != EAGAIN && errno != EINTR)
        return false;
    wait_for(descriptor, events);
    return true;
}

void io_reserve_standard_descriptors(void)
{
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
        if (fcntl(standard, F_GETFD) < 0)
            open("/dev/null", standard == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

void io_wait_readable(int descriptor)
{
    wait_for(descriptor, POLLIN);
}

ssize_t io_read_some(int descriptor, void *data, size_t bytes)
{
    ssize_t got;
    while ((got = read(descriptor, data, bytes)) < 0 && may_retry(descriptor, POLLIN))
        continue;
    return got;
}

ssize_t io_read_all(int descriptor, void *data, size_t bytes)
{
    size_t done = 0;
    while (done < bytes) {
        ssize_t got = io_read_some(descriptor, (char *)data + done, bytes - done);
        if (got < 0)
            return -1;
        if (got == 0)
            break;
        done += (size_t)got;
    }
    return (ssize_t)done;
}

bool io_write_all(int descriptor, const void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        ssize_t put = write(descriptor, (const char *)data + done, bytes - done);
        if (put >= 0)
            done += (size_t)put;
        else if (!may_retry(descriptor, POLLOUT))
            return false;
    }
    return true;
}

bool io_fail_write(const char *path, int code, struct error *error)
{
    bool full = code == ENOSPC || code == EDQUOT || code == EFBIG;
    return error_fail(error, "cannot write '%s': %s; %s", path, strerror(code),
                      full             ? "free some space, or choose another disk"
                      : code == ENOENT ? "create its folder first"
                                       : "choose another place");
}

bool io_fail_exists(const char *path, struct error *error)
{
    return error_fail(error, "'%s' exists; add -y to overwrite it, or choose another name", path);
}

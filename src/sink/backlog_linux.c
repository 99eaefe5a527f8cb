#include "sink/backlog.h"

#include "base/numbers.h"

#include <linux/sockios.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>

/* The system has no event for an empty pipe. We look every millisecond, and less often the longer
 * the reader takes. */
enum { LOOKS_FOR_EACH_STEP = 8, LONGEST_STEP_MS = 50 };

/* The request that counts the unread bytes, or 0 if there is none. */
static unsigned long request_for(int descriptor)
{
    struct stat status;
    int domain = AF_UNSPEC;
    if (fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode))
        return FIONREAD;
    getsockopt(descriptor, SOL_SOCKET, SO_DOMAIN, &domain, &(socklen_t){sizeof domain});
    return domain == AF_UNIX ? SIOCOUTQ : 0;
}

void backlog_await_empty(int descriptor)
{
    unsigned long request = request_for(descriptor);
    struct pollfd hangup = {.fd = descriptor};
    int unread;
    for (int looks = 0; request && ioctl(descriptor, request, &unread) == 0 && unread > 0;
         looks = min_int(looks + 1, LOOKS_FOR_EACH_STEP * LONGEST_STEP_MS))
        if (poll(&hangup, 1, 1 + looks / LOOKS_FOR_EACH_STEP) > 0)
            return;
}

#include "control/socket/address.h"

#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { WAITING_CLIENTS = 64 };

bool address_numbered(int number, struct path *path, struct error *error)
{
    const char *folder = getenv("XDG_RUNTIME_DIR");
    if (!folder || *folder != '/')
        return error_fail(
            error, "XDG_RUNTIME_DIR is not set; set it, or give both programs --socket PATH");
    return path_print(path, error, "%s/camfilter/%d.sock", folder, number);
}

/* Closes the descriptor unless `done`, and keeps errno. */
static int keep_if(bool done, int descriptor)
{
    int code = errno;
    if (!done && descriptor >= 0)
        close(descriptor);
    errno = code;
    return done ? descriptor : -1;
}

static int create(const char *path, struct sockaddr_un *address)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    errno = ENAMETOOLONG;
    if (strlen(path) >= sizeof address->sun_path)
        return -1;
    memcpy(address->sun_path, path, strlen(path));
    return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

int address_connect(const char *path)
{
    struct sockaddr_un address;
    int descriptor = create(path, &address);
    if (descriptor < 0 || connect(descriptor, (struct sockaddr *)&address, sizeof address) != 0)
        return keep_if(false, descriptor);
    bool trusted = system_peer_is_self(descriptor);
    errno = EACCES;
    return keep_if(trusted, descriptor);
}

static int listen_at(const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISSOCK(status.st_mode)) {
        int other = address_connect(path);
        if (other < 0 && errno == ECONNREFUSED)
            unlink(path);
        keep_if(false, other);
    }
    /* No client can connect before listen(), so the mode is set in time. */
    struct sockaddr_un address;
    int descriptor = create(path, &address);
    return keep_if(
        descriptor >= 0 && bind(descriptor, (struct sockaddr *)&address, sizeof address) == 0 &&
            chmod(path, S_IRUSR | S_IWUSR) == 0 && listen(descriptor, WAITING_CLIENTS) == 0,
        descriptor);
}

/* The folder is locked, so that two runs which start at once cannot both take one stale socket. */
static int lock_folder(const char *path, bool own)
{
    struct path name = path_folder(path);
    if (own)
        mkdir(name.text, S_IRWXU);
    int folder = open(name.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC | (own ? O_NOFOLLOW : 0));
    struct stat status;
    bool usable = folder >= 0 && fstat(folder, &status) == 0;
    if (usable && own) {
        errno = EACCES;
        usable = status.st_uid == geteuid() && fchmod(folder, S_IRWXU) == 0;
    }
    /* Another user could hold the lock of a shared folder for ever. */
    if (usable)
        flock(folder, own ? LOCK_EX : LOCK_EX | LOCK_NB);
    return keep_if(usable, folder);
}

int address_listen(struct path *path, struct error *error)
{
    bool numbered = !*path->text;
    if (numbered && !address_numbered(1, path, error))
        return -1;
    int folder = lock_folder(path->text, numbered);
    int descriptor = folder < 0 ? -1 : listen_at(path->text);
    for (int number = 2; numbered && descriptor < 0 && errno == EADDRINUSE &&
                         number <= ADDRESS_MAX_RUNS && address_numbered(number, path, error);
         number++)
        descriptor = listen_at(path->text);
    keep_if(false, folder);
    if (descriptor < 0)
        error_set(error, EXIT_FAILED,
                  "cannot listen for commands at '%s': %s; give --socket another path", path->text,
                  errno == EADDRINUSE ? "another run or a file is there" : strerror(errno));
    return descriptor;
}

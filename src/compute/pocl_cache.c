#include "compute/pocl_cache.h"

#include "base/numbers.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { LEAST_FREE_BYTES = 16 << 20 }; /* several times what the largest build takes */

/* Tells whether files can be written in this folder, once it has been created. */
static bool has_room(struct path folder)
{
    struct statvfs disk;
    while (statvfs(folder.text, &disk) != 0) {
        struct path parent = folder;
        const char *name = dirname(parent.text);
        if (errno != ENOENT || strcmp(name, folder.text) == 0)
            return false;
        memcpy(folder.text, name, strlen(name) + 1);
    }
    return access(folder.text, W_OK | X_OK) == 0 &&
           disk.f_bavail * disk.f_frsize >= LEAST_FREE_BYTES;
}

bool pocl_cache_find(struct path *folder)
{
    static const char *const places[][2] = {{"POCL_CACHE_DIR", ""},
                                            {"XDG_CACHE_HOME", "/pocl/kcache"},
                                            {"HOME", "/.cache/pocl/kcache"}};
    for (int i = 0; i < COUNT_OF(places); i++) {
        const char *base = getenv(places[i][0]);
        struct error too_long;
        if (base && *base)
            return path_print(folder, &too_long, "%s%s", base, places[i][1]);
    }
    return false;
}

bool pocl_cache_is_usable(void)
{
    struct path folder;
    return pocl_cache_find(&folder) && has_room(folder);
}

/* Code is loaded from it, so nobody else may be able to write there. */
static bool make_private(const char *folder)
{
    struct stat status;
    mkdir(folder, 0700);
    return lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           (status.st_mode & 077) == 0;
}

void pocl_cache_rescue(void)
{
    const char *const bases[] = {getenv("XDG_RUNTIME_DIR"), getenv("TMPDIR"), "/tmp", "/dev/shm"};
    for (int i = 0; i < COUNT_OF(bases) && !pocl_cache_is_usable(); i++) {
        struct path folder;
        struct error too_long;
        if (bases[i] && *bases[i] == '/' &&
            path_print(&folder, &too_long, "%s/camfilter-cache-%u", bases[i], geteuid()) &&
            has_room(folder) && make_private(folder.text))
            setenv("POCL_CACHE_DIR", folder.text, true);
    }
}

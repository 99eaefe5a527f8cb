#include "compute/cache.h"

#include "base/io.h"
#include "base/user_folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* A file has its whole key with the final zero, the data's checksum, and the data. Drivers crash on
 * damaged programs, and two keys may have one name. */
struct entry {
    char *key;
    size_t key_bytes;
    struct path path;
};

static uint32_t checksum(const void *data, size_t bytes)
{
    return (uint32_t)crc32_z(0, data, bytes);
}

/* A user who moves or empties PoCL's cache expects ours to follow, so ours lies inside it then. */
static bool find_path(struct entry *entry)
{
    char name[32];
    snprintf(name, sizeof name, "%08x.program", checksum(entry->key, entry->key_bytes));
    const char *moved = getenv("POCL_CACHE_DIR");
    struct error too_long;
    return moved && *moved ? path_print(&entry->path, &too_long, "%s/camfilter/%s", moved, name)
                           : user_folder_own_file(USER_CACHE, name, &entry->path);
}

/* After a success, the caller frees the entry's key. */
static bool find_entry(struct entry *entry, const struct device *device, const char *key)
{
    if (asprintf(&entry->key, "camfilter " CAMFILTER_VERSION "\n%s\n%s\n%s\n%s", device->platform,
                 device->driver, device->name, key) < 0)
        return false;
    entry->key_bytes = strlen(entry->key) + 1;
    if (find_path(entry))
        return true;
    free(entry->key);
    return false;
}

/* Moves the file's data to its start and leaves its length in `bytes`, if it is whole. */
static bool unpack(const struct entry *entry, uint8_t *file, size_t *bytes)
{
    size_t head_bytes = entry->key_bytes + sizeof(uint32_t);
    if (*bytes <= head_bytes || memcmp(file, entry->key, entry->key_bytes) != 0)
        return false;
    *bytes -= head_bytes;
    uint32_t sum = checksum(file + head_bytes, *bytes);
    if (memcmp(file + entry->key_bytes, &sum, sizeof sum) != 0)
        return false;
    memmove(file, file + head_bytes, *bytes);
    return true;
}

void *cache_read(const struct device *device, const char *key, size_t *bytes)
{
    struct entry entry;
    if (!find_entry(&entry, device, key))
        return NULL;
    int descriptor = open(entry.path.text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status = {0};
    bool present = descriptor >= 0 && fstat(descriptor, &status) == 0 && status.st_size > 0 &&
                   status.st_size <= CACHE_MAX_BYTES;
    *bytes = (size_t)status.st_size;
    uint8_t *file = present ? malloc(*bytes) : NULL;
    if (file && io_read_all(descriptor, file, *bytes) == status.st_size &&
        unpack(&entry, file, bytes)) {
        /* Many file systems do not keep the time of the last use by themselves. */
        futimens(descriptor, (struct timespec[]){{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}});
    } else {
        free(file);
        file = NULL;
    }
    if (descriptor >= 0)
        close(descriptor);
    free(entry.key);
    return file;
}

/* Removes the entry that has been unused for longest, if the folder is too full. The temporary
 * files that a killed run has left count as entries. */
static bool evict_one(DIR *folder)
{
    char oldest[NAME_MAX + 1] = "";
    time_t oldest_use = 0;
    off_t total = 0;
    rewinddir(folder);
    for (const struct dirent *file; (file = readdir(folder));) {
        struct stat status;
        if (fnmatch("????????.program*", file->d_name, 0) != 0 ||
            fstatat(dirfd(folder), file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(status.st_mode))
            continue;
        total += status.st_size;
        if (!*oldest || status.st_atime < oldest_use) {
            snprintf(oldest, sizeof oldest, "%s", file->d_name);
            oldest_use = status.st_atime;
        }
    }
    return total > CACHE_MAX_BYTES && unlinkat(dirfd(folder), oldest, 0) == 0;
}

static void trim(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    while (evict_one(folder))
        continue;
    closedir(folder);
}

/* The file is written under another name first, since other processes may be reading it. */
static void write_entry(const struct entry *entry, const void *data, size_t bytes)
{
    struct path folder = path_folder(entry->path.text), temporary;
    struct error ignored;
    if (!path_make_folder(folder.text, &ignored) ||
        !path_print(&temporary, &ignored, "%s.XXXXXX", entry->path.text))
        return;
    int descriptor = mkostemp(temporary.text, O_CLOEXEC);
    if (descriptor < 0)
        return;
    uint32_t sum = checksum(data, bytes);
    bool written = io_write_all(descriptor, entry->key, entry->key_bytes) &&
                   io_write_all(descriptor, &sum, sizeof sum) &&
                   io_write_all(descriptor, data, bytes);
    if (close(descriptor) != 0 || !written || rename(temporary.text, entry->path.text) != 0)
        unlink(temporary.text);
    trim(folder.text);
}

void cache_write(const struct device *device, const char *key, const void *data, size_t bytes)
{
    struct entry entry;
    if (!find_entry(&entry, device, key))
        return;
    write_entry(&entry, data, bytes);
    free(entry.key);
}

#include "compute/program_cache.h"

#include "base/io.h"
#include "base/user_folder.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* A file has its key with the final zero, the binary's checksum, and the binary. Drivers crash on
 * damaged binaries, and two keys may have one name. */
struct entry {
    char *key;
    size_t key_bytes;
    struct path path;
};

static uint32_t checksum(const void *data, size_t bytes)
{
    return (uint32_t)crc32_z(0, data, bytes);
}

/* Who moves or empties PoCL's cache means this one too. */
static bool find_path(struct entry *entry)
{
    char name[32];
    snprintf(name, sizeof name, "%08x.program", checksum(entry->key, entry->key_bytes));
    const char *moved = getenv("POCL_CACHE_DIR");
    struct error too_long;
    return moved && *moved ? path_print(&entry->path, &too_long, "%s/camfilter/%s", moved, name)
                           : user_folder_own_file(USER_CACHE, name, &entry->path);
}

/* If true, the caller frees the key. */
static bool find_entry(struct entry *entry, const struct device *device, const char *source)
{
    if (device->kind != DEVICE_CPU ||
        asprintf(&entry->key, "camfilter " CAMFILTER_VERSION "\n%s\n%s\n%s\n%s", device->platform,
                 device->driver, device->name, source) < 0)
        return false;
    entry->key_bytes = strlen(entry->key) + 1;
    if (find_path(entry))
        return true;
    free(entry->key);
    return false;
}

static cl_program unpack(const struct compute *compute, const struct entry *entry,
                         const uint8_t *file, size_t file_bytes)
{
    size_t head_bytes = entry->key_bytes + sizeof(uint32_t);
    if (file_bytes <= head_bytes || memcmp(file, entry->key, entry->key_bytes) != 0)
        return NULL;
    const uint8_t *binary = file + head_bytes;
    size_t bytes = file_bytes - head_bytes;
    uint32_t sum = checksum(binary, bytes);
    if (memcmp(file + entry->key_bytes, &sum, sizeof sum) != 0)
        return NULL;
    return clCreateProgramWithBinary(compute->context, 1, &compute->device.id, &bytes, &binary,
                                     NULL, NULL);
}

cl_program program_cache_load(const struct compute *compute, const char *source)
{
    struct entry entry;
    if (!find_entry(&entry, &compute->device, source))
        return NULL;
    int descriptor = open(entry.path.text, O_RDONLY | O_CLOEXEC);
    struct stat status = {0};
    bool present = descriptor >= 0 && fstat(descriptor, &status) == 0;
    size_t bytes = (size_t)status.st_size;
    uint8_t *file = present ? malloc(bytes) : NULL;
    bool whole = file && io_read_all(descriptor, file, bytes) == status.st_size;
    cl_program program = whole ? unpack(compute, &entry, file, bytes) : NULL;
    if (descriptor >= 0)
        close(descriptor);
    free(file);
    free(entry.key);
    return program;
}

/* Under another name first, since other processes may be reading. */
static void write_entry(const struct entry *entry, const uint8_t *binary, size_t bytes)
{
    struct path draft;
    struct error ignored;
    if (!path_make_folder(path_folder(entry->path.text).text, &ignored) ||
        !path_print(&draft, &ignored, "%s.XXXXXX", entry->path.text))
        return;
    int descriptor = mkostemp(draft.text, O_CLOEXEC);
    if (descriptor < 0)
        return;
    uint32_t sum = checksum(binary, bytes);
    bool written = io_write_all(descriptor, entry->key, entry->key_bytes) &&
                   io_write_all(descriptor, &sum, sizeof sum) &&
                   io_write_all(descriptor, binary, bytes);
    if (close(descriptor) != 0 || !written || rename(draft.text, entry->path.text) != 0)
        unlink(draft.text);
}

void program_cache_store(const struct compute *compute, const char *source, cl_program program)
{
    struct entry entry;
    if (!find_entry(&entry, &compute->device, source))
        return;
    size_t bytes = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL);
    uint8_t *binary = bytes > 0 ? malloc(bytes) : NULL;
    if (binary &&
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS)
        write_entry(&entry, binary, bytes);
    free(binary);
    free(entry.key);
}

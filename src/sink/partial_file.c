#include "sink/partial_file.h"

#include "base/io.h"
#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The temporary name starts with this much of the real one, which leaves room for "-2.part". */
enum { STEM_BYTES = 200 };

bool partial_file_plan(struct partial_file *file, const char *name,
                       const struct sink_params *params, struct error *error)
{
    *file =
        (struct partial_file){.overwrite = params->overwrite, .descriptor = -1, .log = params->log};
    if (!path_print(&file->name, error, "%s", name) ||
        !sink_check_not_input(name, params->inputs, error))
        return false;
    if (!realpath(name, file->target.text))
        file->target = file->name;
    struct stat status;
    bool exists = stat(name, &status) == 0;
    if (!exists && errno != ENOENT)
        return io_fail_write(name, errno, error);
    if (exists && S_ISDIR(status.st_mode))
        return io_fail_write(name, EISDIR, error);
    file->special = exists && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode));
    if (exists && !file->special && !file->overwrite)
        return io_fail_exists(name, error);
    bool writable = (!exists || access(name, W_OK) == 0) &&
                    (file->special || access(path_folder(file->target.text).text, W_OK) == 0);
    return writable || io_fail_write(name, errno, error);
}

static int create(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

/* Creates the first of STEM.EXT, STEM-2.EXT and so on that is free. Returns its descriptor, or -1
 * with errno set. */
static int create_free(const char *stem, const char *extension, struct path *path)
{
    struct error too_long;
    for (int number = 1;; number++) {
        errno = ENAMETOOLONG;
        bool named = number == 1 ? path_print(path, &too_long, "%s%s", stem, extension)
                                 : path_print(path, &too_long, "%s-%d%s", stem, number, extension);
        int descriptor = named ? create(path->text) : -1;
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

bool partial_file_reserve(const char *stem, const char *extension, struct path *path,
                          struct error *error)
{
    int descriptor = create_free(stem, extension, path);
    if (descriptor < 0)
        return io_fail_write(path->text, errno, error);
    close(descriptor);
    return true;
}

bool partial_file_begin(struct partial_file *file, struct error *error)
{
    if (file->special) {
        file->written = file->name;
        file->published = true;
        file->descriptor = open(file->name.text, O_WRONLY | O_CLOEXEC);
    } else {
        struct path stem = file->target;
        size_t end = (size_t)(path_name(stem.text) - stem.text) + STEM_BYTES;
        stem.text[end < sizeof stem.text ? end : sizeof stem.text - 1] = '\0';
        file->descriptor = create_free(stem.text, ".part", &file->written);
        /* A file that replaces a private one is private too, also while it is written. */
        struct stat earlier;
        if (file->descriptor >= 0 && stat(file->target.text, &earlier) == 0)
            fchmod(file->descriptor, earlier.st_mode & 0777);
    }
    return file->descriptor >= 0 || io_fail_write(file->name.text, errno, error);
}

bool partial_file_write(struct partial_file *file, const void *data, size_t bytes,
                        struct error *error)
{
    return io_write_all(file->descriptor, data, bytes) ||
           io_fail_write(file->name.text, errno, error);
}

static bool move_to(struct partial_file *file, const struct path *path, struct error *error)
{
    file->published = rename(file->written.text, path->text) == 0;
    return file->published || io_fail_write(file->name.text, errno, error);
}

static bool move_beside(struct partial_file *file, const char *mark, struct error *error)
{
    const char *name = file->name.text, *extension = path_extension(name);
    struct path stem, beside;
    if (!path_print(&stem, error, "%.*s%s", (int)(extension - name), name, mark) ||
        !partial_file_reserve(stem.text, extension, &beside, error) ||
        !move_to(file, &beside, error))
        return false;
    log_write(file->log, LOG_ERROR, "'%s' is left as it was; the new frames are in '%s'", name,
              beside.text);
    return true;
}

static bool publish(struct partial_file *file, bool whole, struct error *error)
{
    file->published =
        file->published || system_rename_to_new(file->written.text, file->target.text);
    if (file->published)
        return true;
    /* The name is taken, or the file system cannot rename without replacing. Creating the name
     * first makes sure that a file which another program has just written is never replaced. */
    int claim = create(file->target.text);
    if (claim >= 0) {
        close(claim);
        return move_to(file, &file->target, error);
    }
    if (errno != EEXIST)
        return io_fail_write(file->name.text, errno, error);
    if (!whole)
        return move_beside(file, ".partial", error);
    if (!file->overwrite)
        return move_beside(file, "", error);
    /* The new file must be on the disk first, or a power cut could leave neither file. */
    return (fdatasync(file->descriptor) == 0 || io_fail_write(file->name.text, errno, error)) &&
           move_to(file, &file->target, error);
}

bool partial_file_keep(struct partial_file *file, struct error *error)
{
    struct stat status;
    if (fstat(file->descriptor, &status) == 0)
        file->kept_bytes = status.st_size;
    return publish(file, true, error);
}

bool partial_file_end(struct partial_file *file, enum sink_ending ending, struct error *error)
{
    if (file->descriptor < 0)
        return true;
    bool done = ending == SINK_ABANDONED || publish(file, ending == SINK_COMPLETE, error);
    if (!file->published)
        unlink(file->written.text);
    else if (ending == SINK_ABANDONED && !file->special)
        done = ftruncate(file->descriptor, file->kept_bytes) == 0 ||
               io_fail_write(file->name.text, errno, error);
    if (close(file->descriptor) != 0 && done && file->published)
        done = io_fail_write(file->name.text, errno, error);
    file->descriptor = -1;
    return done;
}

bool partial_file_save_text(const char *name, const char *text, bool overwrite,
                            const struct log *log, struct error *error)
{
    struct sink_params params = {
        .inputs = &(struct file_set){0}, .overwrite = overwrite, .log = log};
    struct partial_file file;
    if (!partial_file_plan(&file, name, &params, error) || !partial_file_begin(&file, error))
        return false;
    bool written = partial_file_write(&file, text, strlen(text), error);
    return partial_file_end(&file, written ? SINK_COMPLETE : SINK_ABANDONED, error) && written;
}

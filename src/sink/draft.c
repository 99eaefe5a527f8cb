#include "sink/draft.h"

#include "base/io.h"
#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A draft's name is cut to this, to leave room for what is added. */
enum { STEM_BYTES = 200 };

bool draft_plan(struct draft *draft, const char *name, const struct sink_params *params,
                struct error *error)
{
    *draft = (struct draft){.overwrite = params->overwrite, .descriptor = -1, .log = params->log};
    if (!path_print(&draft->name, error, "%s", name) ||
        !sink_check_not_input(name, params->inputs, error))
        return false;
    if (!realpath(name, draft->target.text))
        draft->target = draft->name;
    struct stat status;
    bool exists = stat(name, &status) == 0;
    if (!exists && errno != ENOENT)
        return io_fail_write(name, errno, error);
    if (exists && S_ISDIR(status.st_mode))
        return io_fail_write(name, EISDIR, error);
    draft->special = exists && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode));
    if (exists && !draft->special && !draft->overwrite)
        return io_fail_exists(name, error);
    bool writable = (!exists || access(name, W_OK) == 0) &&
                    (draft->special || access(path_folder(draft->target.text).text, W_OK) == 0);
    return writable || io_fail_write(name, errno, error);
}

static int create(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

/* The descriptor; or -1, with errno set. */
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

bool draft_reserve(const char *stem, const char *extension, struct path *path, struct error *error)
{
    int descriptor = create_free(stem, extension, path);
    if (descriptor < 0)
        return io_fail_write(path->text, errno, error);
    close(descriptor);
    return true;
}

bool draft_begin(struct draft *draft, struct error *error)
{
    if (draft->special) {
        draft->written = draft->name;
        draft->published = true;
        draft->descriptor = open(draft->name.text, O_WRONLY | O_CLOEXEC);
    } else {
        struct path stem = draft->target;
        size_t end = (size_t)(path_name(stem.text) - stem.text) + STEM_BYTES;
        stem.text[end < sizeof stem.text ? end : sizeof stem.text - 1] = '\0';
        draft->descriptor = create_free(stem.text, ".part", &draft->written);
        /* What was private stays so, also while it is written. */
        struct stat earlier;
        if (draft->descriptor >= 0 && stat(draft->target.text, &earlier) == 0)
            fchmod(draft->descriptor, earlier.st_mode & 0777);
    }
    return draft->descriptor >= 0 || io_fail_write(draft->name.text, errno, error);
}

bool draft_write(struct draft *draft, const void *data, size_t bytes, struct error *error)
{
    return io_write_all(draft->descriptor, data, bytes) ||
           io_fail_write(draft->name.text, errno, error);
}

static bool move_to(struct draft *draft, const struct path *path, struct error *error)
{
    draft->published = rename(draft->written.text, path->text) == 0;
    return draft->published || io_fail_write(draft->name.text, errno, error);
}

static bool move_beside(struct draft *draft, const char *mark, struct error *error)
{
    const char *name = draft->name.text, *extension = path_extension(name);
    struct path stem, beside;
    if (!path_print(&stem, error, "%.*s%s", (int)(extension - name), name, mark) ||
        !draft_reserve(stem.text, extension, &beside, error) || !move_to(draft, &beside, error))
        return false;
    log_write(draft->log, LOG_ERROR, "'%s' is left as it was; the new frames are in '%s'", name,
              beside.text);
    return true;
}

static bool publish(struct draft *draft, bool whole, struct error *error)
{
    draft->published =
        draft->published || system_rename_to_new(draft->written.text, draft->target.text);
    if (draft->published)
        return true;
    /* The slower way, since ext4 flushes a file that replaces another. Claiming the name first
     * leaves no moment in which another's file could be lost. */
    int claim = create(draft->target.text);
    if (claim >= 0) {
        close(claim);
        return move_to(draft, &draft->target, error);
    }
    if (errno != EEXIST)
        return io_fail_write(draft->name.text, errno, error);
    if (!whole)
        return move_beside(draft, ".partial", error);
    if (!draft->overwrite)
        return move_beside(draft, "", error);
    /* Or a power cut could leave neither file. */
    return (fdatasync(draft->descriptor) == 0 || io_fail_write(draft->name.text, errno, error)) &&
           move_to(draft, &draft->target, error);
}

bool draft_keep(struct draft *draft, struct error *error)
{
    struct stat status;
    if (fstat(draft->descriptor, &status) == 0)
        draft->kept_bytes = status.st_size;
    return publish(draft, true, error);
}

bool draft_end(struct draft *draft, enum sink_ending ending, struct error *error)
{
    if (draft->descriptor < 0)
        return true;
    bool done = ending == SINK_ABANDONED || publish(draft, ending == SINK_COMPLETE, error);
    if (!draft->published)
        unlink(draft->written.text);
    else if (ending == SINK_ABANDONED && !draft->special)
        done = ftruncate(draft->descriptor, draft->kept_bytes) == 0 ||
               io_fail_write(draft->name.text, errno, error);
    if (close(draft->descriptor) != 0 && done && draft->published)
        done = io_fail_write(draft->name.text, errno, error);
    draft->descriptor = -1;
    return done;
}

bool draft_save_text(const char *name, const char *text, bool overwrite, const struct log *log,
                     struct error *error)
{
    struct sink_params params = {
        .inputs = &(struct file_set){0}, .overwrite = overwrite, .log = log};
    struct draft draft;
    if (!draft_plan(&draft, name, &params, error) || !draft_begin(&draft, error))
        return false;
    bool written = draft_write(&draft, text, strlen(text), error);
    return draft_end(&draft, written ? SINK_COMPLETE : SINK_ABANDONED, error) && written;
}

#include "sink/picture_folder.h"

#include "adapters/picture/picture.h"
#include "base/io.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NUMBERED "%06ld.png"

static int compare_files(const void *path, const void *entry)
{
    return path_compare_naturally(path_name(path), path_name(*(const char *const *)entry));
}

/* Tells whether another picture of the source might get the name STEM.png too. The files are in
 * natural order, so those with one stem are neighbours. */
static bool stem_is_shared(const struct origin *origin, const char *file, size_t stem)
{
    const char *const *own =
        bsearch(file, origin->files, (size_t)origin->file_count, sizeof *own, compare_files);
    for (int step = -1; own && step <= 1; step += 2) {
        ptrdiff_t index = own - origin->files + step;
        const char *other = index >= 0 && index < origin->file_count ? origin->files[index] : "";
        if (strncmp(other, file, stem) == 0 && (other[stem] == '.' || !other[stem]))
            return true;
    }
    return false;
}

bool picture_folder_path(const struct sink_params *params, const char *file, long number,
                         struct path *path, struct error *error)
{
    struct path name;
    if (!file)
        return path_print(&name, error, NUMBERED, number) &&
               path_join(path, params->name, name.text, error);
    if (path_has_extension(file, PICTURE_EXTENSIONS))
        return path_join(path, params->name, path_name(file), error);
    /* a.heic becomes a.png, or a.heic.png where that name is another picture's. */
    size_t stem = (size_t)(path_extension(file) - file);
    bool whole = stem_is_shared(&params->origin, file, stem) || !picture_has_extension(file);
    if (!path_print(&name, error, "%.*s.png", (int)(whole ? strlen(file) : stem), file))
        return false;
    while (file_set_has(params->inputs, name.text)) {
        struct path taken = name;
        if (!path_print(&name, error, "%s.png", taken.text))
            return false;
    }
    return path_join(path, params->name, path_name(name.text), error);
}

static int is_later_frame(const struct dirent *entry)
{
    char name[32];
    long number = strtol(entry->d_name, NULL, 10);
    snprintf(name, sizeof name, NUMBERED, number);
    return number > 1 && strcmp(name, entry->d_name) == 0;
}

/* A name is not enough, since many sets of pictures are numbered in the same way. */
static bool is_ours(const struct sink_params *params, struct picture_codec *codec, const char *path)
{
    struct stat status;
    struct error ignored;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           !file_set_has(params->inputs, path) && picture_describe(codec, path, &ignored) &&
           codec->picture.ours;
}

static bool remove_frame(const struct sink_params *params, const char *path, struct error *error)
{
    if (!params->overwrite)
        return io_fail_exists(path, error);
    return (access(path, W_OK) == 0 && unlink(path) == 0) ||
           error_fail(error,
                      "cannot remove '%s', a frame of an earlier run: %s; use another folder", path,
                      strerror(errno));
}

bool picture_folder_clear(const struct sink_params *params, struct error *error)
{
    struct dirent **entries;
    int count = scandir(params->name, &entries, is_later_frame, alphasort);
    if (count < 0)
        return errno == ENOENT || errno == EACCES || io_fail_write(params->name, errno, error);
    struct picture_codec codec = {0};
    bool done = true, said = false;
    for (int i = 0; i < count; i++) {
        struct path path;
        done = done && path_join(&path, params->name, entries[i]->d_name, error);
        if (done && is_ours(params, &codec, path.text)) {
            done = remove_frame(params, path.text, error);
        } else if (done && !said) {
            log_write(params->log, LOG_NOTICE,
                      "'%s' is numbered like a frame, but is not from an earlier run; such files "
                      "are not removed",
                      path.text);
            said = true;
        }
        free(entries[i]);
    }
    free(entries);
    picture_codec_close(&codec);
    return done;
}

#include "base/text_file.h"

#include "base/io.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void tidy(char *text)
{
    const char *from = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
    for (; *from; from++)
        if (*from != '\r' || from[1] != '\n')
            *text++ = (char)(*from == '\r' ? '\n' : *from);
    *text = '\0';
}

/* `text` has room for one byte over the limit, and for the final zero. */
static bool read_text(const struct text_file *file, char *text, struct error *error)
{
    const char *kind = file->kind, *path = file->path;
    if (access(path, F_OK) == 0 && !path_is_file(path))
        return error_fail(error, "%s '%s' is not a file; put a text file there", kind, path);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t bytes = descriptor < 0 ? -1 : io_read_all(descriptor, text, file->limit + 1);
    int code = errno;
    if (descriptor >= 0)
        close(descriptor);
    if (bytes < 0)
        return error_fail(error, "cannot read %s '%s': %s; %s", kind, path, strerror(code),
                          code == ENOENT ? file->if_missing : "check its permissions");
    if ((size_t)bytes > file->limit)
        return error_fail(error, "%s '%s' is over %zu KiB; shorten it", kind, path,
                          file->limit >> 10);
    if (strlen(text) < (size_t)bytes)
        return error_fail(error, "%s '%s' is not UTF-8 text; save it as that", kind, path);
    tidy(text);
    return true;
}

char *text_file_read(const struct text_file *file, struct error *error)
{
    char *room = error_allocate(file->limit + 2, error), *text = NULL;
    if (room && read_text(file, room, error) && !(text = strdup(room)))
        (void)error_memory(error);
    free(room);
    return text;
}

#include "sink/table.h"

#include "adapters/libav/libav.h"
#include "adapters/picture/picture.h"
#include "base/path.h"
#include "sink/kinds.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct file_kind {
    const char *extensions;
    struct sink *(*open)(const struct sink_params *params, struct error *error);
} file_kinds[] = {
    {VIDEO_OUTPUT_EXTENSIONS, video_sink_open},
    {".y4m", y4m_file_open},
    {".npy", tensor_open},
    {PICTURE_EXTENSIONS, picture_sink_open},
};

static bool folder_is_meant(const struct sink_params *params)
{
    const char *name = params->name;
    bool new_beside_folder =
        params->origin.folder && !*path_extension(name) && access(name, F_OK) != 0;
    return !*path_name(name) || path_is_folder(name) || new_beside_folder;
}

/* A named pipe, as in -o >(ffplay -), and /dev/null get Y4M whatever they are called. */
static bool pipe_is_meant(const char *name)
{
    struct stat status;
    return strcmp(name, "/dev/null") == 0 || (stat(name, &status) == 0 && S_ISFIFO(status.st_mode));
}

struct sink *sink_open(const struct sink_params *params, struct error *error)
{
    if (strcmp(params->name, "-") == 0)
        return pipe_sink_open(params, error);
    if (virtual_is_meant(params->name))
        return virtual_open(params, error);
    bool local = !path_is_url(params->name);
    if (local && folder_is_meant(params))
        return folder_sink_open(params, error);
    for (int i = 0; local && i < COUNT_OF(file_kinds); i++)
        if (path_has_extension(params->name, file_kinds[i].extensions))
            return file_kinds[i].open(params, error);
    if (pipe_is_meant(params->name))
        return y4m_file_open(params, error);
    error_set(error, EXIT_USAGE,
              "unknown output '%s'; use a file named " VIDEO_OUTPUT_EXTENSIONS
              " .y4m .npy " PICTURE_EXTENSIONS
              ", a folder with a / at its end, virtual, pipewire, or - for standard output",
              params->name);
    return NULL;
}

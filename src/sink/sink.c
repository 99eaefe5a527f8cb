#include "sink/sink.h"

#include "adapters/libav/libav.h"
#include "adapters/picture/picture.h"
#include "base/clock.h"
#include "base/path.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The placeholder comes after 2.5 times the wait for the last frame, within these limits. */
static const double least_patience = 0.6, most_patience = 3, placeholder_seconds = 0.2;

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

/* As in -o >(ffplay -). */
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

bool sink_drain(struct sink *sink, struct slot *slot, struct error *error)
{
    double patience = 0, last_frame = 0;
    while (!sink->broken && !sink->full) {
        struct frame *frame;
        double deadline = sink->write_placeholder ? clock_now() + patience : INFINITY;
        if (slot_take(slot, deadline, &frame) == SLOT_CLOSED)
            break;
        if (frame) {
            double slow = 2.5 * (clock_now() - last_frame);
            patience = slow > least_patience && slow < most_patience ? slow : least_patience;
            last_frame = clock_now();
            sink->broken = !sink->write(sink, frame, error);
            frame_release(&frame);
        } else if (sink->write_placeholder) {
            patience = placeholder_seconds;
            sink->broken = !sink->write_placeholder(sink, error);
        }
    }
    slot_close(slot);
    return !sink->broken;
}

bool sink_close(struct sink **sink, enum sink_ending ending, struct error *error)
{
    if (*sink && (*sink)->broken && ending == SINK_COMPLETE)
        ending = SINK_ABANDONED;
    bool closed = !*sink || (*sink)->close(*sink, ending, error);
    *sink = NULL;
    return closed;
}

bool sink_check_not_input(const char *path, const struct file_set *inputs, struct error *error)
{
    return !file_set_has(inputs, path) ||
           error_fail(error, "'%s' is the input, which is never overwritten; choose another name",
                      path);
}

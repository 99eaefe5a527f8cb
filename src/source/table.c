#include "source/table.h"

#include "adapters/picture/picture.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"
#include "source/camera/choice.h"
#include "source/kinds.h"
#include "source/pipewire/choice.h"
#include "source/standard_input.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

typedef struct source *opener(const struct source_params *params, struct error *error);

/* A camera's name may have a slash or a dot as well, but then it is connected or waited for. */
static struct source *explain_absence(const struct source_params *params, struct error *error)
{
    const char *name = params->name;
    struct stat status;
    int code = stat(name, &status) == 0 ? ENOENT : errno;
    if (secret_is_in(name))
        error_set(error, EXIT_FAILED,
                  "the input is no file; if it is a camera's address, start it with rtsp:// or "
                  "http://");
    else if (strpbrk(name, "/."))
        error_set(error, EXIT_FAILED, "cannot read '%s': %s; check the name", name, strerror(code));
    else
        error_set(error, EXIT_FAILED,
                  "no file is called '%s', and no camera has that in its name; plug it in, or see "
                  "--list-cameras and --help",
                  name);
    return NULL;
}

static struct source *open_standard_input(const struct source_params *params, struct error *error)
{
    struct frame_shape shape = params->shape;
    if (shape.format == PIXEL_MJPEG)
        return mjpeg_pipe_open(params, error);
    if (shape.format == PIXEL_NONE && shape.width == 0)
        return standard_input_check(error) ? video_source_open(params, error) : NULL;
    if (shape.format != PIXEL_NONE && shape.width != 0)
        return raw_pipe_open(params, error);
    error_set(error, EXIT_USAGE,
              "raw frames do not say what they are; describe standard input as in "
              "--input-format bgra --size 1280x720");
    return NULL;
}

static const char *without_scheme(const char *name)
{
    return name && strncmp(name, "file://", 7) == 0 ? name + 7 : name;
}

/* PipeWire is asked only where V4L2 has no camera, as on laptops that need libcamera. */
static opener *default_opener(bool wait, bool may_use_demo)
{
    if (camera_is_meant(NULL))
        return camera_open;
    if (pipewire_has_camera())
        return pipewire_camera_open;
    if (wait)
        return awaited_camera_open;
    return may_use_demo ? demo_open : camera_open; /* camera_open() says why there is none */
}

static opener *opener_of(const char *name, bool wait, bool may_use_demo)
{
    if (!name)
        return default_opener(wait, may_use_demo);
    if (pipewire_is_meant(name))
        return pipewire_camera_open;
    if (strcmp(name, "demo") == 0)
        return demo_open;
    if (strcmp(name, "-") == 0)
        return open_standard_input;
    if (strncmp(name, GSTREAMER_PREFIX, strlen(GSTREAMER_PREFIX)) == 0)
        return gstreamer_source_open;
    if (path_is_url(name))
        return video_source_open;

    /* A number means a camera, even where a file has that name. */
    struct stat status;
    bool exists = stat(name, &status) == 0;
    long number;
    if (exists && !S_ISCHR(status.st_mode) && !text_to_integer(name, &number))
        return S_ISDIR(status.st_mode) || picture_is_meant(name) ? pictures_open
                                                                 : video_source_open;
    /* Waiting for a camera of that name would show the password in the window. */
    if (!exists && secret_is_in(name))
        return explain_absence;
    return wait || exists || camera_is_meant(name) ? camera_open : explain_absence;
}

static bool opens_camera(opener *open)
{
    return open == camera_open || open == pipewire_camera_open || open == awaited_camera_open;
}

bool source_is_camera(const char *name, bool wait)
{
    return opens_camera(opener_of(without_scheme(name), wait, true));
}

static struct source *open_any(struct source_params params, struct error *error)
{
    params.name = without_scheme(params.name);
    opener *open = opener_of(params.name, params.wait, params.may_use_demo);
    struct source *source = open(&params, error);
    if (source)
        source->is_camera = opens_camera(open);
    if (source && !params.name && open == demo_open)
        source->notice = "no camera is connected, so this is the demo; plug one in and start again";
    return source;
}

static void say_ignored(const struct source *source, const struct source_params *params)
{
    bool timed = source->origin.tick.numerator != 0;
    if (params->shape.width && (timed || source->origin.pictures))
        log_write(params->log, LOG_NOTICE, "%s has a size of its own, so --size does nothing",
                  source->name);
    if (params->rate > 0 && timed)
        log_write(params->log, LOG_NOTICE, "%s has a rate of its own, so --fps does nothing",
                  source->name);
}

struct source *source_open(const struct source_params *params, struct error *error)
{
    if (!frame_size_check(params->shape.width, params->shape.height, error))
        return NULL;
    struct source *source = open_any(*params, error);
    if (source && params->controls && params->controls[0] && !source->is_camera) {
        error_set(error, EXIT_USAGE, "--control is for cameras, and the source is %s; leave it out",
                  source->name);
        source_close(&source);
    }
    if (source)
        say_ignored(source, params);
    return source;
}

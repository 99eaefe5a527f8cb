#include "source/source.h"

#include "base/path.h"
#include "base/text.h"
#include "picture/picture.h"
#include "source/camera/choice.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static struct source *open_default(const struct source_params *params, struct error *error)
{
    if (params->wait || !params->may_use_demo || camera_is_meant(NULL))
        return camera_open(params, error);
    struct source *source = demo_open(params, error);
    if (source)
        source->notice = "no camera is connected, so this is the demo; plug one in and start again";
    return source;
}

/* A camera's name may have a slash or a dot as well, but then it is connected or waited for. */
static struct source *explain_absence(const char *name, int code, struct error *error)
{
    if (strpbrk(name, "/."))
        error_set(error, EXIT_FAILED, "cannot read '%s': %s; check the name", name, strerror(code));
    else
        error_set(error, EXIT_FAILED,
                  "no file is called '%s', and no camera has that in its name; plug it in, or see "
                  "--list-cameras and --help",
                  name);
    return NULL;
}

static struct source *open_named(const struct source_params *params, struct error *error)
{
    if (strcmp(params->name, "demo") == 0)
        return demo_open(params, error);
    if (strcmp(params->name, "-") == 0)
        return pipe_source_open(params, error);
    if (strncmp(params->name, PIPELINE_PREFIX, strlen(PIPELINE_PREFIX)) == 0)
        return pipeline_open(params, error);
    if (strncmp(params->name, "file://", 7) == 0) {
        struct source_params local = *params;
        local.name += 7;
        return open_named(&local, error);
    }
    if (path_is_url(params->name))
        return video_source_open(params, error);

    /* A number is a camera's, even where a file has that name. */
    struct stat status;
    int absence = stat(params->name, &status) == 0 ? 0 : errno;
    long number;
    if (!absence && !S_ISCHR(status.st_mode) && !text_to_integer(params->name, &number))
        return S_ISDIR(status.st_mode) || path_has_extension(params->name, PICTURE_EXTENSIONS)
                   ? pictures_open(params, error)
                   : video_source_open(params, error);
    if (params->wait || !absence || camera_is_meant(params->name))
        return camera_open(params, error);
    return explain_absence(params->name, absence, error);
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
    struct source *source = params->name ? open_named(params, error) : open_default(params, error);
    if (source && params->controls && params->controls[0] && !source->request_next) {
        error_set(error, EXIT_USAGE, "--control is for cameras, and the source is %s; leave it out",
                  source->name);
        source_close(&source);
    }
    if (source)
        say_ignored(source, params);
    return source;
}

void source_say_depth(const struct log *log, const char *name)
{
    log_write(log, LOG_NOTICE, "'%s' has more than 8 bits a sample; filters and outputs keep 8",
              name);
}

void source_explain_stall(const char *name, struct error *error)
{
    error_set(error, EXIT_FAILED, "%s sends no pictures; waiting for it", name);
}

void source_close(struct source **source)
{
    if (*source)
        (*source)->close(*source);
    *source = NULL;
}

#include "control/destinations.h"

#include "adapters/picture/picture.h"
#include "base/user_folder.h"
#include "control/virtual_switch.h"
#include "sink/kinds.h"
#include "sink/sound/microphone.h"
#include "sink/table.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 8 };

/* The file that writing to this name would make or replace, spelt in one way. */
static struct path resolve(const char *name)
{
    struct path path, link, folder;
    struct error ignored;
    path_print(&path, &ignored, "%s", strcmp(name, "-") == 0 ? "/dev/stdout" : name);
    for (int i = 0; i < MOST_LINKS; i++) {
        ssize_t length = readlink(path.text, link.text, sizeof link.text - 1);
        if (length <= 0)
            break;
        link.text[length] = '\0';
        user_folder_resolve(&path, path_folder(path.text).text, link.text, &ignored);
    }
    if (realpath(path.text, link.text) ||
        (realpath(path_folder(path.text).text, folder.text) &&
         path_join(&link, folder.text, path_name(path.text), &ignored)))
        return link;
    return path;
}

/* Pipes and devices may be shared. */
static bool is_same_file(const char *a, const char *b)
{
    struct stat one, other;
    if (stat(a, &one) == 0 && stat(b, &other) == 0)
        return S_ISREG(one.st_mode) && one.st_dev == other.st_dev && one.st_ino == other.st_ino;
    return strcmp(a, b) == 0;
}

/* With `pictures_too`, a picture in the other's folder counts, as it may have the name of a frame.
 */
static bool collides(const char *name, const char *other_name, bool pictures_too)
{
    struct path path = resolve(name), other = resolve(other_name);
    size_t length = strlen(other.text);
    while (length > 1 && other.text[length - 1] == '/')
        other.text[--length] = '\0';
    const char *rest = strncmp(path.text, other.text, length) == 0 ? path.text + length : "";
    return is_same_file(path.text, other.text) || strcmp(rest, ".part") == 0 ||
           (pictures_too && strrchr(rest, '/') == rest &&
            path_has_extension(rest, PICTURE_EXTENSIONS));
}

static bool check_apart(const struct options *options, struct error *error)
{
    for (int i = 0; i < options->output_count; i++) {
        const char *name = options->outputs[i];
        if (options->stats && strcmp(options->stats, "-") != 0 &&
            collides(options->stats, name, true))
            return error_usage(error,
                               "--stats '%s' and the output '%s' would overwrite each other; "
                               "choose another name for one",
                               options->stats, name);
        for (int k = 0; k < i; k++)
            if (collides(name, options->outputs[k], false))
                return error_usage(error, "the outputs '%s' and '%s' are one file; keep one",
                                   options->outputs[k], name);
    }
    return true;
}

/* Outputs are told by their extensions, but --stats may have any name. */
static bool check_stats(const struct destinations *destinations, const struct options *options,
                        const struct chain *chain, struct error *error)
{
    struct path stats = resolve(options->stats), settings;
    bool is_input = user_folder_own_file(USER_CONFIGURATION, "config.ini", &settings) &&
                    is_same_file(stats.text, settings.text);
    struct resource *files[CHAIN_FILES];
    for (int i = chain_files(chain, files); i-- > 0;)
        is_input |= is_same_file(stats.text, files[i]->path.text);
    return is_input ? error_fail(error,
                                 "'%s' is the input of a filter or a setting, which is never "
                                 "overwritten; choose another name",
                                 options->stats)
                    : sink_check_not_input(options->stats, &destinations->inputs, error);
}

/* The source's files and the chain's, such as a background. */
static bool list_inputs(struct file_set *inputs, const struct origin *origin,
                        const struct chain *chain, struct error *error)
{
    struct resource *files[CHAIN_FILES];
    int own = origin->file_count, count = own + chain_files(chain, files);
    const char **paths = error_allocate((size_t)(count + 1) * sizeof *paths, error);
    for (int i = 0; paths && i < count; i++)
        paths[i] = i < own ? origin->files[i] : files[i - own]->path.text;
    bool made = paths && file_set_make(inputs, paths, count, error);
    free(paths);
    return made;
}

static bool open_next(struct destinations *destinations, const struct options *options,
                      struct error *error)
{
    struct sink_params *params = &destinations->params;
    params->name = destinations->names[destinations->count] = options->outputs[destinations->count];
    bool is_camera = virtual_is_meant(params->name);
    struct sink *sink = is_camera ? virtual_switch_create(error) : sink_open(params, error);
    if (!sink)
        return false;
    destinations->sinks[destinations->count++] = sink;
    if (!is_camera || destinations->starts_without_cameras)
        return true;
    if (!virtual_switch_on(sink, params, error))
        return false;
    if (!virtual_switch_camera(sink)->has_readers)
        sink->has_readers = NULL;
    return true;
}

bool destinations_open(struct destinations *destinations, const struct options *options,
                       const struct source *source, const struct chain *chain,
                       struct microphone *microphone, struct error *error)
{
    struct sink_params *params = &destinations->params;
    *params = (struct sink_params){
        .shape = options->output_shape,
        .source = source->shape,
        .rate = source->rate,
        .source_node = source->node,
        .origin = source->origin,
        .inputs = &destinations->inputs,
        .microphone = microphone,
        .warming_up = source->real_time,
        .limited = options->frames > 0 || options->duration > 0,
        .gray = chain_makes_gray(chain),
        .overwrite = options->overwrite,
        .log = &options->log,
    };
    /* In a folder, the first picture does not speak for the others. */
    if ((!chain_reshape(chain, &params->source, error) && !source->origin.folder) ||
        !list_inputs(&destinations->inputs, &source->origin, chain, error) ||
        (options->stats && !check_stats(destinations, options, chain, error)) ||
        !check_apart(options, error))
        return false;
    params->origin.fields = chain_field_order(chain, source->shape, source->origin.fields);
    if (source->origin.fields && !params->origin.fields)
        log_write(&options->log, LOG_NOTICE,
                  "the chain mixes the fields of this interlaced video, so the result is not "
                  "marked as interlaced; deinterlace it first, as with ffmpeg -vf bwdif");
    while (destinations->count < options->output_count)
        if (!open_next(destinations, options, error))
            return false;
    /* The chain may change before a snapshot is taken. */
    params->gray = false;
    return true;
}

bool destinations_choose_microphone(struct destinations *destinations,
                                    const struct options *options, bool live, struct error *error)
{
    if (!options->microphone || strcasecmp(options->microphone, "off") == 0)
        return true;
    if (!live)
        return !options->microphone_is_typed ||
               error_usage(error, "a conversion keeps the sound of its source and records none; "
                                  "leave out --microphone");
    /* A call takes its sound from the microphone itself, and nobody expects any of a picture. */
    for (int i = 0; i < options->output_count; i++) {
        const struct sink *sink = destinations->sinks[i];
        if (!sink->holds_sound && !sink->is_camera && !sink->single)
            log_write(&options->log, LOG_NOTICE,
                      "'%s' cannot hold the microphone's sound; write .mkv or .mp4 to have it",
                      options->outputs[i]);
    }
    return microphone_choose(destinations->params.microphone, options->microphone,
                             options->microphone_is_typed && !options->wait, error);
}

void destinations_free(struct destinations *destinations)
{
    file_set_free(&destinations->inputs);
}

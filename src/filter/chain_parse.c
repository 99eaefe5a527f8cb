#include "filter/chain.h"

#include "base/numbers.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "base/user_folder.h"
#include "filter/chain_words.h"
#include "filter/ffmpeg_names.h"
#include "filter/user/user_kernel.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool find_type(const char *name, const struct filter_type **found, struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    const char *none = "none";
    suggestion_consider(&suggestion, none, none);
    for (const struct filter_type *const *type = filter_types; *type; type++) {
        *found = *type;
        if (strcasecmp(name, (*type)->name) == 0)
            return true;
        suggestion_consider(&suggestion, (*type)->name, (*type)->name);
        for (int i = 0; i < COUNT_OF((*type)->aliases) && (*type)->aliases[i]; i++)
            suggestion_consider(&suggestion, (*type)->aliases[i], (*type)->name);
    }
    return suggestion_refuse(&suggestion, "unknown filter", error);
}

static bool is_radius(const struct filter_parameter *parameter, const char *name)
{
    return parameter->kind == PARAMETER_WINDOW && name && strcasecmp(name, "radius") == 0;
}

/* `name` is NULL for a value that stands alone, at `place`. */
static bool find_parameter(const struct filter_type *type, const char *name, int place, int *found,
                           struct error *error)
{
    struct suggestion suggestion = {.typed = name ? name : ""};
    const char *radius = "radius";
    for (*found = 0; *found < filter_parameter_count(type); ++*found) {
        const struct filter_parameter *parameter = &type->parameters[*found];
        if (name ? strcasecmp(name, parameter->name) == 0 || is_radius(parameter, name)
                 : *found == place)
            return true;
        suggestion_consider(&suggestion, parameter->name, parameter->name);
        if (parameter->kind == PARAMETER_WINDOW)
            suggestion_consider(&suggestion, radius, radius);
    }
    if (!name)
        return error_usage(error, "too many values for %s; it takes %s", type->name,
                           *suggestion.known ? suggestion.known : "none");
    char what[CHAIN_TEXT];
    snprintf(what, sizeof what, "%s has no parameter", type->name);
    return suggestion_refuse(&suggestion, what, error);
}

static bool parse_argument(struct filter_spec *spec, char *text, int place, struct error *error)
{
    const char *name = strchr(text, '=') ? text_trim(strsep(&text, "=")) : NULL;
    int index;
    if (!find_parameter(spec->type, name, place, &index, error))
        return false;
    const struct filter_parameter *parameter = &spec->type->parameters[index];
    if (!isnan(spec->values[index]))
        return error_usage(error, "%s %s is given twice; keep one", spec->type->name,
                           parameter->name);
    return parameter_parse(parameter, spec->type->name, is_radius(parameter, name), text_trim(text),
                           &spec->values[index], error);
}

static bool complete(struct filter_spec *spec, struct error *error)
{
    const struct filter_type *type = spec->type;
    if (type->derive)
        type->derive(spec);
    for (int i = 0; i < FILTER_MAX_PARAMETERS; i++) {
        if (isnan(spec->values[i]) && type->parameters[i].kind == PARAMETER_SIZE)
            return error_usage(error, "%s needs a size, as in %s=640x480", type->name, type->name);
        if (isnan(spec->values[i]))
            spec->values[i] = type->parameters[i].preset;
    }
    return true;
}

/* The rest of "file=...", or NULL. */
static char *named_file(char *argument)
{
    argument += strspn(argument, " \t");
    if (strncasecmp(argument, "file", strlen("file")) != 0)
        return NULL;
    argument += strlen("file") + strspn(argument + strlen("file"), " \t");
    return *argument == '=' ? argument + 1 : NULL;
}

/* Makes the file the spec's type, and takes it out of the arguments. */
static bool load_kernel(struct filter_spec *spec, char **arguments, int *count, const char *folder,
                        struct error *error)
{
    int place = *count - 1;
    while (place > 0 && !named_file(arguments[place]))
        place--;
    char *typed = place < 0                      ? NULL
                  : named_file(arguments[place]) ? named_file(arguments[place])
                                                 : arguments[place];
    if (!typed || !*typed)
        return error_usage(error,
                           "kernel needs a file, as in kernel=edges.cl; --new-kernel writes one");
    memmove(&arguments[place], &arguments[place + 1],
            (size_t)(--*count - place) * sizeof *arguments);

    /* Spaces round a path are part of it only where such a file exists. */
    char *name = chain_words_unquote(typed);
    struct path path;
    if (!user_folder_resolve(&path, folder, name, error) ||
        (!path_is_file(path.text) && !user_folder_resolve(&path, folder, text_trim(name), error)))
        return false;
    struct user_kernel *kernel = user_kernel_load(path.text, error);
    if (kernel)
        spec->type = &kernel->type;
    return kernel != NULL;
}

static bool parse_spec(struct filter_spec *spec, const char *name, char *text, const char *folder,
                       struct error *error)
{
    if (!find_type(name, &spec->type, error))
        return false;
    /* With room for a file, and for one too many to complain of. */
    char *arguments[FILTER_MAX_PARAMETERS + 2];
    int count = 0;
    while (text && count < COUNT_OF(arguments))
        arguments[count++] = chain_words_split(&text, ':');
    if (spec->type == &filter_kernel && !load_kernel(spec, arguments, &count, folder, error))
        return false;
    for (int i = 0; i < FILTER_MAX_PARAMETERS; i++)
        spec->values[i] = NAN;
    for (int place = 0; place < count; place++)
        if (!parse_argument(spec, arguments[place], place, error))
            return false;
    return complete(spec, error);
}

static bool parse_link(struct chain *chain, char *arguments, const char *folder,
                       struct error *error)
{
    char ours[CHAIN_TEXT];
    if (ffmpeg_names_translate(arguments, ours, sizeof ours))
        arguments = ours;
    const char *name = text_trim(strsep(&arguments, "="));
    if (strcasecmp(name, "none") == 0)
        return !arguments || error_usage(error, "none takes no parameter; remove '=%s'", arguments);
    if (chain->count == CHAIN_CAPACITY)
        return error_usage(error, "the chain has over %d filters; use fewer", CHAIN_CAPACITY);
    return parse_spec(&chain->specs[chain->count++], name, arguments, folder, error);
}

bool chain_parse_in(struct chain *chain, const char *text, const char *folder, struct error *error)
{
    char copy[CHAIN_TEXT];
    if (snprintf(copy, sizeof copy, "%s", text) >= CHAIN_TEXT)
        return error_usage(error, "the chain is over %d characters; shorten it", CHAIN_TEXT - 1);
    chain->count = 0;
    for (char *rest = copy; rest;)
        if (!parse_link(chain, chain_words_split(&rest, ','), folder, error))
            return false;
    /* Its full form is what is printed and compared. */
    return strlen(chain_format(chain).text) < CHAIN_TEXT - 1 ||
           error_usage(error,
                       "with all names written out, the chain is over %d characters; shorten its "
                       "kernels' paths or parameters",
                       CHAIN_TEXT - 2);
}

bool chain_parse(struct chain *chain, const char *text, struct error *error)
{
    return chain_parse_in(chain, text, NULL, error);
}

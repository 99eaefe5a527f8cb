#include "filter/spec_parse.h"

#include "base/numbers.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "base/user_folder.h"
#include "filter/chain_words.h"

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
    suggestion_refuse(&suggestion, "unknown filter", error);
    return false;
}

/* What messages call the filter, which tells one user's kernel from another. */
static struct chain_text label_of(const struct filter_spec *spec)
{
    struct chain_text label = {""};
    const struct resource *file = spec->type->from_user ? spec->values[0].file : NULL;
    text_append(label.text, CHAIN_TEXT, "%s%s%s", spec->type->name, file ? "=" : "",
                file ? file->path.text : "");
    return label;
}

static bool is_radius(const struct filter_parameter *parameter, const char *name)
{
    return parameter->kind == PARAMETER_WINDOW && name && strcasecmp(name, "radius") == 0;
}

/* `name` is NULL for a value that stands alone, at `place`. */
static bool find_parameter(const struct filter_spec *spec, const char *name, int place, int *found,
                           struct error *error)
{
    const struct filter_type *type = spec->type;
    struct suggestion suggestion = {.typed = name ? name : ""};
    const char *radius = "radius";
    for (*found = 0; *found < filter_parameter_count(type); ++*found) {
        const struct filter_parameter *parameter = &type->parameters[*found];
        if (name ? strcasecmp(name, parameter->name) == 0 || is_radius(parameter, name)
                 : *found == place)
            return true;
        if (parameter->kind != PARAMETER_FILE)
            suggestion_consider(&suggestion, parameter->name, parameter->name);
        if (parameter->kind == PARAMETER_WINDOW)
            suggestion_consider(&suggestion, radius, radius);
    }
    if (!name)
        return error_usage(error, "too many values for %s; it takes %s", label_of(spec).text,
                           *suggestion.known ? suggestion.known : "none");
    struct chain_text what = label_of(spec);
    text_append(what.text, CHAIN_TEXT, " has no parameter");
    return suggestion_refuse(&suggestion, what.text, error);
}

/* Spaces round a path are part of it only where such a file exists. */
static bool find_file(struct path *path, const char *text, const char *folder, struct error *error)
{
    char copy[CHAIN_TEXT];
    snprintf(copy, sizeof copy, "%s", text);
    char *name = chain_words_unquote(copy);
    return user_folder_resolve(path, folder, name, error) &&
           (path_is_file(path->text) || user_folder_resolve(path, folder, text_trim(name), error));
}

static bool names_a_file(const char *text, const char *folder)
{
    struct path path;
    struct error ignored;
    return find_file(&path, text, folder, &ignored) && path_is_file(path.text);
}

static bool parse_file(struct filter_spec *spec, int index, const char *text,
                       struct file_access files, struct error *error)
{
    struct path path;
    if (!find_file(&path, text, files.folder, error))
        return false;
    const struct resource_kind *kind = spec->type->parameters[index].file_kind;
    struct resource *file = files.leaves_unread && !spec->type->from_user
                                ? resource_create_failed(kind, path.text, error)
                                : resource_load(kind, path.text, error);
    if (!file)
        return false;
    chain_replace_file(spec, index, file);
    resource_release(&file);
    return true;
}

static bool starts_with_file(const struct filter_type *type)
{
    return type->parameters[0].kind == PARAMETER_FILE;
}

/* `place` counts the values that stand alone, apart from a leading file. */
static bool parse_argument(struct filter_spec *spec, char *text, int place, bool replaces,
                           struct file_access files, struct error *error)
{
    place += starts_with_file(spec->type);
    bool may_be_file = place < FILTER_MAX_PARAMETERS && spec->type->parameters[place].file_kind;
    const char *name = NULL;
    if (!(may_be_file && names_a_file(text, files.folder))) {
        char *rest = text, *first = chain_words_split(&rest, '=');
        name = rest ? text_trim(first) : NULL;
        text = rest ? rest : first;
    }
    int index;
    if (!find_parameter(spec, name, place, &index, error))
        return false;
    const struct filter_parameter *parameter = &spec->type->parameters[index];
    if (spec->values[index].given && !replaces)
        return error_usage(error, "%s %s is given twice; keep one", label_of(spec).text,
                           parameter->name);
    if (parameter->kind == PARAMETER_FILE)
        return parse_file(spec, index, text, files, error);
    /* What is neither a word nor a colour is a file, unless nothing about it suggests one. */
    char word[CHAIN_TEXT];
    snprintf(word, sizeof word, "%s", text);
    struct resource *former = spec->values[index].file;
    if (!parameter_parse(parameter, label_of(spec).text, is_radius(parameter, name),
                         text_trim(parameter->file_kind ? chain_words_unquote(word) : word),
                         &spec->values[index], error))
        return parameter->file_kind && (strpbrk(text, "./~") || names_a_file(text, files.folder)) &&
               parse_file(spec, index, text, files, error);
    resource_release(&former);
    return true;
}

bool chain_parse_value(struct filter_spec *spec, char *text, const char *folder,
                       struct error *error)
{
    bool parsed =
        parse_argument(spec, text, 0, true, (struct file_access){.folder = folder}, error);
    filter_spec_complete(spec);
    return parsed;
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

/* Whether it is "NAME=..." for another parameter, and no file has that name. */
static bool sets_parameter(const struct filter_spec *spec, const char *argument, const char *folder)
{
    for (int i = 1; i < filter_parameter_count(spec->type); i++) {
        const char *name = spec->type->parameters[i].name;
        if (strncasecmp(argument, name, strlen(name)) == 0 && argument[strlen(name)] == '=')
            return !names_a_file(argument, folder);
    }
    return false;
}

/* A leading file is read first, since it may declare the other parameters. It is taken out of the
 * arguments. */
static bool parse_leading_file(struct filter_spec *spec, char **arguments, int *count,
                               struct file_access files, struct error *error)
{
    int place = *count - 1;
    while (place > 0 && !named_file(arguments[place]))
        place--;
    char *typed = place < 0                      ? NULL
                  : named_file(arguments[place]) ? named_file(arguments[place])
                                                 : arguments[place];
    if (!typed || !*typed || sets_parameter(spec, typed, files.folder))
        return error_usage(error, "%s needs a file, as in %s=FILE; see --list-filters%s",
                           spec->type->name, spec->type->name,
                           spec->type->from_user ? " and --new-kernel" : "");
    memmove(&arguments[place], &arguments[place + 1],
            (size_t)(--*count - place) * sizeof *arguments);
    return parse_file(spec, 0, typed, files, error);
}

bool spec_parse(struct filter_spec *spec, const char *name, char *text, struct file_access files,
                struct error *error)
{
    *spec = (struct filter_spec){0};
    if (!find_type(name, &spec->type, error))
        return false;
    /* With room for a file, and for one too many to complain of. */
    char *arguments[FILTER_MAX_PARAMETERS + 2];
    int count = 0;
    while (text && count < COUNT_OF(arguments))
        arguments[count++] = chain_words_split(&text, ':');
    if (starts_with_file(spec->type) && !parse_leading_file(spec, arguments, &count, files, error))
        return false;
    for (int place = 0; place < count; place++)
        if (!parse_argument(spec, arguments[place], place, false, files, error))
            return false;
    filter_spec_complete(spec);
    const struct filter_type *type = spec->type;
    if (!filter_check_model(type, type->name, error))
        return false;
    return type->parameters[0].kind != PARAMETER_SIZE || spec->values[0].given ||
           error_usage(error, "%s needs a size, as in %s=640x480", type->name, type->name);
}

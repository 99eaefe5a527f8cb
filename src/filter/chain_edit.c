#include "filter/chain_edit.h"

#include "base/text.h"

#include <math.h>
#include <string.h>
#include <strings.h>

bool chain_is_named(const struct chain *chain, int index, const char *name)
{
    const struct filter_spec *spec = &chain->specs[index];
    long place;
    if (text_to_integer(name, &place))
        return place == index + 1;
    const char *file = spec->values[0].file ? path_name(spec->values[0].file->path.text) : NULL;
    size_t length = strlen(name);
    return strcasecmp(name, spec->type->name) == 0 ||
           (file && strncmp(name, file, length) == 0 &&
            (!file[length] || file + length == path_extension(file)));
}

int chain_find_last(const struct chain *chain, const char *name)
{
    int index = chain->count - 1;
    while (index >= 0 && !chain_is_named(chain, index, name))
        index--;
    return index;
}

bool chain_insert(struct chain *chain, int index, const struct chain *added, struct error *error)
{
    if (chain->count + added->count > CHAIN_CAPACITY)
        return error_fail(error, "the chain is full; Backspace removes a filter");
    struct filter_spec *place = &chain->specs[index];
    memmove(place + added->count, place, (size_t)(chain->count - index) * sizeof *place);
    memcpy(place, added->specs, (size_t)added->count * sizeof *place);
    chain->count += added->count;
    return true;
}

void chain_remove(struct chain *chain, int index)
{
    struct filter_spec *place = &chain->specs[index];
    memmove(place, place + 1, (size_t)(--chain->count - index) * sizeof *place);
}

bool chain_step_filter(struct filter_spec *spec, int direction)
{
    const struct filter_parameter *parameters = spec->type->parameters;
    int first = filter_leading_parameter(spec->type);
    if (first < 0)
        return false;
    struct value before = spec->values[first];
    struct value after = spec->values[first] =
        parameter_next(&parameters[first], before, direction);
    for (int i = first + 1; i < filter_parameter_count(spec->type); i++) {
        if (parameters[i].step != STEP_FOLLOWS)
            continue;
        struct value *value = &spec->values[i];
        double followed =
            round(value->number * (after.number - 1) / (before.number - 1) * 1e3) / 1e3;
        value->number = fmin(fmax(followed, parameters[i].minimum), parameters[i].maximum);
        value->given = true;
    }
    return !value_equal(before, after);
}

struct chain chain_part(const struct chain *chain, bool scene)
{
    struct chain part = {0};
    for (int i = 0; i < chain->count; i++)
        if (chain->specs[i].type->sets_scene == scene)
            part.specs[part.count++] = chain->specs[i];
    return part;
}

bool chain_set(struct chain *chain, const char *assignment, const char *folder, struct error *error)
{
    char name[CHAIN_TEXT];
    char *equals =
        snprintf(name, sizeof name, "%s", assignment) < CHAIN_TEXT ? strchr(name, '=') : NULL;
    if (!equals)
        return error_usage(error,
                           "'%.80s' is not FILTER.PARAMETER=VALUE; write it like gaussian.sigma=2",
                           assignment);
    char *dot = memrchr(name, '.', (size_t)(equals - name)), *end = dot ? dot : equals;
    *end = '\0';
    struct filter_spec *found = NULL;
    for (int i = 0; i < chain->count; i++) {
        if (!chain_is_named(chain, i, name))
            continue;
        if (found)
            return error_usage(error, "the chain has %s twice; give its place instead, %d or %d",
                               name, (int)(found - chain->specs) + 1, i + 1);
        found = &chain->specs[i];
    }
    if (!found)
        return error_fail(error, "the chain %s has no %s; add that first", chain_format(chain).text,
                          name);
    return chain_parse_value(found, end + 1, folder, error);
}

void chain_renew(struct chain *chain, struct resource *file)
{
    for (struct filter_spec *spec = chain->specs; spec < chain->specs + chain->count; spec++) {
        for (int i = 0; i < FILTER_MAX_PARAMETERS; i++) {
            const struct resource *used = spec->values[i].file;
            if (used && used->kind == file->kind && strcmp(used->path.text, file->path.text) == 0)
                chain_replace_file(spec, i, file);
        }
    }
}

#include "filter/chain.h"

#include "base/text.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool find_type(const char *name, const struct filter_type **found, struct error *error)
{
    char known[512] = "none";
    for (const struct filter_type *const *type = filter_types; *type; type++) {
        *found = *type;
        if (strcasecmp(name, (*type)->name) == 0)
            return true;
        text_append(known, sizeof known, ", %s", (*type)->name);
    }
    return error_usage(error, "unknown filter '%s'; use one of: %s", name, known);
}

static bool is_radius(const struct filter_parameter *parameter, const char *name)
{
    return parameter->kind == PARAMETER_WINDOW && name && strcasecmp(name, "radius") == 0;
}

/* `name` is NULL for a value that stands alone, at `place`. */
static bool find_parameter(const struct filter_type *type, const char *name, int place, int *found,
                           struct error *error)
{
    char known[256] = "";
    for (*found = 0; *found < filter_parameter_count(type); ++*found) {
        const struct filter_parameter *parameter = &type->parameters[*found];
        if (name ? strcasecmp(name, parameter->name) == 0 || is_radius(parameter, name)
                 : *found == place)
            return true;
        text_append(known, sizeof known, "%s%s%s", *known ? ", " : "", parameter->name,
                    parameter->kind == PARAMETER_WINDOW ? " (or radius)" : "");
    }
    if (!name)
        return error_usage(error, "too many values for %s; it takes: %s", type->name, known);
    return error_usage(error, "%s has no parameter '%s'; it takes: %s", type->name, name, known);
}

static bool parse_value(const struct filter_type *type, const struct filter_parameter *parameter,
                        bool radius, const char *text, double *value, struct error *error)
{
    bool window = parameter->kind == PARAMETER_WINDOW;
    double minimum = radius ? floor(parameter->minimum / 2) : parameter->minimum;
    double maximum = radius ? floor(parameter->maximum / 2) : parameter->maximum;
    bool whole = text_to_number(text, value) && *value == floor(*value);
    if (window && !radius && whole && *value > 0 && *value < maximum && fmod(*value, 2) == 0) {
        char hint[128] = "";
        if (2 * *value < maximum)
            text_append(hint, sizeof hint, ", or %s=radius=%g for a radius as in ffmpeg",
                        type->name, *value);
        return error_usage(error, "%s size %g is even, but a window needs a centre; use %s=%g%s",
                           type->name, *value, type->name, *value + 1, hint);
    }
    if (!text_to_number(text, value) || (window && !whole) || *value < minimum || *value > maximum)
        return error_usage(error, "%s %s '%s' is not valid; use %s number from %.15g to %.15g",
                           type->name, radius ? "radius" : parameter->name, text,
                           !window  ? "a"
                           : radius ? "a whole"
                                    : "an odd",
                           minimum, maximum);
    if (radius)
        *value = 2 * *value + 1;
    return true;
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
    return parse_value(spec->type, parameter, is_radius(parameter, name), text_trim(text),
                       &spec->values[index], error);
}

static bool parse_spec(struct filter_spec *spec, const char *name, char *arguments,
                       struct error *error)
{
    if (!find_type(name, &spec->type, error))
        return false;
    for (int i = 0; i < FILTER_MAX_PARAMETERS; i++)
        spec->values[i] = NAN;
    for (int place = 0; arguments; place++)
        if (!parse_argument(spec, strsep(&arguments, ":"), place, error))
            return false;
    if (spec->type->derive)
        spec->type->derive(spec);
    for (int i = 0; i < FILTER_MAX_PARAMETERS; i++)
        if (isnan(spec->values[i]))
            spec->values[i] = spec->type->parameters[i].preset;
    return true;
}

bool chain_parse(struct chain *chain, const char *text, struct error *error)
{
    char copy[CHAIN_TEXT];
    if (snprintf(copy, sizeof copy, "%s", text) >= CHAIN_TEXT)
        return error_usage(error, "the chain is over %d characters; shorten it", CHAIN_TEXT - 1);
    chain->count = 0;
    for (char *rest = copy; rest;) {
        char *arguments = strsep(&rest, ",");
        const char *name = text_trim(strsep(&arguments, "="));
        if (strcasecmp(name, "none") == 0) {
            if (arguments)
                return error_usage(error, "none takes no parameter; remove '=%s'", arguments);
            continue;
        }
        if (chain->count == CHAIN_CAPACITY)
            return error_usage(error, "the chain has over %d filters; use fewer", CHAIN_CAPACITY);
        if (!parse_spec(&chain->specs[chain->count++], name, arguments, error))
            return false;
    }
    return true;
}

#include "filter/chain.h"

#include "base/text.h"
#include "filter/user/user_kernel.h"

#include <math.h>
#include <string.h>

static void append_spec(struct chain_text *result, const struct filter_spec *spec, bool as_title)
{
    const struct filter_type *type = spec->type;
    text_append(result->text, CHAIN_TEXT, "%s", as_title ? type->title : type->name);
    for (int i = 0; i < filter_parameter_count(type); i++) {
        const struct filter_parameter *parameter = &type->parameters[i];
        struct parameter_text value = parameter_format(parameter, spec->values[i]);
        bool named = i > 0 || type->from_user;
        if (named && spec->values[i] == parameter->preset)
            continue;
        if (named)
            text_append(result->text, CHAIN_TEXT, "%c%s", as_title ? ' ' : ':', parameter->name);
        text_append(result->text, CHAIN_TEXT, "%c%s", as_title ? ' ' : '=', value.text);
        if (as_title && parameter->kind == PARAMETER_WINDOW)
            text_append(result->text, CHAIN_TEXT, "x%s", value.text);
    }
}

static struct chain_text describe(const struct chain *chain, bool as_title)
{
    struct chain_text result = {""};
    if (chain->count == 0)
        text_append(result.text, CHAIN_TEXT, as_title ? "None" : "none");
    for (int i = 0; i < chain->count; i++) {
        if (i > 0)
            text_append(result.text, CHAIN_TEXT, as_title ? ", " : ",");
        append_spec(&result, &chain->specs[i], as_title);
    }
    return result;
}

struct chain_text chain_format(const struct chain *chain)
{
    return describe(chain, false);
}

struct chain_text chain_title(const struct chain *chain)
{
    return describe(chain, true);
}

bool chain_equal(const struct chain *a, const struct chain *b)
{
    return strcmp(chain_format(a).text, chain_format(b).text) == 0;
}

void chain_free(struct chain *chain)
{
    while (chain->count > 0)
        user_kernel_free(user_kernel_of(&chain->specs[--chain->count]));
}

bool chain_update(struct chain *chain)
{
    bool updated = false;
    for (struct filter_spec *spec = chain->specs; spec < chain->specs + chain->count; spec++) {
        while (user_kernel_of(spec) && user_kernel_of(spec)->newer) {
            *spec = user_kernel_respecify(spec, user_kernel_of(spec)->newer);
            updated = true;
        }
    }
    return updated;
}

bool chain_has_user_kernel(const struct chain *chain)
{
    for (int i = 0; i < chain->count; i++)
        if (chain->specs[i].type->from_user)
            return true;
    return false;
}

bool chain_makes_gray(const struct chain *chain)
{
    bool gray = false;
    for (int i = 0; i < chain->count; i++)
        gray = chain->specs[i].type == &filter_gray || (gray && !chain->specs[i].type->from_user);
    return gray;
}

struct chain chain_geometry(const struct chain *chain)
{
    struct chain geometry = {0};
    for (const struct filter_spec *spec = chain->specs; spec < chain->specs + chain->count; spec++)
        if (spec->type->reshape || spec->type == &filter_flip)
            geometry.specs[geometry.count++] = *spec;
    return geometry;
}

enum field_order chain_field_order(const struct chain *chain, struct frame_shape shape,
                                   enum field_order order)
{
    struct chain geometry = chain_geometry(chain);
    struct error unheeded;
    for (int i = 0; order != FIELDS_NONE && i < geometry.count; i++) {
        const struct filter_spec *spec = &geometry.specs[i];
        if (!spec->type->first_row)
            return FIELDS_NONE;
        if (spec->type->first_row(spec, shape.height) % 2)
            order = order == FIELDS_TOP_FIRST ? FIELDS_BOTTOM_FIRST : FIELDS_TOP_FIRST;
        filter_reshape(spec, &shape, &unheeded);
    }
    return order;
}

bool chain_reshape(const struct chain *chain, struct frame_shape *shape, struct error *error)
{
    for (int i = 0; i < chain->count; i++)
        if (!filter_reshape(&chain->specs[i], shape, error))
            return false;
    return true;
}

bool chain_step(struct chain *chain, int direction)
{
    if (chain->count == 0)
        return false;
    struct filter_spec *spec = &chain->specs[chain->count - 1];
    const struct filter_parameter *parameters = spec->type->parameters;
    if (parameters[0].step != STEP_LEADS)
        return false;
    double before = spec->values[0], after = parameter_next(parameters, before, direction);
    spec->values[0] = after;
    for (int i = 1; i < filter_parameter_count(spec->type); i++) {
        double followed = round(spec->values[i] * (after - 1) / (before - 1) * 1e3) / 1e3;
        if (parameters[i].step == STEP_FOLLOWS)
            spec->values[i] = fmin(fmax(followed, parameters[i].minimum), parameters[i].maximum);
    }
    return after != before;
}

/* What follows from a filter's type and values alone. */
#include "filter/filter.h"

int filter_parameter_count(const struct filter_type *type)
{
    int count = 0;
    while (count < FILTER_MAX_PARAMETERS && type->parameters[count].name)
        count++;
    return count;
}

int filter_leading_parameter(const struct filter_type *type)
{
    for (int i = 0; i < filter_parameter_count(type); i++)
        if (type->parameters[i].step == STEP_LEADS)
            return i;
    return -1;
}

bool filter_check_model(const struct filter_type *type, const char *name, struct error *error)
{
    return !type->needs_person_model || CAMFILTER_PERSON_MODEL ||
           error_fail(error,
                      "%s needs the person model, which this build lacks; " PERSON_MODEL_REMEDY,
                      name);
}

bool filter_spec_equal(const struct filter_spec *a, const struct filter_spec *b)
{
    bool equal = a->type == b->type;
    for (int i = 0; equal && i < FILTER_MAX_PARAMETERS; i++)
        equal = value_equal(a->values[i], b->values[i]);
    return equal;
}

void filter_spec_complete(struct filter_spec *spec)
{
    for (int i = 0; i < FILTER_MAX_PARAMETERS; i++)
        if (!spec->values[i].given)
            spec->values[i].number = spec->type->parameters[i].default_value;
    if (spec->type->derive)
        spec->type->derive(spec);
}

enum alpha_use filter_alpha_use(const struct filter_spec *spec)
{
    return spec->type->alpha_for ? spec->type->alpha_for(spec) : spec->type->alpha;
}

bool filter_makes_transparent(const struct filter_spec *spec)
{
    return spec->type->makes_transparent && spec->type->makes_transparent(spec);
}

bool filter_reshape(const struct filter_spec *spec, struct frame_shape *shape, struct error *error)
{
    shape->transparent |= filter_makes_transparent(spec);
    return !spec->type->reshape || spec->type->reshape(spec, shape, error);
}

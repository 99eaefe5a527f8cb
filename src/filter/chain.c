#include "filter/chain.h"

#include "base/text.h"
#include "filter/chain_words.h"

#include <math.h>
#include <string.h>

/* `measured` is the same filter with what it has found for its automatic values. */
static void append_spec(struct chain_text *result, const struct filter_spec *spec,
                        const struct filter_spec *measured, bool as_title)
{
    const struct filter_type *type = spec->type;
    text_append(result->text, CHAIN_TEXT, "%s", as_title ? type->title : type->name);
    for (int i = 0; i < filter_parameter_count(type); i++) {
        const struct filter_parameter *parameter = &type->parameters[i];
        struct value value = spec->values[i];
        if (i > 0 && !value.file && value.number == parameter->default_value)
            continue;
        if (i > 0)
            text_append(result->text, CHAIN_TEXT, "%c%s", as_title ? ' ' : ':', parameter->name);
        text_append(result->text, CHAIN_TEXT, as_title ? " " : "=");
        if (value.file && as_title)
            text_append(result->text, CHAIN_TEXT, "%.56s", path_name(value.file->path.text));
        else if (value.file)
            chain_words_append(result->text, CHAIN_TEXT, value.file->path.text);
        else
            text_append(result->text, CHAIN_TEXT, "%s", parameter_format(parameter, value).text);
        if (as_title && parameter->kind == PARAMETER_WINDOW)
            text_append(result->text, CHAIN_TEXT, "x%g", value.number);
        if (!value_equal(value, measured->values[i]))
            text_append(result->text, CHAIN_TEXT, " (%g)", measured->values[i].number);
    }
}

static struct chain_text describe(const struct chain *chain, const struct chain *measured,
                                  bool as_title)
{
    struct chain_text result = {""};
    if (chain->count == 0)
        text_append(result.text, CHAIN_TEXT, as_title ? "None" : "none");
    for (int i = 0; i < chain->count; i++) {
        if (i > 0)
            text_append(result.text, CHAIN_TEXT, as_title ? ", " : ",");
        append_spec(&result, &chain->specs[i], &measured->specs[i], as_title);
    }
    return result;
}

struct chain_text chain_format(const struct chain *chain)
{
    return describe(chain, chain, false);
}

struct chain_text chain_title(const struct chain *chain)
{
    return chain_title_measured(chain, chain);
}

struct chain_text chain_title_measured(const struct chain *chain, const struct chain *measured)
{
    struct chain_text title = describe(chain, measured, true);
    text_mend(title.text);
    return title;
}

bool chain_check_length(const struct chain *chain, struct error *error)
{
    return strlen(chain_format(chain).text) < CHAIN_TEXT - 1 ||
           error_usage(error,
                       "with all names written out, the chain is over %d characters; shorten its "
                       "kernels' paths or parameters",
                       CHAIN_TEXT - 2);
}

bool chain_equal(const struct chain *a, const struct chain *b)
{
    return strcmp(chain_format(a).text, chain_format(b).text) == 0;
}

int chain_files(const struct chain *chain, struct resource *files[CHAIN_FILES])
{
    int count = 0;
    for (int i = 0; i < chain->count; i++)
        for (int k = 0; k < FILTER_MAX_PARAMETERS; k++)
            if (chain->specs[i].values[k].file)
                files[count++] = chain->specs[i].values[k].file;
    return count;
}

void chain_free(struct chain *chain)
{
    struct resource *files[CHAIN_FILES];
    for (int i = chain_files(chain, files); i-- > 0;)
        resource_release(&files[i]);
    chain->count = 0;
}

void chain_copy(struct chain *to, const struct chain *from)
{
    struct chain before = *to;
    struct resource *files[CHAIN_FILES];
    for (int i = chain_files(from, files); i-- > 0;)
        resource_retain(files[i]);
    *to = *from;
    chain_free(&before);
}

void chain_replace_file(struct filter_spec *spec, int parameter, struct resource *file)
{
    struct filter_spec former = *spec;
    if (file->type)
        *spec = (struct filter_spec){.type = file->type};
    for (int i = 0; file->type && i < filter_parameter_count(spec->type); i++) {
        const struct filter_parameter *now = &spec->type->parameters[i];
        for (int k = 0; k < filter_parameter_count(former.type); k++) {
            const struct filter_parameter *before = &former.type->parameters[k];
            double number = former.values[k].number;
            if (strcmp(before->name, now->name) != 0 || number == before->default_value)
                continue;
            number = now->kind == PARAMETER_WHOLE ? round(number) : number;
            spec->values[i] = (struct value){
                .number = fmin(fmax(number, now->minimum), now->maximum), .given = true};
        }
    }
    spec->values[parameter] =
        (struct value){.number = PARAMETER_WORD(0), .file = resource_retain(file), .given = true};
    filter_spec_complete(spec);
    resource_release(&former.values[parameter].file);
}

bool chain_has_user_kernel(const struct chain *chain)
{
    for (int i = 0; i < chain->count; i++)
        if (chain->specs[i].type->from_user)
            return true;
    return false;
}

bool chain_hides_room(const struct chain *chain)
{
    for (int i = 0; i < chain->count; i++)
        if (chain->specs[i].type->sets_scene && !chain->specs[i].type->moves_pixels)
            return true;
    return false;
}

static bool keeps_gray(const struct filter_type *type)
{
    return type->moves_pixels || type == &filter_gaussian || type == &filter_median ||
           type == &filter_denoise || type == &filter_bilateral || type == &filter_sharpen ||
           type == &filter_gamma || type == &filter_normalize;
}

bool chain_makes_gray(const struct chain *chain)
{
    bool gray = false;
    for (int i = 0; i < chain->count; i++)
        gray = chain->specs[i].type == &filter_gray || (gray && keeps_gray(chain->specs[i].type));
    return gray;
}

struct chain chain_geometry(const struct chain *chain)
{
    struct chain geometry = {0};
    for (const struct filter_spec *spec = chain->specs; spec < chain->specs + chain->count; spec++)
        if (spec->type->moves_pixels)
            geometry.specs[geometry.count++] = *spec;
    return geometry;
}

double chain_enlargement(const struct chain *chain, int index, struct frame_shape shape)
{
    double total = 1;
    struct error unheeded;
    for (const struct filter_spec *spec = chain->specs; spec < chain->specs + index; spec++) {
        if (spec->type->enlargement)
            total = fmax(total * spec->type->enlargement(spec, shape), 1);
        filter_reshape(spec, &shape, &unheeded);
    }
    return total;
}

enum field_order chain_field_order(const struct chain *chain, struct frame_shape shape,
                                   enum field_order order)
{
    struct chain geometry = chain_geometry(chain);
    struct error unheeded;
    for (int i = 0; order != FIELDS_NONE && i < geometry.count; i++) {
        const struct filter_spec *spec = &geometry.specs[i];
        int first_row = spec->type->first_row ? spec->type->first_row(spec, shape) : -1;
        if (first_row < 0)
            return FIELDS_NONE;
        if (first_row % 2)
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

#include "filter/chain.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The fewest digits that read back as the same number. */
static void append_number(struct chain_text *result, const char *before, double value)
{
    char digits[32];
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value)
            break;
    }
    text_append(result->text, CHAIN_TEXT, "%s%s", before, digits);
}

static void append_spec(struct chain_text *result, const struct filter_spec *spec, bool as_title)
{
    const struct filter_type *type = spec->type;
    text_append(result->text, CHAIN_TEXT, "%s", as_title ? type->title : type->name);
    for (int i = 0; i < filter_parameter_count(type); i++) {
        const struct filter_parameter *parameter = &type->parameters[i];
        if (i > 0 && spec->values[i] == parameter->preset)
            continue;
        if (i > 0)
            text_append(result->text, CHAIN_TEXT, "%c%s", as_title ? ' ' : ':', parameter->name);
        append_number(result, as_title ? " " : "=", spec->values[i]);
        if (as_title && parameter->kind == PARAMETER_WINDOW)
            append_number(result, "x", spec->values[i]);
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

bool chain_step(struct chain *chain, int direction)
{
    if (chain->count == 0)
        return false;
    struct filter_spec *spec = &chain->specs[chain->count - 1];
    const struct filter_parameter *parameters = spec->type->parameters;
    double size = spec->values[0], next = size + 2 * direction;
    if (next < parameters[0].minimum || next > parameters[0].maximum)
        return false;
    spec->values[0] = next;
    /* A sigma grows with its window, or the picture would hardly change. */
    for (int i = 1; i < filter_parameter_count(spec->type); i++)
        spec->values[i] = fmin(round(spec->values[i] * (next - 1) / (size - 1) * 1e3) / 1e3,
                               parameters[i].maximum);
    return true;
}

#include "filter/kinds/user/wide/widening.h"

#include "filter/kinds/user/user_kernel.h"
#include "filter/kinds/user/wide/widener.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ATTEMPTS = 8 };

static void declare_parameters(struct widener *state, const struct filter_spec *spec, bool general,
                               struct token names[FILTER_MAX_PARAMETERS])
{
    for (int i = 1; i < filter_parameter_count(spec->type); i++) {
        const struct filter_parameter *parameter = &spec->type->parameters[i];
        enum base base = parameter->kind == PARAMETER_WHOLE ? BASE_INT : BASE_FLOAT;
        double value = spec->values[i].number;
        struct number number =
            general ? wide_define(state, base, UNIFORM, "as_%s(camfilter_values[%d])",
                                  wide_base_name(base), i - 1)
                    : wide_define(state, base, CONSTANT, base == BASE_INT ? "%.0f" : "%af",
                                  base == BASE_INT ? value : (double)(float)value);
        names[i] = token_of(parameter->name);
        wide_declare(state, &names[i], wide_single(base, number), true, 0);
    }
}

static void write_function(struct widener *state, const struct filter_spec *spec, bool general)
{
    struct token names[FILTER_MAX_PARAMETERS];
    for (int i = 0; i < state->tokens.macro_count; i++)
        fprintf(state->out, "#undef %.*s\n", state->tokens.macros[i].length,
                state->tokens.macros[i].text);
    fputs("CAMFILTER_WIDE\n{\n", state->out);
    declare_parameters(state, spec, general, names);
    while (wide_peek(state, 0)->length > 0)
        wide_require(state, wide_accept(state, ";") || wide_declaration(state, 0));
    state->global_count = state->symbol_count;

    struct token name = token_of("filter");
    const struct symbol *filter = wide_find(state, &name);
    if (!wide_require(state, filter != NULL) || !filter)
        return;
    struct operand arguments[] = {
        {.type = {BASE_PICTURE, 1}},
        wide_single(BASE_INT, wide_define(state, BASE_INT, RISING, "x")),
        wide_single(BASE_INT, wide_define(state, BASE_INT, UNIFORM, "y"))};
    struct operand colour = wide_call(state, filter, arguments, 3);
    wide_require(state, colour.type.base == BASE_FLOAT && colour.type.width == 3);
    fprintf(state->out, "return camfilter_colours(v%d, v%d, v%d);\n}\n", colour.parts[0].id,
            colour.parts[1].id, colour.parts[2].id);
}

/* The code has spaces in place of a character or a string, so the tokens would lack it. */
static bool has_quotes(const char *text)
{
    for (; *text; text++) {
        if (*text == '\'' || *text == '"')
            return true;
        if (strncmp(text, "//", 2) == 0)
            text = strchr(text, '\n');
        else if (strncmp(text, "/*", 2) == 0 && (text = strstr(text + 2, "*/")))
            text++;
        if (!text)
            break;
    }
    return false;
}

/* Returns what it has written, which may be of no use. */
static char *attempt(struct widener *state, const struct filter_spec *spec, bool general)
{
    char *text = NULL;
    size_t length;
    state->out = open_memstream(&text, &length);
    if (!wide_require(state, state->out != NULL) || !state->out)
        return NULL;
    state->at = state->tokens.list;
    state->symbol_count = state->global_count = state->ids = state->steps = 0;
    state->again = false;
    write_function(state, spec, general);
    wide_require(state, !ferror(state->out));
    wide_require(state, fclose(state->out) == 0);
    return text;
}

char *widening_make(const struct filter_spec *spec, bool general, int lanes)
{
    struct widener *state = calloc(1, sizeof *state);
    if (!state)
        return NULL;
    state->lanes = lanes;
    state->has_mask = spec->type->needs[ANALYSIS_MASK];
    const struct user_kernel *kernel = user_kernel_of(spec);
    wide_require(state, !has_quotes(kernel->text) && tokens_read(&state->tokens, kernel->code));
    char *text = NULL;
    for (int i = 0; i < MOST_ATTEMPTS && !text && !state->failed; i++) {
        text = attempt(state, spec, general);
        if (state->failed || state->again) {
            free(text);
            text = NULL;
        }
    }
    free(state);
    return text;
}

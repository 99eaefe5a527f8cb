#include "filter/kinds/user/rewriting.h"

#include "base/numbers.h"
#include "filter/kinds/user/declarations.h"

#include <string.h>

enum { MOST_NESTED = 64, MOST_FUNCTIONS = 256 };

struct rewriting {
    const struct filter_spec *spec;
    const struct user_kernel *kernel;
    bool general;
    FILE *source;
    const char *functions[MOST_FUNCTIONS]; /* where the names of those that it defines stand */
    int function_count;

    const char *at;        /* in the kernel's code */
    const char *directive; /* the end of the last line for the preprocessor */
    int depth;             /* of braces */
    int declared;          /* the index of the next parameter to be declared */
    const char *header;    /* the name of the function whose body comes next or is open */
    const char *closings[MOST_NESTED]; /* of calls that need a second closing parenthesis */
    int open_calls;
};

static const char *skip_spaces(const char *at)
{
    return at + strspn(at, " \t\n\v\f");
}

static bool is_word(const char *code, const char *at, const char *word, size_t length)
{
    return declarations_word_at(code, at) == length && strncmp(at, word, length) == 0;
}

/* The line's end, past any that a backslash continues. */
static const char *end_of_directive(const char *at)
{
    while (*at && (*at != '\n' || at[-1] == '\\'))
        at++;
    return at;
}

static void find_functions(struct rewriting *state)
{
    const char *code = state->kernel->code;
    int depth = 0;
    for (const char *at = code; *at && state->function_count < MOST_FUNCTIONS; at++) {
        if (*at == '#')
            at = end_of_directive(at) - 1;
        depth += (*at == '{') - (*at == '}');
        size_t length = depth == 0 ? declarations_word_at(code, at) : 0;
        const char *closing = length ? declarations_closing(at + length) : NULL;
        if (closing && *skip_spaces(closing + 1) == '{' && strncmp(at, "__attribute", 11) != 0)
            state->functions[state->function_count++] = at;
        at = closing ? closing : at;
    }
}

static void write_parameter(const struct rewriting *state, int index)
{
    const struct filter_parameter *parameter = &state->spec->type->parameters[index];
    const char *type = parameter->kind == PARAMETER_WHOLE ? "int" : "float";
    double value = state->spec->values[index].number;
    if (state->general)
        fprintf(state->source, "const %s %s = as_%s(camfilter_values[%d]);", type, parameter->name,
                type, index - 1);
    else if (parameter->kind == PARAMETER_WHOLE)
        fprintf(state->source, "enum { %s = %.0f };", parameter->name, value);
    else
        fprintf(state->source, "__constant float %s = %af;", parameter->name, (double)(float)value);
}

/* Each of these rewrites what starts at the current place, and is false if that is not its job. */
static bool rewrite_declaration(struct rewriting *state)
{
    const struct user_kernel *kernel = state->kernel;
    if (state->declared == filter_parameter_count(&kernel->type) ||
        state->at != kernel->code + kernel->declarations[state->declared].begin)
        return false;
    if (!state->general || state->depth > 0)
        write_parameter(state, state->declared);
    state->declared++;
    /* A comment that starts here may go on in the next line. */
    for (; *state->at && *state->at != '\n'; state->at++) {
        char letter = kernel->text[state->at - kernel->code];
        fputc(*state->at == letter ? ' ' : letter, state->source);
    }
    return true;
}

/* Frames hold 8-bit fractions, on which the functions for whole numbers are undefined. */
static bool rewrite_read(struct rewriting *state)
{
    static const char *const reads[][2] = {{"read_imageui", "camfilter_levels(read_imagef"},
                                           {"read_imagei", "camfilter_signed_levels(read_imagef"}};
    for (int i = 0; i < COUNT_OF(reads) && state->open_calls < MOST_NESTED; i++) {
        size_t length = strlen(reads[i][0]);
        const char *closing = is_word(state->kernel->code, state->at, reads[i][0], length)
                                  ? declarations_closing(state->at + length)
                                  : NULL;
        if (closing) {
            fputs(reads[i][1], state->source);
            state->closings[state->open_calls++] = closing;
            state->at += length;
            return true;
        }
    }
    return false;
}

static void copy_until(struct rewriting *state, const char *end)
{
    for (; state->at < end; state->at++) {
        if (state->open_calls > 0 && state->at == state->closings[state->open_calls - 1]) {
            fputc(')', state->source);
            state->open_calls--;
        }
        fputc(state->kernel->text[state->at - state->kernel->code], state->source);
    }
}

/* A definition, a prototype or a call of one of the file's functions. */
static bool rewrite_function(struct rewriting *state)
{
    const char *code = state->kernel->code, *name = state->at;
    size_t length = declarations_word_at(code, name);
    bool known = false;
    for (int i = 0; length > 0 && i < state->function_count; i++) {
        known |= is_word(code, state->functions[i], name, length);
        state->header = state->functions[i] == name ? name : state->header;
    }
    if (!known || *skip_spaces(name + length) != '(')
        return false;
    copy_until(state, skip_spaces(skip_spaces(name + length) + 1));
    bool is_call = state->depth > 0 || name < state->directive;
    if (!is_call && is_word(code, state->at, "void", 4) && *skip_spaces(state->at + 4) == ')')
        state->at += 4;
    bool mask = state->kernel->type.needs[ANALYSIS_MASK];
    if (state->general)
        fprintf(state->source, "%scamfilter_values%s", is_call ? "" : "constant int *",
                mask ? ", " : "");
    if (mask)
        fprintf(state->source, "%scamfilter_mask", is_call ? "" : "global const uchar *");
    fputs(*skip_spaces(state->at) == ')' ? "" : ", ", state->source);
    return true;
}

/* The body of a function gets a block of its own, so that its variables may hide parameters. A
 * kernel's does not, since it may declare local memory, which has to be in the outermost block. */
static bool rewrite_brace(struct rewriting *state)
{
    const char *code = state->kernel->code, *header = state->header;
    char brace = *state->at;
    if (state->at < state->directive || (brace != '{' && brace != '}'))
        return false;
    state->depth += brace == '{' ? 1 : -1;
    if (!state->general || !header || state->depth != (brace == '{'))
        return false;
    copy_until(state, state->at + 1);
    for (int i = 1; brace == '{' && i < state->declared; i++) {
        const char *argument =
            declarations_find_word(code, header, state->spec->type->parameters[i].name);
        if (!argument || argument >= state->at)
            write_parameter(state, i);
    }
    if (!is_word(code, header, state->kernel->function, strlen(state->kernel->function)))
        fputc(brace, state->source);
    state->header = brace == '{' ? header : NULL;
    return true;
}

void rewriting_write(const struct filter_spec *spec, bool general, FILE *source)
{
    const struct user_kernel *kernel = user_kernel_of(spec);
    struct rewriting state = {.spec = spec,
                              .kernel = kernel,
                              .general = general,
                              .source = source,
                              .at = kernel->code,
                              .directive = kernel->code,
                              .declared = 1};
    if (general || kernel->type.needs[ANALYSIS_MASK])
        find_functions(&state);
    while (*state.at) {
        if (rewrite_declaration(&state) || rewrite_read(&state) || rewrite_function(&state) ||
            rewrite_brace(&state))
            continue;
        if (*state.at == '#')
            state.directive = end_of_directive(state.at);
        copy_until(&state, state.at + 1);
    }
}

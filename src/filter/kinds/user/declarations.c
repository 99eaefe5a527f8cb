#include "filter/kinds/user/declarations.h"

#include "base/numbers.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t\n\v\f"

/* Where the comment or string that starts here ends; the same place if none starts. */
static char *skip_inert(char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return strchrnul(at, '\n');
    if (at[0] == '/' && at[1] == '*') {
        char *end = strstr(at + 2, "*/");
        return end ? end + 2 : strchr(at, '\0');
    }
    if (*at != '"' && *at != '\'')
        return at;
    char *end = at + 1;
    while (*end && *end != '\n' && *end != *at)
        end += *end == '\\' && end[1] ? 2 : 1;
    return end + (*end == *at);
}

static void blank_inert(char *code)
{
    while (*code) {
        char *end = skip_inert(code);
        if (end == code)
            code++;
        for (; code < end; code++)
            *code = *code == '\n' ? '\n' : ' ';
    }
}

static bool is_word_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

size_t declarations_word_at(const char *code, const char *place)
{
    size_t length = 0;
    while ((place == code || !is_word_letter(place[-1])) && is_word_letter(place[length]))
        length++;
    return length;
}

const char *declarations_closing(const char *place)
{
    place += strspn(place, SPACES);
    for (int depth = 0; *place == '(' || (*place && depth > 0); place++) {
        depth += (*place == '(') - (*place == ')');
        if (depth == 0)
            return place;
    }
    return NULL;
}

const char *declarations_find_word(const char *code, const char *from, const char *word)
{
    for (; *from; from++) {
        size_t length = declarations_word_at(code, from);
        size_t marks = strncmp(from, "__", 2) == 0 ? 2 : 0;
        if (length == marks + strlen(word) && strncmp(from + marks, word, length - marks) == 0)
            return from;
    }
    return NULL;
}

static bool has_word(const char *code, const char *word)
{
    return declarations_find_word(code, code, word) != NULL;
}

static int line_of(const struct user_kernel *kernel, const char *place)
{
    int line = 1;
    for (const char *at = kernel->code; at < place; at++)
        line += *at == '\n';
    return line;
}

#define FAIL_AT(kernel, place, error, format, ...)                                                 \
    error_fail(error, "in %s:%d: " format, (kernel)->file.path.text, line_of(kernel, place),       \
               __VA_ARGS__)

/* Also as C writes a float, as in 0.5f. */
static bool read_number(char *text, bool whole, double *number)
{
    char *last = text + strlen(text) - 1;
    if (tolower((unsigned char)*last) == 'f')
        *last = '\0';
    return text_to_number(text, number) && fabs(*number) <= 1e9 &&
           (!whole || *number == floor(*number));
}

static bool read_parameter(const char *line, char *name, struct filter_parameter *parameter)
{
    char kind[8], initial[32], least[32], most[32], more;
    if (sscanf(line, " %7s %63[A-Za-z0-9_] = %31s from %31s to %31s %c", kind, name, initial, least,
               most, &more) != 5)
        return false;
    bool whole = strcmp(kind, "int") == 0;
    *parameter =
        (struct filter_parameter){.name = name, .kind = whole ? PARAMETER_WHOLE : PARAMETER_NUMBER};
    return (whole || strcmp(kind, "float") == 0) &&
           read_number(initial, whole, &parameter->default_value) &&
           read_number(least, whole, &parameter->minimum) &&
           read_number(most, whole, &parameter->maximum);
}

/* `rest` follows "#pragma parameter" in the line that starts at `line`. */
static bool add_parameter(struct user_kernel *kernel, const char *line, const char *rest,
                          struct error *error)
{
    int count = filter_parameter_count(&kernel->type);
    if (count == FILTER_MAX_PARAMETERS)
        return FAIL_AT(kernel, line, error, "there are over %d parameters; make some constants",
                       count - 1);
    struct user_declaration *declaration = &kernel->declarations[count];
    struct filter_parameter *parameter = &kernel->type.parameters[count];
    char words[256];
    snprintf(words, sizeof words, "%.*s", (int)strcspn(rest, ";\n"), rest);
    if (!read_parameter(words, declaration->name, parameter))
        return FAIL_AT(kernel, line, error, "cannot read this parameter; write it like %s",
                       "'#pragma parameter float gain = 2 from 0 to 10', or with int");
    if (parameter->default_value < parameter->minimum ||
        parameter->default_value > parameter->maximum)
        return FAIL_AT(kernel, line, error, "%s = %g is outside its bounds; use %s",
                       parameter->name, parameter->default_value, parameter_range(parameter).text);
    bool taken = false;
    for (int i = 0; i < count; i++)
        taken |= strcasecmp(parameter->name, kernel->type.parameters[i].name) == 0;
    if (taken)
        return FAIL_AT(kernel, line, error, "there is a parameter '%s' already; rename this one",
                       parameter->name);
    parameter->step = count == 1 ? STEP_LEADS : STEP_NONE;
    declaration->begin = (size_t)(line - kernel->code);
    return true;
}

static bool read_parameters(struct user_kernel *kernel, struct error *error)
{
    for (const char *line = kernel->code, *end; *line; line = end + (*end == '\n')) {
        end = strchrnul(line, '\n');
        char start[128];
        snprintf(start, sizeof start, "%.*s", min_int((int)(end - line), 127), line);
        int length = 0;
        sscanf(start, " # pragma parameter%n", &length);
        if (length > 0 && !add_parameter(kernel, line, line + length, error))
            return false;
    }
    return true;
}

static bool is_called(const char *name, const char *word, const char *shortened)
{
    return strcasestr(name, word) || strcasestr(name, shortened) ||
           (tolower((unsigned char)*name) == *word && !name[1]);
}

static bool classify(const char *argument, enum user_argument *kind)
{
    const char *name = strchr(argument, '\0');
    while (name > argument && is_word_letter(name[-1]))
        name--;
    bool whole =
        !strchr(argument, '*') && (has_word(argument, "int") || has_word(argument, "uint"));
    if (has_word(argument, "image2d_t") && !has_word(argument, "read_write"))
        *kind = has_word(argument, "write_only") ? ARGUMENT_TARGET : ARGUMENT_SOURCE;
    else if (has_word(argument, "sampler_t"))
        *kind = ARGUMENT_SAMPLER;
    else if (whole && is_called(name, "width", "cols"))
        *kind = ARGUMENT_WIDTH;
    else if (whole && is_called(name, "height", "rows"))
        *kind = ARGUMENT_HEIGHT;
    else
        return false;
    return true;
}

/* They lie between the parentheses `open` and `close`. */
static bool read_arguments(struct user_kernel *kernel, const char *open, const char *close,
                           struct error *error)
{
    int counts[ARGUMENT_HEIGHT + 1] = {0};
    for (const char *at = open + 1, *end; at < close; at = end + 1) {
        at += strspn(at, SPACES);
        end = memchr(at, ',', (size_t)(close - at));
        end = end ? end : close;
        char argument[256];
        snprintf(argument, sizeof argument, "%.*s", (int)(end - at), at);
        enum user_argument kind;
        if (!classify(text_trim(argument), &kind) || kernel->argument_count == USER_MAX_ARGUMENTS)
            return FAIL_AT(
                kernel, at, error,
                "there is no value for the argument '%.*s'; take two images and at most "
                "a sampler, width and height, and declare numbers with #pragma parameter",
                (int)strcspn(argument, "\n"), argument);
        kernel->arguments[kernel->argument_count++] = kind;
        counts[kind]++;
    }
    return (counts[ARGUMENT_SOURCE] == 1 && counts[ARGUMENT_TARGET] == 1) ||
           FAIL_AT(kernel, open, error, "%s must take one read_only and one write_only image2d_t",
                   kernel->function);
}

/* From the word `kernel` to the parenthesis after its name, past any attributes. NULL for what is
 * only a prototype. */
static const char *find_arguments(const char *code, const char *at, char *name)
{
    while ((at = strchr(at, '('))) {
        const char *end = at, *close = declarations_closing(at);
        while (isspace((unsigned char)end[-1]))
            end--;
        const char *begin = end;
        while (begin > code && is_word_letter(begin[-1]))
            begin--;
        snprintf(name, USER_NAME, "%.*s", (int)(end - begin), begin);
        if (!close || strncmp(name, "__attribute", strlen("__attribute")) != 0)
            return close && close[1 + strspn(close + 1, SPACES)] != ';' ? at : NULL;
        at = close;
    }
    return NULL;
}

static bool read_entry(struct user_kernel *kernel, struct error *error)
{
    const char *code = kernel->code;
    for (const char *at = code; (at = declarations_find_word(code, at, "kernel")); at++) {
        char name[USER_NAME];
        const char *open = find_arguments(code, at, name), *type = strstr(at, "void");
        if (!open || !type || type > open)
            continue;
        if (kernel->argument_count > 0)
            return FAIL_AT(kernel, at, error, "%s is a second kernel; give each a file of its own",
                           name);
        memcpy(kernel->function, name, USER_NAME);
        if (!read_arguments(kernel, open, declarations_closing(open), error))
            return false;
    }
    kernel->uses_groups = has_word(code, "get_local_id");
    return kernel->argument_count > 0 || has_word(code, "filter") ||
           error_fail(error,
                      "the kernel '%s' has neither a function 'filter' nor a 'kernel void' on two "
                      "images; --new-kernel writes an example",
                      kernel->file.path.text);
}

static bool is_in_definition(const char *code, const char *place, bool *is_defined)
{
    const char *line = place;
    while (line > code && (line[-1] != '\n' || (line - 1 > code && line[-2] == '\\')))
        line--;
    int length = 0;
    sscanf(line, " # define %n", &length);
    *is_defined = length > 0 && line + length == place;
    return length > 0;
}

/* Whether the file calls get_mask(), and cannot have anything else of that name: a function, a
 * variable or a macro of its own, or one from a file that it includes. */
static bool calls_get_mask(const char *code)
{
    bool called = false;
    int depth = 0;
    for (const char *at = code; *at; at++) {
        depth += (*at == '{') - (*at == '}');
        if (*at == '#' && strncmp(at + 1 + strspn(at + 1, " \t"), "include", 7) == 0)
            return false;
        size_t length = declarations_word_at(code, at);
        if (length != strlen("get_mask") || strncmp(at, "get_mask", length) != 0)
            continue;
        bool is_macro, in_macro = is_in_definition(code, at, &is_macro);
        if (is_macro || (depth == 0 && !in_macro) || !declarations_closing(at + length))
            return false;
        called = true;
    }
    return called;
}

bool declarations_read(struct user_kernel *kernel, struct error *error)
{
    blank_inert(kernel->code);
    struct filter_type *type = &kernel->type;
    type->needs_person_model = calls_get_mask(kernel->code);
    type->needs[ANALYSIS_PEOPLE] = type->needs[ANALYSIS_MASK] = type->needs_person_model;
    return read_parameters(kernel, error) && read_entry(kernel, error);
}

/* A user's kernel: its declarations and its translation. The same text also serves as the
 * compiler's log. Nothing is compiled. */
#include "filter/kinds/user/user_kernel.h"
#include "fuzz.h"

#include <string.h>

static int count_lines(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

/* Errors name the file's own lines only if everything stays on its line. */
static void check_translation(const struct filter_spec *spec, bool general)
{
    const struct compute compute = {.memory = MEMORY_BUFFER};
    struct filter filter;
    struct error error;
    REQUIRE(filter_prepare(&filter, spec, general, &compute, &error), "%s\n", error.text);
    const char *code = strstr(filter.source, "\n#line 1 \"camfilter-user.cl\"\n");
    REQUIRE(code && count_lines(code) == count_lines(user_kernel_of(spec)->text) + 3, "%s\n",
            filter.source);
    filter_close(&filter);
}

static void check_rewording(const struct filter_spec *spec)
{
    struct error error;
    error_set(&error, EXIT_FAILED, "%s", user_kernel_of(spec)->text);
    spec->type->reword(spec, &error);
    REQUIRE(strstr(error.text, "fuzzed.cl") && !strchr(error.text, '\n'), "%s\n", error.text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    fuzz_confine(NULL, 0);
    fuzz_write_file("fuzzed.cl", data, bytes);
    struct chain chain = {0};
    struct error error = {0};
    if (chain_parse(&chain, "kernel=fuzzed.cl", &error)) {
        laws_check_chain(&chain);
        check_translation(&chain.specs[0], false);
        check_translation(&chain.specs[0], true);
        check_rewording(&chain.specs[0]);
    } else {
        laws_check_refusal(&error);
    }
    chain_free(&chain);
    return 0;
}

/* A command line, with an argument on each line. It is parsed and never run. */
#include "app/options.h"
#include "fuzz.h"

#include <getopt.h>
#include <string.h>

enum { MAX_ARGUMENTS = 128 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    if (!fuzz_confine(data, bytes))
        return 0;
    char *text = fuzz_copy(data, bytes), *arguments[MAX_ARGUMENTS + 1] = {"camfilter"};
    int count = 1;
    for (char *rest = text; rest && count < MAX_ARGUMENTS;)
        arguments[count++] = strsep(&rest, "\n");
    struct options options;
    struct error error = {0};
    optind = 0;
    if (options_parse(&options, count, arguments, &error))
        laws_check_chain(&options.chain);
    else
        laws_check_refusal(&error);
    chain_free(&options.chain);
    free(text);
    return 0;
}

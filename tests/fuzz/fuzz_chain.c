/* The text of --filter. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    if (!fuzz_confine(data, bytes))
        return 0;
    char *text = fuzz_copy(data, bytes);
    struct chain chain = {0};
    struct error error = {0};
    if (chain_parse(&chain, text, &error))
        laws_check_chain(&chain);
    else
        laws_check_refusal(&error);
    chain_free(&chain);
    free(text);
    return 0;
}

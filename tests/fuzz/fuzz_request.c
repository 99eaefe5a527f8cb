/* A line from a client, and what its words do to a chain as the arguments of `set`. */
#include "control/commands/table.h"
#include "control/socket/request.h"
#include "filter/chain_edit.h"
#include "fuzz.h"

#include <string.h>

static void check_assignments(const struct call *call)
{
    struct chain chain;
    struct error error = {0};
    REQUIRE(chain_parse(&chain, "gaussian=sigma=1,sharpen,kernel=a.cl,resize=9x9", &error), "%s\n",
            error.text);
    for (const char *const *text = call->arguments; *text && !strchr(*text, '/'); text++) {
        if (!chain_set(&chain, *text, NULL, &error))
            laws_check_refusal(&error);
        else if (chain_check_length(&chain, &error))
            laws_check_chain(&chain);
    }
    chain_free(&chain);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    fuzz_confine(NULL, 0);
    char *line = fuzz_copy(data, bytes);
    struct request request;
    struct call call = {0};
    struct error error = {0};
    if (request_parse(&request, line, bytes, &call, &error)) {
        int count = 0;
        while (call.arguments[count])
            count++;
        REQUIRE(count <= CALL_MAX_ARGUMENTS, "%d\n", count);
        if (!command_find(request.name, count, &error))
            laws_check_refusal(&error);
        check_assignments(&call);
    } else {
        laws_check_refusal(&error);
    }
    cJSON_Delete(request.root);
    free(line);
    return 0;
}

/* A command line with an argument on each line, and after an empty line the configuration file.
 * They are parsed and never run. */
#include "base/user_folder.h"
#include "control/settings/presets.h"
#include "fuzz.h"

#include <getopt.h>
#include <string.h>

enum { MAX_ARGUMENTS = 128 };

/* Cuts it off the text. */
static void write_configuration(char *text)
{
    char *gap = strstr(text, "\n\n");
    const char *contents = gap ? gap + 2 : "";
    struct path path;
    struct error error;
    REQUIRE(user_folder_own_file(USER_CONFIGURATION, "config.ini", &path) &&
                path_make_folder(path_folder(path.text).text, &error),
            "%s\n", path.text);
    fuzz_write_file(path.text, contents, strlen(contents));
    if (gap)
        *gap = '\0';
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    if (!fuzz_confine(data, bytes))
        return 0;
    char *text = fuzz_copy(data, bytes), *arguments[MAX_ARGUMENTS + 1] = {"camfilter"};
    write_configuration(text);
    int count = 1;
    for (char *rest = text; rest && count < MAX_ARGUMENTS;)
        arguments[count++] = strsep(&rest, "\n");
    struct options options;
    struct error error = {0};
    optind = 0;
    if (options_parse(&options, count, arguments, &error) && presets_open(&options, &error))
        laws_check_chain(&options.chain);
    else
        laws_check_refusal(&error);
    presets_close(&options);
    chain_free(&options.chain);
    free(text);
    return 0;
}

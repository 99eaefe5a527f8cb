/* Copies a template, with a table in place of each line that names one. */
#include "control/describe/describe.h"

#include "base/numbers.h"
#include "base/text_file.h"

#include <stdlib.h>
#include <string.h>

enum { TEMPLATE_BYTES = 64 << 10 };

static const struct part {
    const char *mark;
    bool (*write)(FILE *file);
} parts[] = {
    {"%OPTIONS%", manual_write_options},   {"%FILTERS%", manual_write_filters},
    {"%KEYS%", manual_write_keys},         {"%PRESET_ONLY%", manual_write_preset_only},
    {"%COMMANDS%", manual_write_commands}, {"%TABLES%", completion_write_tables},
};

static bool write_line(FILE *file, const char *line)
{
    for (int i = 0; i < COUNT_OF(parts); i++)
        if (strstr(line, parts[i].mark))
            return parts[i].write(file);
    return fprintf(file, "%s\n", line) >= 0;
}

static bool fill_in(const char *template, const char *result, struct error *error)
{
    char *text = text_file_read(
        &(struct text_file){template, "the template", "check the path", TEMPLATE_BYTES}, error);
    if (!text)
        return false;
    FILE *file = fopen(result, "w");
    bool written = file != NULL;
    for (char *rest = text; written && rest && *rest;)
        written = write_line(file, strsep(&rest, "\n"));
    free(text);
    return (file && fclose(file) == 0 && written) ||
           error_fail(error, "cannot write '%s'; check the build folder", result);
}

int main(int count, char **arguments)
{
    struct error error = {EXIT_USAGE, "usage: describe TEMPLATE RESULT"};
    if (count == 3 && fill_in(arguments[1], arguments[2], &error))
        return EXIT_DONE;
    fprintf(stderr, "%s\n", error.text);
    return (int)error.status;
}

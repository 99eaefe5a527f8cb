#include "app/options.h"

#include "app/option_table.h"
#include "base/text.h"

#include <getopt.h>
#include <string.h>

/* getopt_long() returns an option's letter, or else this plus its row. */
enum { FIRST_ROW_CODE = 256, MAX_ROWS = 64 };

static int code_of(const struct option_row *row)
{
    return row->letter ? row->letter : FIRST_ROW_CODE + (int)(row - option_table);
}

static const struct option_row *row_of(int code)
{
    for (const struct option_row *row = option_table; row->name; row++)
        if (code_of(row) == code)
            return row;
    return NULL;
}

static bool apply(struct options *options, const struct option_row *row, const char *text,
                  struct error *error)
{
    if (row->value && !*text)
        return error_usage(error, "--%s is empty; give it a %s", row->name, row->value);
    if (row->set)
        return row->set(options, text, error);
    void *field = (char *)options + row->field;
    if (row->command != COMMAND_RUN)
        options->command = row->command;
    else if (row->value)
        *(const char **)field = text;
    else
        *(bool *)field = true;
    return true;
}

static bool explain_refusal(const char *argument, struct error *error)
{
    const struct option_row *row = row_of(optopt);
    if (row && row->value)
        return error_usage(error, "--%s needs a value: --%s %s", row->name, row->name, row->value);
    if (row)
        return error_usage(error, "--%s takes no value; give it alone", row->name);
    if (optopt)
        return error_usage(error, "unknown option '-%c'; see camfilter --help", optopt);
    return error_usage(error, "unknown option '%s'; see camfilter --help", argument);
}

static bool check_together(const struct options *options, struct error *error)
{
    if (options->no_window && (options->window || options->fullscreen || options->keypoints))
        return error_usage(error, "--no-window contradicts --%s; keep one",
                           options->window       ? "window"
                           : options->fullscreen ? "fullscreen"
                                                 : "keypoints");
    if (options->json && options->command == COMMAND_RUN)
        return error_usage(error, "--json is for lists; add --list-devices or another of them");
    if (options->output_format_given && !options->video_on_stdout)
        return error_usage(error, "--output-format is for standard output; add -o -");
    return true;
}

bool options_parse(struct options *options, int count, char **arguments, struct error *error)
{
    *options = (struct options){.device = "auto", .log.level = LOG_NOTICE};
    struct option names[MAX_ROWS] = {0};
    char letters[2 * MAX_ROWS] = ":"; /* we word the errors */
    for (const struct option_row *row = option_table; row->name; row++) {
        names[row - option_table] = (struct option){
            row->name, row->value ? required_argument : no_argument, NULL, code_of(row)};
        if (row->letter)
            text_append(letters, sizeof letters, "%c%s", row->letter, row->value ? ":" : "");
    }

    for (int code; (code = getopt_long(count, arguments, letters, names, NULL)) != -1;) {
        const struct option_row *row = row_of(code);
        if (row ? !apply(options, row, optarg, error)
                : !explain_refusal(arguments[optind - 1], error))
            return false;
    }
    if (optind < count)
        return error_usage(error, "unexpected '%s'; put -i before a source and -o before an output",
                           arguments[optind]);
    options->log.level = options->quiet ? LOG_ERROR : options->verbose ? LOG_DETAIL : LOG_NOTICE;
    return check_together(options, error);
}

void options_print(FILE *stream)
{
    for (const struct option_row *row = option_table; row->name; row++) {
        if (!row->help)
            continue;
        char form[64] = "    ";
        if (row->letter)
            snprintf(form, sizeof form, "-%c, ", row->letter);
        text_append(form, sizeof form, "--%s %s", row->name, row->value ? row->value : "");
        fprintf(stream, "  %-28s%s\n", form, row->help);
    }
}

#include "control/settings/options.h"

#include "base/numbers.h"
#include "base/text.h"
#include "control/settings/option_table.h"

#include <getopt.h>
#include <string.h>

/* getopt_long() returns an option's letter, or else one of these plus its row. */
enum { FIRST_ROW_CODE = 256, FIRST_OPPOSITE_CODE = FIRST_ROW_CODE + OPTION_MAX_ROWS };

static int code_of(const struct option_row *row)
{
    return row->letter ? row->letter : FIRST_ROW_CODE + (int)(row - option_table);
}

static const struct option_row *row_of(int code)
{
    if (code >= FIRST_OPPOSITE_CODE)
        return &option_table[code - FIRST_OPPOSITE_CODE];
    for (const struct option_row *row = option_table; row->name; row++)
        if (code_of(row) == code)
            return row;
    return NULL;
}

static bool explain_refusal(const char *argument, struct error *error)
{
    const struct option_row *row = row_of(optopt);
    if (row && row->value)
        return error_usage(error, "--%s needs a value: --%s %s", row->name, row->name, row->value);
    if (row)
        return error_usage(error, "--%s takes no value; give it alone",
                           optopt >= FIRST_OPPOSITE_CODE ? option_opposite(row).text : row->name);
    if (optopt)
        return error_usage(error, "unknown option '-%c'; see camfilter --help", optopt);
    return error_usage(error, "unknown option '%s'; see camfilter --help", argument);
}

bool options_check_window(const struct options *options, struct error *error)
{
    if (options->no_window && (options->window || options->fullscreen || options->keypoints))
        return error_usage(error, "--no-window contradicts --%s; keep one",
                           options->window       ? "window"
                           : options->fullscreen ? "fullscreen"
                                                 : "keypoints");
    return true;
}

void options_set_log_level(struct options *options)
{
    options->log.level = options->quiet ? LOG_ERROR : options->verbose ? LOG_DETAIL : LOG_NOTICE;
}

/* The options that suit any task do not count. */
static bool has_others_than(const struct options *options, const char *task, const char *companion)
{
    const char *const names[] = {task, companion, "quiet", "verbose", "json", "no-config"};
    struct options allowed = {0};
    for (int i = 0; i < COUNT_OF(names); i++)
        option_note_given(&allowed, option_find(names[i]));
    return (options->given & ~allowed.given) != 0;
}

static bool check_together(const struct options *options, struct error *error)
{
    if (options->preset && options->no_config)
        return error_usage(error, "--preset needs the file that --no-config ignores; keep one");
    if (options->remember && options->no_config)
        return error_usage(error, "--remember needs the file that --no-config ignores; keep one");
    if (options->task == TASK_CHECK && has_others_than(options, "check", "device"))
        return error_usage(error, "--check tries what a plain run would use; give it alone, or "
                                  "with --device, --no-config or --json");
    if (options->task == TASK_SEND && has_others_than(options, "send", "socket"))
        return error_usage(
            error, "--send takes no options of a run; give it a command, as in --send filter gray");
    if (options->json && options->task == TASK_RUN)
        return error_usage(error, "--json is for lists; add --list-devices or another of them");
    if (options->output_format_given && !options->video_on_stdout &&
        !(options->preset && options->output_count == 0))
        return error_usage(error, "--output-format is for standard output; add -o -");
    return options_check_window(options, error);
}

bool options_parse(struct options *options, int count, char **arguments, struct error *error)
{
    *options = (struct options){.device = "auto", .log.level = LOG_NOTICE};
    struct option names[2 * OPTION_MAX_ROWS] = {0}, *name = names;
    struct option_name opposites[OPTION_MAX_ROWS];
    char letters[2 * OPTION_MAX_ROWS] = ":"; /* we word the errors */
    for (const struct option_row *row = option_table; row->name; row++) {
        int index = (int)(row - option_table);
        *name++ = (struct option){row->name, row->value ? required_argument : no_argument, NULL,
                                  code_of(row)};
        opposites[index] = option_opposite(row);
        if (*opposites[index].text)
            *name++ = (struct option){opposites[index].text, no_argument, NULL,
                                      FIRST_OPPOSITE_CODE + index};
        if (row->letter)
            text_append(letters, sizeof letters, "%c%s", row->letter, row->value ? ":" : "");
    }

    for (int code; (code = getopt_long(count, arguments, letters, names, NULL)) != -1;) {
        const struct option_row *row = row_of(code);
        if (row ? !option_apply(options, row, optarg, code < FIRST_OPPOSITE_CODE, error)
                : !explain_refusal(arguments[optind - 1], error))
            return false;
    }
    options->microphone_is_typed = options->microphone != NULL;
    options->send_arguments = arguments + optind;
    options->send_count = count - optind;
    if (optind < count && options->task != TASK_SEND)
        return error_usage(error, "unexpected '%s'; put -i before a source and -o before an output",
                           arguments[optind]);
    options_set_log_level(options);
    if (!check_together(options, error))
        return false;
    if (options->panel && options->task == TASK_RUN && !options->no_config &&
        !has_others_than(options, "panel", "socket"))
        options->task = TASK_PANEL;
    options->window |= options->fullscreen || options->keypoints;
    return true;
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

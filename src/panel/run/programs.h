/* The other programs that the panel runs. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

/* How the panel starts a run where there can be no virtual camera. */
#define WINDOW_ARGUMENTS "--remember", "--filter", "denoise,enhance"
/* How a run for calls is started, by the panel and at login. The service has the same. */
#define CALL_ARGUMENTS                                                                             \
    WINDOW_ARGUMENTS, "--output", "virtual", "--no-window", "--wait", "--on-demand"

#define SYSTEMCTL(verb) WORDS("systemctl", "--user", verb, "camfilter.service")

/* The path of the camfilter that belongs to this panel, for g_free(). */
char *programs_camfilter(void);

/* Gets what the program has printed, or why it could not be run. */
typedef void output_handler(void *data, bool succeeded, const char *output, const char *errors);

void programs_ask(const char *const *words, output_handler *on_output, void *data);

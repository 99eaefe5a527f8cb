/* The side of the socket that sends commands. */
#pragma once

#include "control/settings/options.h"

/* Carries out --send, and prints the result. */
bool client_send(const struct options *options, struct error *error);

/* Opens or raises the window of a run that has a camera. False if there is no such run, or if that
 * fails. */
bool client_show_camera_window(const struct log *log);

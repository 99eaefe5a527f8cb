/* The main thread's loop: window events, drawing, signals and progress. */
#pragma once

#include "app/settings/options.h"

/* Runs from opening the source to closing the outputs, and prints any error. */
enum exit_status loop_run(const struct options *options);

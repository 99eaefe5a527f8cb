/* A stream for lines of text whose reader may be slow, or may have stopped. */
#pragma once

#include "base/outcome.h"

#include <stdio.h>

/* Flush the stream after each line. With `lossless`, that waits for the reader, but no longer than
 * until a signal asks to quit. Without, it never waits: a thread does the writing, and lines are
 * left out while the reader is too far behind. fclose() leaves the descriptor open. */
FILE *line_stream_open(int descriptor, bool lossless, struct outcome *outcome, struct error *error);

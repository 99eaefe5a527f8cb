/* What has been written to a pipe, and not read yet. */
#pragma once

/* Waits until the reader of a pipe or a local socket has taken everything, or has gone. Returns at
 * once for other files. A live output calls this after each frame, so that its next frame is the
 * newest, and not one that has queued behind others. */
void backlog_await_empty(int descriptor);

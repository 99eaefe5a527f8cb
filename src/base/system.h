/* The remaining services that differ between operating systems. */
#pragma once

#include "base/path.h"

#include <stdbool.h>
#include <stddef.h>

/* Allocates page-aligned memory for free(), in huge pages where the system has them. */
void *system_allocate_pages(size_t bytes);

/* Lets a pipe hold more, so that a frame crosses in few steps. Other files stay as they are. */
void system_widen_pipe(int descriptor);

/* Copies the next bytes of a file or a pipe, as many as are there once there are any, and leaves
 * them to be read. Copies nothing from anything else. */
void system_peek(int descriptor, void *data, size_t bytes);

/* Renames, but fails with EEXIST rather than replace a file. Some file systems cannot do it. */
bool system_rename_to_new(const char *from, const char *to);

/* Tells whether the program at the other end of a Unix socket belongs to the same user. */
bool system_peer_is_self(int socket);

/* Counts the processors that this process may run on. */
int system_count_processors(void);

/* Tells whether this process may run on every processor, and not just on some. */
bool system_has_all_processors(void);

/* Gives the calling thread, and those that it starts, a low priority. */
void system_yield_to_others(void);

/* Has the calling thread run only on a processor that has nothing else to do. */
void system_run_when_idle(void);

/* Gives the path of the file `name` in this program's own folder. */
bool system_find_beside_self(const char *name, struct path *path, struct error *error);

/* Starts a program that is independent of this one, and is not waited for. The first argument is
 * its path, and NULL ends them. */
bool system_start_detached(char *const arguments[], struct error *error);

/* Runs this program again, silent and at low priority, and waits for it. The child ends when
 * the calling thread does. `arguments` ends with NULL, and `input` is its standard input. Returns
 * the status from waitpid(), or -1. */
int system_run_self(char *const arguments[], const char *input);

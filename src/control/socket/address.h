/* Where runs listen: numbered Unix sockets in $XDG_RUNTIME_DIR/camfilter, which only their user can
 * enter, or the path of --socket. */
#pragma once

#include "base/path.h"

enum { ADDRESS_MAX_RUNS = 32 };

/* The path of a run's socket; `number` counts from 1. */
bool address_numbered(int number, struct path *path, struct error *error);

/* Listens at `path`, or if that is empty at the first number that is free, which it then sets. A
 * socket that a killed run has left is replaced. Returns a non-blocking descriptor, or -1. */
int address_listen(struct path *path, struct error *error);

/* Returns a descriptor, or -1 with errno set. It fails with EACCES if another user listens there.
 */
int address_connect(const char *path);

/* PoCL compiles through files in its cache. Where it cannot create that, it offers no device, and
 * where the disk is full, its compiler ends the process. */
#pragma once

#include "base/path.h"

/* Finds PoCL's cache. Returns false where PoCL would share a folder in /tmp with all users. */
bool pocl_cache_find(struct path *folder);

bool pocl_cache_is_usable(void);

/* Moves an unusable one to a private temporary folder, if there is one with room. It sets the
 * environment, so call it before any thread starts. */
void pocl_cache_rescue(void);

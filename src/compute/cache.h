/* camfilter's cache on disk: bytes that are stored under a key, for one device and driver version.
 *
 * It only saves time, so whatever goes wrong with it counts as a miss. Past CACHE_MAX_BYTES, the
 * entries that have been unused for longest are removed. Any thread, and any number of runs. */
#pragma once

#include "compute/device.h"

enum { CACHE_MAX_BYTES = 64 << 20 };

/* Gives what was stored, whole and unchanged, or NULL. The caller frees it. */
void *cache_read(const struct device *device, const char *key, size_t *bytes);

void cache_write(const struct device *device, const char *key, const void *data, size_t bytes);

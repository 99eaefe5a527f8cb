/* Our own camera in PipeWire's graph. The table in cameras.h describes these functions. */
#pragma once

#include "adapters/pipewire/cameras.h"

struct pipewire_publisher *publisher_open(struct frame_shape shape, double rate,
                                          const struct log *log, char name[PIPEWIRE_NAME],
                                          struct error *error);
void publisher_send(struct pipewire_publisher *publisher, const uint8_t *data, double captured);
bool publisher_has_readers(struct pipewire_publisher *publisher, double seconds);
void publisher_close(struct pipewire_publisher *publisher);

/* A stream from one of PipeWire's cameras. The table in cameras.h describes these functions. */
#pragma once

#include "adapters/pipewire/cameras.h"

struct pipewire_reader *reader_open(struct pipewire_session *session,
                                    const struct pipewire_camera *camera, const struct mode *mode,
                                    struct error *error);
enum pipewire_result reader_read(struct pipewire_reader *reader, double seconds, struct pool *pool,
                                 struct frame **frame, struct mode *mode, struct error *error);
void reader_close(struct pipewire_reader *reader);

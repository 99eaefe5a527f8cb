/* NPP's ways to zoom and to rotate. */
#pragma once

#include "contender.h"
#include "npp_types.h"

struct npp_moves {
    int (*resize)(const void *from, int from_pitch, struct pair from_size, struct rectangle part,
                  void *to, int to_pitch, struct pair size, struct rectangle result, int method,
                  struct stream_context context);
    int (*warp)(const void *from, struct pair from_size, int from_pitch, struct rectangle part,
                void *to, int to_pitch, struct rectangle result, const double matrix[2][3],
                int method, struct stream_context context);
};

/* After a failure, dlerror() has the reason. */
bool npp_moves_load(struct npp_moves *moves);
bool npp_moves_suit(const struct filter_spec *spec);
/* Both frames are on the device. It gives NPP's status. */
int npp_moves_run(const struct npp_moves *moves, const struct job *job, const void *from, void *to,
                  struct stream_context context);

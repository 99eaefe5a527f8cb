/* Runs one filter on one picture, between guards. */
#pragma once

#include "pipeline/engine/built_chain.h"
#include "reference/reference.h"

/* Fails the test if the filter writes beside a buffer. On a CPU, reading beside one crashes it. */
void rig_filter(struct queue *queue, struct step *step, struct picture picture, uint8_t *result);
/* The same in a context with a queue, and any analyses or other members of the test's own. */
void rig_filter_in(struct frame_context frame, struct step *step, struct picture picture,
                   uint8_t *result);

/* Gives a copy on the device, which the caller releases. */
cl_mem rig_buffer(const struct queue *queue, const void *contents, size_t bytes);

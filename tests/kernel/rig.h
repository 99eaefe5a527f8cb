/* Runs one filter on one picture, between guards. */
#pragma once

#include "pipeline/engine/built_chain.h"
#include "reference/reference.h"

/* Fails the test if the filter writes beside a buffer. On a CPU, reading beside one crashes it. */
void rig_filter(struct queue *queue, struct step *step, struct picture picture, uint8_t *result);

/* What holds for every chain and every refusal. A breach aborts. */
#pragma once

#include "filter/chain.h"

/* It has a message, and a status that says so. */
void laws_check_refusal(const struct error *error);

/* Its values are in range and its text reads back as the same chain, also after the keys for larger
 * and smaller. What it makes of a frame is within the limits. */
void laws_check_chain(const struct chain *chain);

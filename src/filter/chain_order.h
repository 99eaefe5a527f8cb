/* Where keys put a filter. Noise is best removed from the sensor's own pixels, light is judged
 * before the room is replaced, and people are found upright and before the view starts to move. In
 * this order, one look for people serves all filters that need it. */
#pragma once

#include "filter/chain.h"

bool chain_has_usual_place(const struct filter_type *type);
/* The index at which a filter of this type joins the chain. For one without a usual place
 * that is the end. */
int chain_usual_place(const struct chain *chain, const struct filter_type *type);
/* The same, but the filters that frame, turn and zoom have a place too. */
int chain_best_place(const struct chain *chain, const struct filter_type *type);

/* Adds `rest` to a view of a scene: its leading corrections of noise and light at their usual
 * place, and the others at the end. */
bool chain_add_to_scene(struct chain *scene, const struct chain *rest, struct error *error);

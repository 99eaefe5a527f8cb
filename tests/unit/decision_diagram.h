/* Reduced ordered binary decision diagrams. Two functions are equal exactly if their numbers are.
 */
#pragma once

#include <stdbool.h>

enum { DIAGRAM_FALSE, DIAGRAM_TRUE };

struct diagram;

struct diagram *diagram_create(void);
void diagram_free(struct diagram *diagram);

/* `high` if the variable is set and `low` if not. Both may depend only on later variables. */
int diagram_choice(struct diagram *diagram, int variable, int low, int high);

/* The OR of two functions with `either`, and their AND without. */
int diagram_combine(struct diagram *diagram, bool either, int a, int b);

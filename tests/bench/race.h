/* Checks and times all contenders on one job. */
#pragma once

#include "contender.h"
#include "filter/chain.h"

enum { MAX_CONTENDERS = 24 };

/* The first is ours in the default layout, and the second its copy floor. */
struct field {
    struct contender *contenders[MAX_CONTENDERS];
    int count;
    struct device device;
};

struct race {
    struct filter_spec spec;
    int width, height;
    double ms[MAX_CONTENDERS]; /* medians; NAN for those that did not take part */
};

bool race_run(struct race *race, const struct field *field, const struct job *job,
              struct error *error);

/* The fastest peer's time over ours; NAN with no peer. */
double race_lead(const struct race *race, const struct field *field);

/* At least twice as fast as every peer, or within 1.25 times the copy. */
bool race_meets_rule(const struct race *race, const struct field *field);

/* The -f text of its filter. */
struct chain_text race_filter(const struct race *race);

/* Answers a wrong name with the nearest right one, or with a list of all. */
#pragma once

#include "base/error.h"

/* Starts as zeros but for `typed`. */
struct suggestion {
    const char *typed, *nearest;
    int distance;
    char known[1024];
};

/* `spelling` is `name` itself, or another word that people use for it. */
void suggestion_consider(struct suggestion *suggestion, const char *spelling, const char *name);

/* Fills `error` with a refusal that starts with `what`, and returns false. */
bool suggestion_refuse(const struct suggestion *suggestion, const char *what, struct error *error);

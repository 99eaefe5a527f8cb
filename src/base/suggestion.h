/* For a name that is wrong: those that would have been right, and the nearest of them. */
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

/* Words the refusal, which starts with `what`, and is false. */
bool suggestion_refuse(const struct suggestion *suggestion, const char *what, struct error *error);

/* An assertion for code that fuzzers and tests share: it aborts, also in optimised builds. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition, ...)                                                                    \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: not %s\n", __FILE__, __LINE__, #condition),            \
                    fprintf(stderr, __VA_ARGS__), abort()))

/* Fails one call of the program, as the environment says.
 *
 * A call is named by its function, its call stack and its count there, as "calloc-5e1f09a2 3". That
 * is the same in every run of one build, however the threads take turns.
 *
 *     FAULTS_LOG    a file that gets the name of each call, on a line
 *     FAULTS_FAIL   the call to fail; then only that one is logged
 */
#pragma once

#include <stdbool.h>

bool faults_strike(const char *function);

/* Defines the linker's wrapper, which gives `failure` in place of the call where that is due. */
#define WRAP(name, type, parameters, arguments, failure)                                           \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return faults_strike(#name) ? (failure) : __real_##name arguments;                         \
    }

/* cmocka, with the headers it needs before it. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* For a call that takes `&error`, a local of that name. */
#define assert_works(call)                                                                         \
    do {                                                                                           \
        if (!(call))                                                                               \
            fail_msg("%s", error.text);                                                            \
    } while (0)

static inline void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("'%s' lacks '%s'", text, part);
}

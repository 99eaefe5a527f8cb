/* setenv() and putenv(), as a driver that is loaded later finds them. */
#include "check.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

TEST(a_list_that_is_being_read_outlasts_new_variables)
{
    int (*set)(const char *, const char *, int) = dlsym(RTLD_DEFAULT, "setenv");
    clearenv();
    set("FIRST", "1", 1);
    char **being_read = environ, name[16];
    for (int i = 0; i < 200; i++) {
        snprintf(name, sizeof name, "NEXT%d", i);
        assert_int_equal(0, set(name, name, 0));
    }
    assert_string_equal("FIRST=1", being_read[0]);
    assert_null(being_read[1]);
    assert_string_equal("NEXT199", getenv("NEXT199"));
}

TEST(they_do_what_the_standard_says)
{
    static char entry[] = "AB=3", removal[] = "A";
    clearenv();
    setenv("AB", "0", 0);
    setenv("A", "1", 0);
    setenv("A", "2", 0);
    assert_string_equal("1", getenv("A"));
    setenv("A", "", 1);
    assert_string_equal("", getenv("A"));
    assert_string_equal("0", getenv("AB"));
    putenv(entry);
    putenv(removal);
    assert_int_equal(-1, setenv("A=B", "1", 1));
    assert_int_equal(-1, setenv("", "1", 1));
    assert_ptr_equal(entry, environ[0]);
    assert_null(environ[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_that_is_being_read_outlasts_new_variables),
        cmocka_unit_test(they_do_what_the_standard_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The advice for a GPU without a driver, on a made-up machine. */
#include "base/path.h"
#include "check.h"
#include "compute/missing_driver.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char root[] = "/tmp/camfilter-machine-XXXXXX";

static void put(const char *name, const char *text)
{
    struct path path;
    struct error error;
    assert_works(path_join(&path, root, name, &error) &&
                 path_make_folder(path_folder(path.text).text, &error));
    FILE *file = fopen(path.text, "we");
    fputs(text, file);
    fclose(file);
}

static const char *advice_for(const struct device_list *list)
{
    static struct error advice;
    return missing_driver_find(list, root, &advice) ? advice.text : "";
}

TEST(each_cause_has_its_command)
{
    static struct device_list list = {.devices = {{.kind = DEVICE_CPU, .vendor_id = 0x1002}},
                                      .count = 1};
    unsetenv("RUSTICL_ENABLE");
    device_configure_drivers(false);
    const char *enabled = getenv("RUSTICL_ENABLE");
    assert_contains(enabled ? enabled : "", "radeonsi,iris");
    assert_string_equal(advice_for(&list), "");
    put("dev/dri/renderD128", "");
    put("sys/class/drm/renderD128/device/vendor", "0x10de\n");
    put("sys/class/drm/renderD129/device/vendor", "0x1002\n");
    assert_string_equal(advice_for(&list), "");

    put("dev/dri/renderD129", "");
    assert_contains(advice_for(&list), "AMD GPU");
    assert_contains(advice_for(&list), "`sudo apt install mesa-opencl-icd`");
    put("etc/os-release", "NAME=\"Research Linux\"\nID=rocky\nID_LIKE=\"rhel centos fedora\"\n");
    assert_contains(advice_for(&list), "`sudo dnf install mesa-libOpenCL`");
    list.has_rusticl = true;
    assert_contains(advice_for(&list), "Mesa 23.1");

    setenv("RUSTICL_ENABLE", "iris", 1);
    device_configure_drivers(false);
    assert_contains(advice_for(&list), "`unset RUSTICL_ENABLE`");
    setenv("RUSTICL_ENABLE", "", 1);
    device_configure_drivers(false);
    assert_string_equal(advice_for(&list), "");
    unsetenv("RUSTICL_ENABLE");

    list.devices[list.count++] =
        (struct device){.kind = DEVICE_INTEGRATED_GPU, .vendor_id = 0x1002, .rejection = "old"};
    assert_contains(advice_for(&list), "AMD GPU");
    list.devices[1].rejection = NULL;
    assert_string_equal(advice_for(&list), "");

    /* Not even root can open a link that leads nowhere. */
    struct path node;
    struct error error;
    put("sys/class/drm/renderD130/device/vendor", "0x8086\n");
    assert_works(path_join(&node, root, "dev/dri/renderD130", &error));
    assert_int_equal(symlink("nowhere", node.text), 0);
    assert_contains(advice_for(&list), "Intel GPU");
    assert_contains(advice_for(&list), "usermod -aG render");
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int main(void)
{
    if (!mkdtemp(root))
        return EXIT_FAILED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_cause_has_its_command)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS);
    return failures;
}

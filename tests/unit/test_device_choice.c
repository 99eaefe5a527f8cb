/* The choice of device, on a made-up laptop with every kind. */
#include "check.h"
#include "compute/compute.h"

#include <stdlib.h>

static const struct device_list laptop = {
    .devices =
        {
            {.kind = DEVICE_CPU, .name = "Core i7", .platform = "Portable Computing Language"},
            {.kind = DEVICE_INTEGRATED_GPU, .name = "Iris Xe", .platform = "Intel(R) OpenCL"},
            {.kind = DEVICE_DISCRETE_GPU, .name = "Old", .rejection = "it has no compiler"},
            {.kind = DEVICE_DISCRETE_GPU, .name = "RTX 4090", .platform = "NVIDIA CUDA"},
        },
    .count = 4,
};

/* The device's place, or minus the exit status. */
static long choice(const char *wish, const char *opencv_setting)
{
    if (opencv_setting)
        setenv("OPENCV_OPENCL_DEVICE", opencv_setting, 1);
    else
        unsetenv("OPENCV_OPENCL_DEVICE");
    struct error error;
    const struct device *device = device_choose(&laptop, wish, &error);
    return device ? device - laptop.devices : -(long)error.status;
}

TEST(kinds_numbers_and_names)
{
    assert_int_equal(choice("auto", NULL), 3);
    assert_int_equal(choice("GPU", NULL), 3);
    assert_int_equal(choice("dgpu", NULL), 3);
    assert_int_equal(choice("igpu", NULL), 1);
    assert_int_equal(choice("cpu", NULL), 0);
    assert_int_equal(choice("1", NULL), 1);
    assert_int_equal(choice("iris", NULL), 1);
    assert_int_equal(choice("4090", NULL), 3);
    assert_int_equal(choice("2", NULL), -EXIT_FAILED);
    assert_int_equal(choice("4", NULL), -EXIT_USAGE);
    assert_int_equal(choice("radeon", NULL), -EXIT_USAGE);
}

TEST(auto_honours_opencv)
{
    assert_int_equal(choice("auto", ":CPU:"), 0);
    assert_int_equal(choice("auto", ":iGPU"), 1);
    assert_int_equal(choice("auto", "Intel:GPU:"), 1);
    assert_int_equal(choice("auto", ":GPU:0"), 1);
    assert_int_equal(choice("auto", ":CPU|iGPU:"), 1);
    assert_int_equal(choice("auto", "::Core"), 0);
    assert_int_equal(choice("auto", ""), 3);
    assert_int_equal(choice("auto", "disabled"), 3);
    assert_int_equal(choice("auto", "AMD:GPU:"), -EXIT_FAILED);
    assert_int_equal(choice("gpu", ":CPU:"), 3);
}

TEST(frames_must_fit_the_device)
{
    struct compute small = {
        .device = {.image_width = 4096, .image_height = 4096, .allocation_bytes = 128 << 20},
        .memory = MEMORY_IMAGE,
    };
    struct error error;
    assert_works(compute_check_size(&small, 4096, 4096, &error));
    assert_false(compute_check_size(&small, 4097, 1, &error));
    assert_contains(error.text, "--memory buffer");
    small.memory = MEMORY_BUFFER;
    assert_works(compute_check_size(&small, 8192, 4096, &error));
    assert_false(compute_check_size(&small, 8192, 4097, &error));
    assert_contains(error.text, "128 MiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kinds_numbers_and_names),
        cmocka_unit_test(auto_honours_opencv),
        cmocka_unit_test(frames_must_fit_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

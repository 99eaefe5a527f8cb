/* What a running program asks of its camera, and what --check learns. test_choosing.py runs this in
 * the virtual machine, with two webcams that are as new. */
#include "adapters/v4l2/control.h"
#include "adapters/v4l2/loopback.h"
#include "check.h"
#include "source/camera/choice.h"
#include "source/table.h"

#include <stdlib.h>
#include <unistd.h>

#define TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const struct log quiet = {0};
static struct error error;

static bool allocate(void *context, struct frame *frame, struct error *problem)
{
    (void)context;
    return (frame->data = error_allocate(frame->capacity, problem)) != NULL;
}

static void release(void *context, struct frame *frame)
{
    (void)context;
    free(frame->data);
}

static struct source *open_camera(const char *const *controls)
{
    struct source *source = source_open(
        &(struct source_params){
            .shape = {.width = 320, .height = 180}, .controls = controls, .log = &quiet},
        &error);
    assert_non_null(source);
    return source;
}

static void assert_reads_from(struct source *source, const char *path)
{
    struct pool pool = {.allocator = {.allocate = allocate, .free = release}};
    struct frame *frame;
    assert_int_equal(source->read(source, &pool, &frame, &error), SOURCE_FRAME);
    assert_string_equal(source->node, path);
    frame_release(&frame);
    pool_clear(&pool);
}

static void assert_controls(struct source *source, const char *const *expected)
{
    const char *const *actual = source->controls(source);
    for (; *expected; actual++, expected++)
        assert_string_equal(*actual ? *actual : "nothing", *expected);
    assert_null(*actual);
}

/* Gives the hue of that node, and puts it back to 0, as unplugging would. */
static int take_hue(int number)
{
    struct node node;
    assert_true(node_read(&node, number));
    int descriptor = node_open(&node, &error);
    struct control control = {0};
    while (control_next(descriptor, &control) && strcmp(control.name, "hue") != 0)
        continue;
    struct control_value value;
    assert_true(control_get(descriptor, &control, &value));
    assert_true(control_set(descriptor, &control, (struct control_value){0}));
    close(descriptor);
    return (int)value.number;
}

TEST(each_camera_keeps_its_own_controls)
{
    struct source *source = open_camera(TEXTS("hue=5", "contrast=100"));
    assert_reads_from(source, "/dev/video0");
    assert_true(source->set_controls(source, TEXTS("HUE=7"), &error));
    assert_int_equal(take_hue(0), 7);
    assert_controls(source, TEXTS("contrast=100", "HUE=7"));

    assert_true(source->request_camera(source, "vivid-001", &error));
    assert_controls(source, TEXTS(NULL));
    assert_true(source->set_controls(source, TEXTS("hue=-3"), &error));
    assert_reads_from(source, "/dev/video2");
    assert_int_equal(take_hue(2), -3);
    assert_int_equal(take_hue(0), 0);

    assert_true(source->request_next(source));
    assert_controls(source, TEXTS("contrast=100", "HUE=7"));
    assert_reads_from(source, "/dev/video0");
    assert_int_equal(take_hue(0), 7);
    source_close(&source);
}

TEST(only_what_can_be_set_again_is_remembered)
{
    struct source *source = open_camera(NULL);
    assert_true(
        source->set_controls(source, TEXTS("gain=9", "gain_automatic=0", "button=1"), &error));
    assert_controls(source, TEXTS("gain=9", "gain_automatic=0"));
    assert_true(source->set_controls(source, TEXTS("gain_automatic=1"), &error));
    assert_controls(source, TEXTS("gain_automatic=1"));
    source_close(&source);
}

TEST(a_wrong_request_changes_nothing)
{
    struct source *source = open_camera(NULL);
    struct node output;
    assert_true(node_read(&output, 10));
    struct frame_shape shape = {.width = 64, .height = 48};
    int descriptor = loopback_open(&output, &shape, 30, &error);
    assert_true(write(descriptor, (char[64 * 48 * 2]){0}, frame_shape_bytes(shape)) > 0);

    const char *const cameras[][2] = {{"brio", "no camera has 'brio'"},
                                      {"vivid", "several cameras"},
                                      {"1", "metadata"},
                                      {"camfilter", "is the output"}};
    const char *const settings[][2] = {
        {"hue", "not NAME=VALUE"}, {"hu=1", "try hue"}, {"hue=500", "-128 to 128"}};
    for (int i = 0; i < COUNT_OF(cameras); i++) {
        assert_false(source->request_camera(source, cameras[i][0], &error));
        assert_contains(error.text, cameras[i][1]);
    }
    for (int i = 0; i < COUNT_OF(settings); i++) {
        assert_false(source->set_controls(source, TEXTS("hue=1", settings[i][0]), &error));
        assert_contains(error.text, settings[i][1]);
    }
    assert_int_equal(take_hue(0), 0);
    assert_controls(source, TEXTS(NULL));
    assert_reads_from(source, "/dev/video0");
    close(descriptor);
    source_close(&source);
}

TEST(the_survey_of_cameras)
{
    struct node node;
    assert_int_equal(camera_survey(&node, &error), CAMERA_READY);
    struct source *source = open_camera(NULL);
    assert_int_equal(camera_survey(&node, &error), CAMERA_BUSY);
    source_close(&source);
    assert_int_equal(seteuid(65534), 0);
    assert_int_equal(camera_survey(&node, &error), CAMERA_LOCKED);
    assert_contains(error.text, "usermod");
    assert_int_equal(loopback_survey(&node, &error), LOOPBACK_LOCKED);
    assert_int_equal(seteuid(0), 0);
}

TEST(the_survey_of_loopback_nodes)
{
    const enum loopback_state states[] = {LOOPBACK_READY, LOOPBACK_READY, LOOPBACK_NOT_EXCLUSIVE};
    int descriptors[COUNT_OF(states)];
    struct node node;
    for (int i = 0; i < COUNT_OF(states); i++) {
        assert_int_equal(loopback_survey(&node, &error), states[i]);
        assert_int_equal(node.number, 10 + i);
        descriptors[i] =
            loopback_open(&node, &(struct frame_shape){.width = 64, .height = 48}, 30, &error);
    }
    assert_int_equal(loopback_survey(&node, &error), LOOPBACK_BUSY);
    for (int i = 0; i < COUNT_OF(states); i++)
        close(descriptors[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_camera_keeps_its_own_controls),
        cmocka_unit_test(only_what_can_be_set_again_is_remembered),
        cmocka_unit_test(a_wrong_request_changes_nothing),
        cmocka_unit_test(the_survey_of_cameras),
        cmocka_unit_test(the_survey_of_loopback_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

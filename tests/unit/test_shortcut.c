/* A decoder that starts in the middle of a picture gives the same bytes as one that does not. */
#include "base/random.h"
#include "check.h"
#include "heap.h"
#include "jpeg/jpeg.h"
#include "jpeg/planes.h"
#include "jpeg/shortcut.h"

#include <stdlib.h>

enum { WIDTH = 403, HEIGHT = 301, ROOM = 3 * WIDTH * HEIGHT };

struct recipe {
    int across, down, quality, restart_interval;
    bool own_tables;
};

struct picture {
    unsigned char *data;
    unsigned long bytes;
};

/* Noise over slopes, so that levels are far from zero and blocks end in every way. */
static struct picture encode(struct recipe recipe, uint64_t seed)
{
    struct picture picture = {0};
    struct jpeg_error_mgr messages;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&messages)};
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &picture.data, &picture.bytes);
    jpeg.image_width = WIDTH;
    jpeg.image_height = HEIGHT;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_YCbCr;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, recipe.quality, TRUE);
    jpeg.comp_info[0].h_samp_factor = recipe.across;
    jpeg.comp_info[0].v_samp_factor = recipe.down;
    jpeg.restart_interval = (unsigned)recipe.restart_interval;
    jpeg.optimize_coding = recipe.own_tables;
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < HEIGHT; y++) {
        JSAMPLE row[3 * WIDTH];
        for (int i = 0; i < 3 * WIDTH; i++)
            row[i] = (JSAMPLE)(i % 3 * 80 + y / 4 + random_below(&seed, 1 + i / 6));
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return picture;
}

/* On this thread alone, with or without taking the shortcut for the lower part. */
static void decode(struct picture picture, bool lower_part, struct frame *frame)
{
    struct jpeg_error_mgr messages;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&messages)};
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, picture.data, picture.bytes);
    jpeg_read_header(&jpeg, TRUE);
    jpeg.raw_data_out = TRUE;
    jpeg_start_decompress(&jpeg);
    frame->shape =
        (struct frame_shape){.format = planes_format(&jpeg), .width = WIDTH, .height = HEIGHT};
    int row = lower_part ? shortcut_choose_row(&jpeg) : 0, made_up = 0;
    assert_true(!lower_part || (row > 0 && shortcut_take(&jpeg, row, &made_up)));
    planes_read(&jpeg, NULL, 0, made_up);
    planes_read(&jpeg, frame, row, (int)jpeg.total_iMCU_rows);
    assert_int_equal(messages.num_warnings, 0);
    jpeg_destroy_decompress(&jpeg);
}

static const struct recipe recipes[] = {
    {2, 1, 90, 0, false}, {2, 2, 95, 0, false},  {1, 1, 100, 0, false}, {2, 1, 90, 0, true},
    {1, 1, 85, 0, true},  {2, 1, 90, 26, false}, {2, 2, 95, 1, false},  {1, 1, 90, 3, true},
};

TEST(both_ways_give_the_same_planes)
{
    struct pool pool = {.allocator = {.allocate = heap_allocate, .free = heap_free}};
    static uint8_t plain[ROOM], again[ROOM];
    for (uint64_t seed = 0; seed < 160; seed++) {
        struct picture picture = encode(recipes[seed % 8], seed);
        struct frame whole = {.data = plain}, *shared;
        decode(picture, false, &whole);
        memcpy(again, plain, ROOM);
        decode(picture, true, &(struct frame){.data = again});
        assert_memory_equal(again, plain, ROOM);

        struct error error;
        assert_int_equal(camfilter_jpeg.decode(picture.data, picture.bytes, &pool, &shared, &error),
                         JPEG_DECODED);
        assert_memory_equal(shared->data, plain, frame_shape_bytes(whole.shape));
        frame_release(&shared);
        free(picture.data);
    }
    pool_clear(&pool);
}

/* The sanitizer judges the scrambled ones. */
TEST(damage_anywhere_is_met_safely)
{
    struct pool pool = {.allocator = {.allocate = heap_allocate, .free = heap_free}};
    for (uint64_t seed = 0, random = 0; seed < 400; seed++) {
        struct picture picture = encode(recipes[seed % 8], seed);
        bool cut = seed % 3 == 0;
        size_t bytes =
            cut ? 1 + (size_t)random_below(&random, (int)picture.bytes - 9) : picture.bytes;
        uint8_t *data = realloc(picture.data, bytes);
        for (int i = 0; !cut && i < 2; i++)
            data[random_below(&random, seed % 3 == 1 ? 700 : (int)bytes)] ^=
                (uint8_t)random_below(&random, 256);
        struct frame *frame;
        struct error error;
        enum jpeg_result result = camfilter_jpeg.decode(data, bytes, &pool, &frame, &error);
        assert_true(result == JPEG_DAMAGED || (!cut && result == JPEG_DECODED));
        frame_release(&frame);
        free(data);
    }
    pool_clear(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_ways_give_the_same_planes),
        cmocka_unit_test(damage_anywhere_is_met_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

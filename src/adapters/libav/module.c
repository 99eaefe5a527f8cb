#include "adapters/libav/cover.h"
#include "adapters/libav/h264.h"
#include "adapters/libav/input.h"
#include "adapters/libav/prescan.h"
#include "adapters/libav/reader.h"
#include "adapters/libav/stretcher.h"
#include "adapters/libav/writer.h"

/* libav's own messages are never shown: they repeat themselves, and quote URLs with passwords. */
__attribute__((constructor)) static void silence(void)
{
    av_log_set_callback(input_on_log);
}

const struct libav_module camfilter_libav = {
    .reader_open = reader_open,
    .reader_read = reader_read,
    .reader_repeat = reader_repeat,
    .reader_verify = reader_verify,
    .reader_close = reader_close,
    .prescan_even_rate = prescan_even_rate,
    .prescan_verify = prescan_verify,
    .cover_scale = cover_scale,
    .cover_close = cover_close,
    .writer_holds_alpha = writer_holds_alpha,
    .writer_open = writer_open,
    .writer_write = writer_write,
    .writer_repeat = writer_repeat,
    .writer_write_sound = writer_write_sound,
    .writer_finish = writer_finish,
    .writer_close = writer_close,
    .stretcher_open = stretcher_open,
    .stretcher_run = stretcher_run,
    .stretcher_close = stretcher_close,
    .h264_open = h264_open,
    .h264_decode = h264_decode,
    .h264_skip = h264_skip,
    .h264_close = h264_close,
};

/* What libav allocates at the program's own request. */
#include "faults/faults.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/audio_fifo.h>

WRAP(av_frame_alloc, AVFrame *, (void), (), NULL)
WRAP(av_packet_alloc, AVPacket *, (void), (), NULL)
WRAP(av_frame_get_buffer, int, (AVFrame * a, int b), (a, b), AVERROR(ENOMEM))
WRAP(av_frame_make_writable, int, (AVFrame * a), (a), AVERROR(ENOMEM))
WRAP(av_audio_fifo_alloc, AVAudioFifo *, (enum AVSampleFormat a, int b, int c), (a, b, c), NULL)
WRAP(avcodec_alloc_context3, AVCodecContext *, (const AVCodec *a), (a), NULL)
WRAP(avformat_alloc_context, AVFormatContext *, (void), (), NULL)
WRAP(avformat_new_stream, AVStream *, (AVFormatContext * a, const AVCodec *b), (a, b), NULL)

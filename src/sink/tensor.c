/* All frames as one array of N x H x W x C floats, in NumPy's .npy format, version 1.0. */
#include "adapters/picture/picture.h"
#include "base/io.h"
#include "sink/kinds.h"
#include "sink/partial_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The header has room for any count of frames, and is a multiple of 64 bytes, as NumPy asks. */
enum { HEADER_BYTES = 128, PREFIX_BYTES = 10 };

struct tensor {
    struct sink sink;
    struct partial_file partial;
    struct frame_shape shape; /* of the first frame */
    long frames;
    struct picture_codec codec;
    bool profile_said;
};

static bool write_header(struct tensor *tensor, struct error *error)
{
    char header[HEADER_BYTES] = "\x93NUMPY\x01";
    header[PREFIX_BYTES - 2] = HEADER_BYTES - PREFIX_BYTES;
    int end = PREFIX_BYTES +
              snprintf(header + PREFIX_BYTES, HEADER_BYTES - PREFIX_BYTES,
                       "{'descr': '<f4', 'fortran_order': False, 'shape': (%ld, %d, %d, %d), }",
                       tensor->frames, tensor->shape.height, tensor->shape.width,
                       tensor->shape.format == PIXEL_GRAY_FLOAT ? 1 : 3);
    memset(header + end, ' ', (size_t)(HEADER_BYTES - end));
    header[HEADER_BYTES - 1] = '\n';
    return pwrite(tensor->partial.descriptor, header, HEADER_BYTES, 0) == HEADER_BYTES ||
           io_fail_write(tensor->partial.name.text, errno, error);
}

static bool begin(struct tensor *tensor, const struct frame *frame, struct error *error)
{
    tensor->shape = frame->shape;
    return partial_file_begin(&tensor->partial, error) &&
           partial_file_write(&tensor->partial, (char[HEADER_BYTES]){0}, HEADER_BYTES, error);
}

/* The header is rewritten after each frame, so that a recording can be loaded whenever it stops. */
static bool write_frame(struct sink *sink, struct frame *frame, struct error *error)
{
    struct tensor *tensor = (struct tensor *)sink;
    if (tensor->frames == 0 && !begin(tensor, frame, error))
        return false;
    struct frame_shape shape = frame->shape, first = tensor->shape;
    if (shape.width != first.width || shape.height != first.height)
        return error_fail(error,
                          "'%s' is %dx%d but the pictures before it in '%s' are %dx%d; give them "
                          "one size with a filter such as resize=224x224",
                          frame->file ? frame->file : "a frame", shape.width, shape.height,
                          tensor->partial.name.text, first.width, first.height);
    if (!tensor->profile_said)
        tensor->profile_said = picture_say_lost_profile(
            &tensor->codec, frame, tensor->partial.name.text, tensor->partial.log);
    tensor->frames++;
    return partial_file_write(&tensor->partial, frame->data, frame_shape_bytes(shape), error) &&
           write_header(tensor, error) &&
           (!sink->live || partial_file_keep(&tensor->partial, error));
}

static bool close_sink(struct sink *sink, enum sink_ending ending, struct error *error)
{
    struct tensor *tensor = (struct tensor *)sink;
    bool ended = partial_file_end(&tensor->partial, ending, error);
    picture_codec_close(&tensor->codec);
    free(tensor);
    return ended;
}

static bool plan(struct partial_file *partial, const struct sink_params *params,
                 struct error *error)
{
    return partial_file_plan(partial, params->name, params, error) &&
           (!partial->special ||
            error_usage(error, "'%s' is not a file, and an array's length is written last; use one",
                        params->name));
}

struct sink *tensor_open(const struct sink_params *params, struct error *error)
{
    struct tensor *tensor = error_allocate(sizeof *tensor, error);
    if (!tensor || !plan(&tensor->partial, params, error)) {
        free(tensor);
        return NULL;
    }
    /* Pictures are not fitted to the first one's size: black bars would spoil a batch unnoticed. */
    tensor->sink =
        (struct sink){.write = write_frame,
                      .close = close_sink,
                      .shape = {.format = params->gray ? PIXEL_GRAY_FLOAT : PIXEL_RGB_FLOAT},
                      .keeps_size = !params->origin.pictures,
                      .on_disk = true};
    tensor->sink.shape.pixel_aspect = params->source.pixel_aspect;
    return &tensor->sink;
}

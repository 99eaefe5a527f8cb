#include "adapters/v4l2/buffers.h"

#include "adapters/v4l2/node.h"
#include "base/clock.h"
#include "base/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

/* The driver's answer about one buffer has its planes in the same place for both interfaces. */
struct answer {
    struct v4l2_buffer buffer;
    struct v4l2_plane planes[FRAME_MAX_PLANES];
};

static bool ask(int descriptor, uint32_t type, unsigned long request, uint32_t index,
                struct answer *answer)
{
    *answer = (struct answer){.buffer = {.index = index, .type = type, .memory = V4L2_MEMORY_MMAP}};
    struct v4l2_buffer *buffer = &answer->buffer;
    if (V4L2_TYPE_IS_MULTIPLANAR(type)) {
        buffer->m.planes = answer->planes;
        buffer->length = FRAME_MAX_PLANES;
    }
    if (!node_ioctl(descriptor, request, buffer))
        return false;
    if (!V4L2_TYPE_IS_MULTIPLANAR(type))
        answer->planes[0] = (struct v4l2_plane){.bytesused = buffer->bytesused,
                                                .length = buffer->length,
                                                .m.mem_offset = buffer->m.offset};
    return true;
}

static struct driver_buffer buffer_of(const struct answer *answer)
{
    const struct v4l2_buffer *buffer = &answer->buffer;
    return (struct driver_buffer){
        .index = buffer->index,
        .sequence = buffer->sequence,
        .time = (double)buffer->timestamp.tv_sec + (double)buffer->timestamp.tv_usec * 1e-6,
        .damaged = buffer->flags & V4L2_BUF_FLAG_ERROR,
        .planes[0].bytes = answer->planes[0].bytesused,
    };
}

static bool map_and_queue(struct buffers *buffers, uint32_t index)
{
    struct answer answer;
    if (!ask(buffers->descriptor, buffers->type, VIDIOC_QUERYBUF, index, &answer))
        return false;
    buffers->plane_count = V4L2_TYPE_IS_MULTIPLANAR(buffers->type) ? (int)answer.buffer.length : 1;
    for (int i = 0; i < buffers->plane_count; i++) {
        const struct v4l2_plane *plane = &answer.planes[i];
        void *data = mmap(NULL, plane->length, PROT_READ, MAP_SHARED, buffers->descriptor,
                          plane->m.mem_offset);
        if (data == MAP_FAILED)
            return false;
        buffers->mapped[index][i] = (struct buffer_plane){data, plane->length};
    }
    return ask(buffers->descriptor, buffers->type, VIDIOC_QBUF, index, &answer);
}

bool buffers_open(struct buffers *buffers, int descriptor)
{
    *buffers = (struct buffers){.descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0),
                                .type = node_capture_type(descriptor)};
    struct v4l2_requestbuffers request = {
        .count = BUFFERS_CAPACITY, .type = buffers->type, .memory = V4L2_MEMORY_MMAP};
    bool opened = node_ioctl(buffers->descriptor, VIDIOC_REQBUFS, &request);
    buffers->count = min_int((int)request.count, BUFFERS_CAPACITY);
    for (int i = 0; opened && i < buffers->count; i++)
        opened = map_and_queue(buffers, (uint32_t)i);
    int code = errno;
    if (!opened)
        buffers_close(buffers);
    errno = code;
    return opened;
}

bool buffers_start(struct buffers *buffers)
{
    if (!buffers->started)
        buffers->started = node_ioctl(buffers->descriptor, VIDIOC_STREAMON, &buffers->type);
    return buffers->started;
}

void buffers_close(struct buffers *buffers)
{
    for (int i = 0; i < buffers->count; i++)
        for (int j = 0; j < buffers->plane_count; j++)
            if (buffers->mapped[i][j].data)
                munmap(buffers->mapped[i][j].data, buffers->mapped[i][j].bytes);
    close(buffers->descriptor);
}

static bool await_frame(int descriptor, double deadline)
{
    struct pollfd watch = {.fd = descriptor, .events = POLLIN};
    double seconds = deadline - clock_now();
    return seconds > 0 && poll(&watch, 1, (int)(seconds * 1e3)) > 0 && watch.revents & POLLIN;
}

bool buffers_take(struct buffers *buffers, double deadline, struct driver_buffer *buffer)
{
    struct answer answer;
    do {
        if (!buffers_start(buffers) || !await_frame(buffers->descriptor, deadline))
            return false;
        errno = 0;
    } while (!ask(buffers->descriptor, buffers->type, VIDIOC_DQBUF, 0, &answer) && errno == EAGAIN);
    if (errno || answer.buffer.index >= (uint32_t)buffers->count)
        return false;

    *buffer = buffer_of(&answer);
    for (int i = 0; i < buffers->plane_count; i++) {
        struct buffer_plane mapped = buffers->mapped[buffer->index][i];
        size_t start = answer.planes[i].data_offset, end = answer.planes[i].bytesused;
        end = end < mapped.bytes ? end : mapped.bytes;
        buffer->planes[i] = start < end ? (struct buffer_plane){mapped.data + start, end - start}
                                        : (struct buffer_plane){mapped.data, 0};
    }
    return true;
}

bool buffers_give_back(struct buffers *buffers, const struct driver_buffer *buffer)
{
    struct answer answer;
    ask(buffers->descriptor, buffers->type, VIDIOC_QUERYBUF, buffer->index, &answer);
    double time = buffer_of(&answer).time;
    ask(buffers->descriptor, buffers->type, VIDIOC_QBUF, buffer->index, &answer);
    return time == 0 || time == buffer->time;
}

bool buffers_peek(int descriptor, double deadline, struct driver_buffer *buffer)
{
    if (!await_frame(descriptor, deadline))
        return false;
    *buffer = (struct driver_buffer){.planes[0].bytes = SIZE_MAX};
    bool found = false;
    struct answer answer;
    for (uint32_t i = 0; i < VIDEO_MAX_FRAME &&
                         ask(descriptor, V4L2_BUF_TYPE_VIDEO_CAPTURE, VIDIOC_QUERYBUF, i, &answer);
         i++) {
        /* Frames are taken in the order in which they arrived. */
        if (answer.buffer.flags & (V4L2_BUF_FLAG_DONE | V4L2_BUF_FLAG_ERROR) &&
            (!found || buffer_of(&answer).time < buffer->time)) {
            *buffer = buffer_of(&answer);
            found = true;
        }
    }
    return true;
}

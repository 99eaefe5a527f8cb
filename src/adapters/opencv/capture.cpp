/* The module "opencv", which reads a camera through cv::VideoCapture. */
#include "adapters/opencv/guard.hpp"
#include "adapters/opencv/opencv.h"
#include "adapters/opencv/silence.hpp"

#include <memory>
#include <opencv2/videoio.hpp>

namespace
{

/* Lends the caller's memory to a Mat of any shape, so that OpenCV's one copy lands there. */
class Lender : public cv::MatAllocator
{
  public:
    void offer(uint8_t *start, size_t bytes)
    {
        memory = start;
        capacity = bytes;
    }

    cv::UMatData *allocate(int dimensions, const int *sizes, int type, void *data, size_t *steps,
                           cv::AccessFlag access, cv::UMatUsageFlags usage) const override
    {
        size_t bytes = static_cast<size_t>(CV_ELEM_SIZE(type));
        for (int i = dimensions - 1; i >= 0; i--) {
            steps[i] = bytes;
            bytes *= static_cast<size_t>(sizes[i]);
        }
        return cv::Mat::getStdAllocator()->allocate(
            dimensions, sizes, type, bytes <= capacity ? memory : data, steps, access, usage);
    }

    /* What allocate() returns belongs to the standard allocator, so these are never called. */
    bool allocate(cv::UMatData *, cv::AccessFlag, cv::UMatUsageFlags) const override
    {
        return false;
    }

    void deallocate(cv::UMatData *) const override
    {
    }

  private:
    uint8_t *memory = nullptr;
    size_t capacity = 0;
};

} // namespace

struct opencv_capture {
    cv::VideoCapture video;
    Lender lender;
    cv::Mat frame;
};

static opencv_capture *capture_open_camera(const char *path, const opencv_camera_mode *mode)
{
    return guarded([&]() -> opencv_capture * {
        auto capture = std::make_unique<opencv_capture>();
        cv::VideoCapture &video = capture->video;
        if (!video.open(path, cv::CAP_V4L2))
            return nullptr;
        video.set(cv::CAP_PROP_FOURCC, mode->fourcc);
        video.set(cv::CAP_PROP_FRAME_WIDTH, mode->width);
        video.set(cv::CAP_PROP_FRAME_HEIGHT, mode->height);
        if (mode->rate > 0)
            video.set(cv::CAP_PROP_FPS, mode->rate);
        return video.set(cv::CAP_PROP_CONVERT_RGB, mode->convert) ? capture.release() : nullptr;
    });
}

static void capture_close(opencv_capture *capture)
{
    delete capture;
}

static bool capture_grab(opencv_capture *capture)
{
    return guarded([&] { return capture->video.grab(); });
}

static bool capture_retrieve(opencv_capture *capture, uint8_t *memory, size_t capacity,
                             opencv_picture *picture)
{
    return guarded([&] {
        cv::Mat &frame = capture->frame;
        frame.release();
        frame.allocator = &capture->lender;
        capture->lender.offer(memory, capacity);
        if (!capture->video.retrieve(frame) || !frame.isContinuous() || frame.depth() != CV_8U)
            return false;
        *picture = {frame.data, frame.total() * frame.elemSize(), frame.channels()};
        return true;
    });
}

static double capture_time(opencv_capture *capture)
{
    return guarded([&] { return capture->video.get(cv::CAP_PROP_POS_MSEC) * 1e-3; });
}

const opencv_module camfilter_opencv = {
    .capture_open_camera = capture_open_camera,
    .capture_close = capture_close,
    .capture_grab = capture_grab,
    .capture_retrieve = capture_retrieve,
    .capture_time = capture_time,
};

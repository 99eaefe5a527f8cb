#include "adapters/opencv/features/features.h"

#include "adapters/opencv/guard.hpp"
#include "adapters/opencv/silence.hpp"

#include <algorithm>
#include <numbers>
#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>
#include <vector>

#if CV_VERSION_MAJOR >= 5
#include <opencv2/xfeatures2d.hpp>
using cv::xfeatures2d::AKAZE;
#else
#include <opencv2/features2d.hpp>
using cv::AKAZE;
#endif

struct opencv_detector {
    cv::Ptr<AKAZE> akaze = AKAZE::create();
    cv::Mat gray;
    std::vector<cv::KeyPoint> found;
    std::vector<keypoint> points;
};

namespace
{

opencv_detector *create()
{
    return guarded([] {
        /* OpenCV's worker threads and its OpenCL would compete with the frames. */
        cv::setNumThreads(0);
        cv::ocl::setUseOpenCL(false);
        return new opencv_detector;
    });
}

void destroy(opencv_detector *detector)
{
    delete detector;
}

bool detect(opencv_detector *detector, const uint8_t *bgra, int width, int height,
            const keypoint **points, int *count)
{
    return guarded([&] {
        /* AKAZE keeps further than this from every edge, and throws on the smallest pictures. */
        constexpr int margin = 8;
        cv::cvtColor(cv::Mat(height, width, CV_8UC4, const_cast<uint8_t *>(bgra)), detector->gray,
                     cv::COLOR_BGRA2GRAY);
        detector->found.clear();
        if (std::min(width, height) > 2 * margin)
            detector->akaze->detect(detector->gray, detector->found);
        detector->points.clear();
        for (const cv::KeyPoint &point : detector->found)
            detector->points.push_back({point.pt.x, point.pt.y, point.size / 2,
                                        point.angle * std::numbers::pi_v<float> / 180});
        *points = detector->points.data();
        *count = static_cast<int>(detector->points.size());
        return true;
    });
}

} // namespace

const features_module camfilter_features = {
    .create = create,
    .destroy = destroy,
    .detect = detect,
};

#include "opencv/capture.hpp"

#include <cstdlib>
#include <opencv2/core/utils/logger.hpp>

/* Failures are worded by the callers. OpenCV's own setting still brings its messages back. */
__attribute__((constructor)) static void silence()
{
    if (!std::getenv("OPENCV_LOG_LEVEL"))
        cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
}

const opencv_module camfilter_opencv = {
    .capture_open_camera = capture_open_camera,
    .capture_open_pipeline = capture_open_pipeline,
    .capture_close = capture_close,
    .capture_grab = capture_grab,
    .capture_retrieve = capture_retrieve,
    .capture_time = capture_time,
    .capture_mode = capture_mode,
};

#pragma once

#include <cstdlib>
#include <opencv2/core/utils/logger.hpp>

/* Turns OpenCV's messages off unless OPENCV_LOG_LEVEL is set, since the callers explain failures
 * themselves. Each module includes this once. */
static struct Silence {
    Silence()
    {
        if (!std::getenv("OPENCV_LOG_LEVEL"))
            cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    }
} const silence;

#pragma once

#include <cstdlib>
#include <iostream>
#include <opencv2/core/utils/logger.hpp>

/* Failures are worded by the callers. OpenCV's own setting still brings its messages back.
 * Each module includes this once. */
static struct Silence {
    Silence()
    {
        if (std::getenv("OPENCV_LOG_LEVEL"))
            return;
        cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
        std::cerr.rdbuf(nullptr); /* the codecs print past the logger */
    }
} const silence;

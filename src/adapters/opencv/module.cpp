#include "adapters/opencv/capture.hpp"

#include "adapters/opencv/silence.hpp"

const opencv_module camfilter_opencv = {
    .capture_open_camera = capture_open_camera,
    .capture_close = capture_close,
    .capture_grab = capture_grab,
    .capture_retrieve = capture_retrieve,
    .capture_time = capture_time,
};

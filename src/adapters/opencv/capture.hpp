/* Reads a camera through cv::VideoCapture. opencv.h describes these functions. */
#pragma once

#include "adapters/opencv/opencv.h"

opencv_capture *capture_open_camera(const char *path, const opencv_camera_mode *mode);
void capture_close(opencv_capture *capture);
bool capture_grab(opencv_capture *capture);
bool capture_retrieve(opencv_capture *capture, uint8_t *memory, size_t capacity,
                      opencv_picture *picture);
double capture_time(opencv_capture *capture);

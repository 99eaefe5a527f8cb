/* The monotonic clock, in seconds. V4L2 stamps its frames with the same one. */
#pragma once

#include <time.h>

double clock_now(void);
double clock_ms_since(double start);
/* Gives the processor time that the calling thread has used. */
double clock_thread_seconds(void);
struct timespec clock_timespec(double time);
void clock_sleep_until(double time);
/* Gives a camera's time stamp if it lies in the second before the frame arrived, and else the time
 * of arrival. Some cameras use another clock, stamp in the future, or stamp nothing. */
double clock_capture_time(double stamp, double arrived);

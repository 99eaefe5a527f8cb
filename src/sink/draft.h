/* The earlier names of sink/partial_file.h, until their last callers are renamed. */
#pragma once

#include "sink/partial_file.h"

#define draft partial_file
#define draft_plan partial_file_plan
#define draft_begin partial_file_begin
#define draft_write partial_file_write
#define draft_keep partial_file_keep
#define draft_end partial_file_end
#define draft_save_text partial_file_save_text
#define draft_reserve partial_file_reserve

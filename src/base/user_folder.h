/* Where the user keeps pictures and videos, as the desktop's XDG settings have it. */
#pragma once

#include "base/path.h"

enum user_folder { USER_PICTURES, USER_VIDEOS };

/* Creates the folder if it is missing. */
bool user_folder_find(enum user_folder which, struct path *folder, struct error *error);

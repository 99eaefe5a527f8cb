/* Where the user keeps pictures, videos and settings, as the desktop's XDG settings have it. */
#pragma once

#include "base/path.h"

enum user_folder { USER_PICTURES, USER_VIDEOS };

/* Creates the folder if it is missing. */
bool user_folder_find(enum user_folder which, struct path *folder, struct error *error);

enum user_base { USER_CONFIGURATION, USER_STATE, USER_CACHE };

/* Gives the path of camfilter's file `name`. Without such a folder it is empty, and this fails. */
bool user_folder_own_file(enum user_base base, const char *name, struct path *path);

/* Makes a leading "~/" the home folder, and has a relative name start at `folder` unless that is
 * NULL. */
bool user_folder_resolve(struct path *path, const char *folder, const char *name,
                         struct error *error);

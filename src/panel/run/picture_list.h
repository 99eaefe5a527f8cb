/* The pictures that are offered as backgrounds: those last used, and then the desktop's own. */
#pragma once

/* Up to `most` paths of files that exist, for g_strfreev(). */
char **picture_list_read(unsigned most);

/* Puts the path first, and keeps up to `most`. */
void picture_list_remember(const char *path, unsigned most);

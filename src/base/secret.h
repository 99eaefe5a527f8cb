/* Passwords in addresses. Cameras take them before the host, in the query and in the path. */
#pragma once

#include <stdbool.h>

/* Removes the login and the query from an address, in place. Its scheme may be missing or
 * mistyped. Text that is no address stays as it is. */
void secret_hide(char *address);

/* Does the same to each word of a message, and to each passage in single quotes. */
void secret_hide_in_message(char *message);

/* Tells whether secret_hide() would remove anything from this text. */
bool secret_is_in(const char *text);

/* Passwords in addresses. Cameras take them before the host, in the query and in the path. */
#pragma once

/* Cuts every URL in `text` down to what cannot be secret, in place. One ends at any of `ends`. */
void secret_hide(char *text, const char *ends);

#include "base/secret.h"

#include <string.h>

static void cut(char *from, const char *to)
{
    memmove(from, to, strlen(to) + 1);
}

void secret_hide(char *text, const char *ends)
{
    for (char *url = text; (url = strstr(url, "://"));) {
        url += 3;
        char *end = url + strcspn(url, ends), *query = url + strcspn(url, "?=&;#");
        while (end > url && *ends && strchr("';:,", end[-1]))
            end--; /* the sentence's own */
        /* A password may hold any of the marks, so after one of them an @ tells nothing. */
        char *at = memrchr(url, '@', (size_t)(end - url));
        if (at && at > query) {
            cut(url, end);
            continue;
        }
        if (query < end)
            cut(query, end);
        if (at)
            cut(url, at + 1);
    }
}

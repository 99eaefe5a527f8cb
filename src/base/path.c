#include "base/path.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

bool path_print(struct path *path, struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path->text, sizeof path->text, format, arguments);
    va_end(arguments);
    return length < (int)sizeof path->text ||
           error_fail(error, "the name '%.60s...' is too long; use a shorter one", path->text);
}

bool path_join(struct path *path, const char *folder, const char *name, struct error *error)
{
    return path_print(path, error, "%s%s%s", folder, *path_name(folder) ? "/" : "", name);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

struct path path_folder(const char *path)
{
    struct path folder = {"."};
    if (path_name(path) > path)
        snprintf(folder.text, sizeof folder.text, "%.*s", (int)(path_name(path) - path), path);
    return folder;
}

bool path_has_extension(const char *path, const char *extensions)
{
    const char *own = path_extension(path);
    while (*extensions) {
        size_t length = strcspn(extensions, " ");
        if (strlen(own) == length && strncasecmp(own, extensions, length) == 0)
            return true;
        extensions += length + (extensions[length] == ' ');
    }
    return false;
}

bool path_is_url(const char *path)
{
    const char *end = path;
    while (isalnum((unsigned char)*end))
        end++;
    return end > path && strncmp(end, "://", 3) == 0;
}

bool path_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_make_folder(const char *path, struct error *error)
{
    struct path part;
    if (!path_print(&part, error, "%s/", path))
        return false;
    for (char *slash = part.text; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (!path_is_folder(part.text) && mkdir(part.text, 0777) != 0 && !path_is_folder(part.text))
            return error_fail(error, "cannot create the folder '%s': %s; choose another place",
                              part.text, strerror(errno));
    }
    return true;
}

/* Skips a number, and gives its digits without leading zeros. */
static const char *take_number(const char **text, size_t *length)
{
    const char *digits = *text + strspn(*text, "0");
    *length = strspn(digits, "0123456789");
    *text = digits + *length;
    return digits;
}

static int compare_next(const char **a, const char **b)
{
    if (!isdigit((unsigned char)**a) || !isdigit((unsigned char)**b))
        return strncasecmp((*a)++, (*b)++, 1);
    size_t a_length, b_length;
    const char *a_digits = take_number(a, &a_length), *b_digits = take_number(b, &b_length);
    return a_length != b_length ? (int)a_length - (int)b_length
                                : memcmp(a_digits, b_digits, a_length);
}

int path_compare_naturally(const char *a, const char *b)
{
    /* Extensions count last, so that "a.png" comes before "a (2).png". */
    const char *a_rest = a, *a_end = path_extension(a), *b_rest = b, *b_end = path_extension(b);
    int order = 0;
    while (order == 0 && a_rest < a_end && b_rest < b_end)
        order = compare_next(&a_rest, &b_rest);
    if (order == 0)
        order = (a_rest < a_end) - (b_rest < b_end);
    return order != 0 ? order : strcmp(a, b);
}

#include "filter/ffmpeg_names.h"

#include "base/numbers.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* The first that fits counts. Each # is a number, and * is whatever follows. */
static const struct {
    const char *theirs, *ours;
} forms[] = {
    {"gblur", "gaussian=sigma=0.5"},
    {"gblur=#", "gaussian=sigma=#"},
    {"gblur=*", "gaussian=*"},
    {"scale=#:#*", "resize=#x#*"},
    {"scale=w=#:h=#*", "resize=#x#*"},
    {"scale*", "resize*"},
    {"crop=#:#*", "crop=#x#*"},
    {"crop=w=#:h=#*", "crop=#x#*"},
    {"hflip", "flip=h"},
    {"vflip", "flip=v"},
    {"format=gray", "gray"},
    {"null", "none"},
};

struct stretch {
    const char *start;
    int length;
};

static const char *skip_spaces(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

/* How much of `text` the first letter of `form` stands for; negative if it cannot. */
static int stretch_length(const char *form, const char *text)
{
    if (!strchr("#*", *form))
        return strncasecmp(text, form, 1) == 0 ? 1 : -1;
    int digits = (int)strspn(text, "-.0123456789");
    if (*form == '#')
        return digits > 0 ? digits : -1;
    /* What follows a name starts with a sign, or the name is another. */
    return isalnum((unsigned char)*text) && form[-1] != '=' ? -1 : (int)strlen(text);
}

static bool fits(const char *form, const char *text, struct stretch *parts)
{
    for (text = skip_spaces(text); *form; form++) {
        int length = stretch_length(form, text);
        if (length < 0)
            return false;
        if (strchr("#*", *form))
            *parts++ = (struct stretch){text, length};
        text = skip_spaces(text + length);
    }
    return *text == '\0';
}

bool ffmpeg_names_translate(const char *theirs, char *ours, size_t capacity)
{
    for (int i = 0; i < COUNT_OF(forms); i++) {
        struct stretch parts[3] = {0}, *part = parts;
        if (!fits(forms[i].theirs, theirs, parts))
            continue;
        *ours = '\0';
        for (const char *letter = forms[i].ours; *letter; letter++) {
            struct stretch next = strchr("#*", *letter) ? *part++ : (struct stretch){letter, 1};
            text_append(ours, capacity, "%.*s", next.length, next.start);
        }
        return true;
    }
    return false;
}

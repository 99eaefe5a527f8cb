#include "filter/ffmpeg_names.h"

#include "base/numbers.h"
#include "base/text.h"
#include "filter/chain.h"
#include "filter/ffmpeg_eq.h"
#include "filter/size_value.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The first that fits counts. Each # is a number, and * is whatever follows. */
static const struct {
    const char *theirs, *ours;
    bool only_shapes; /* it fits only where its two numbers are like 16:9 */
} forms[] = {
    {"gblur", "gaussian=sigma=0.5", false},
    {"gblur=#", "gaussian=sigma=#", false},
    {"gblur=*", "gaussian=*", false},
    {"scale=#:#*", "resize=#x#*", false},
    {"scale=w=#:h=#*", "resize=#x#*", false},
    {"scale*", "resize*", false},
    {"crop=#:#", "crop=#/#", true},
    {"crop=size=#:#", "crop=#/#", true},
    {"crop=#:#:x=*", "crop=#/#:x=*", true},
    {"crop=#:#:y=*", "crop=#/#:y=*", true},
    {"resize=#:#*", "resize=#x#*", false},
    {"crop=#:#*", "crop=#x#*", false},
    {"crop=w=#:h=#*", "crop=#x#*", false},
    {"transpose", "rotate=90,flip=h", false},
    {"transpose=0", "rotate=90,flip=h", false},
    {"transpose=cclock_flip", "rotate=90,flip=h", false},
    {"transpose=1", "rotate=90", false},
    {"transpose=clock", "rotate=90", false},
    {"transpose=2", "rotate=270", false},
    {"transpose=cclock", "rotate=270", false},
    {"transpose=3", "rotate=90,flip=v", false},
    {"transpose=clock_flip", "rotate=90,flip=v", false},
    {"lut3d=*", "lut=*", false},
    {"lut1d=*", "lut=*", false},
    {"hflip", "flip=h", false},
    {"vflip", "flip=v", false},
    {"format=gray", "gray", false},
    {"null", "none", false},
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
static int stretch_length(const char *form, char before, const char *text)
{
    if (!strchr("#*", *form))
        return strncasecmp(text, form, 1) == 0 ? 1 : -1;
    int digits = (int)strspn(text, "-.0123456789");
    if (*form == '#')
        return digits > 0 ? digits : -1;
    /* What follows a name starts with a sign, or the name is another. */
    return isalnum((unsigned char)*text) && before != '=' ? -1 : (int)strlen(text);
}

static bool fits(const char *form, const char *text, struct stretch *parts)
{
    text = skip_spaces(text);
    for (char before = '\0'; *form; before = *form++) {
        int length = stretch_length(form, before, text);
        if (length < 0)
            return false;
        if (strchr("#*", *form))
            *parts++ = (struct stretch){text, length};
        text = skip_spaces(text + length);
    }
    return *text == '\0';
}

static bool translate_form(const char *theirs, char *ours, size_t capacity)
{
    for (int i = 0; i < COUNT_OF(forms); i++) {
        struct stretch parts[3] = {{"", 0}, {"", 0}, {"", 0}}, *part = parts;
        if (!fits(forms[i].theirs, theirs, parts) ||
            (forms[i].only_shapes && !size_value_is_usual_shape(strtod(parts[0].start, NULL),
                                                                strtod(parts[1].start, NULL))))
            continue;
        *ours = '\0';
        for (const char *letter = forms[i].ours; *letter; letter++) {
            struct stretch next = strchr("#*", *letter) && part < parts + COUNT_OF(parts)
                                      ? *part++
                                      : (struct stretch){letter, 1};
            text_append(ours, capacity, "%.*s", next.length, next.start);
        }
        return true;
    }
    return false;
}

/* Ours is ffmpeg's default for each kind of table, and trilinear differs little from that. */
static void drop_interpolation(char *ours)
{
    static const char *const usual[] = {"interp=tetrahedral", "interp=trilinear", "interp=linear",
                                        "tetrahedral",        "trilinear",        NULL};
    char *last = strrchr(ours, ':');
    if (last && text_is_among(last + 1, usual))
        *last = '\0';
}

bool ffmpeg_names_translate(const char *theirs, char *ours, size_t capacity)
{
    struct stretch parts[3] = {{"", 0}};
    if (fits("eq", theirs, parts) || fits("eq=*", theirs, parts)) {
        ffmpeg_eq_translate(parts->start, ours, capacity);
        return true;
    }
    if (fits("transpose=dir=*", theirs, parts)) {
        char shorter[CHAIN_TEXT];
        snprintf(shorter, sizeof shorter, "transpose=%s", parts->start);
        return translate_form(shorter, ours, capacity);
    }
    if (!translate_form(theirs, ours, capacity))
        return false;
    if (strncmp(ours, "lut=", strlen("lut=")) == 0)
        drop_interpolation(ours);
    return true;
}

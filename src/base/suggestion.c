#include "base/suggestion.h"

#include "base/numbers.h"
#include "base/text.h"

#include <string.h>
#include <strings.h>

void suggestion_consider(struct suggestion *suggestion, const char *spelling, const char *name)
{
    size_t typed = strlen(suggestion->typed);
    bool begins_it = typed >= 3 && strncasecmp(suggestion->typed, spelling, typed) == 0;
    int distance = begins_it ? 1 : text_distance(suggestion->typed, spelling);
    if (distance <= min_int(2, (int)typed / 2) &&
        (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = name;
        suggestion->distance = distance;
    }
    if (spelling == name)
        text_append(suggestion->known, sizeof suggestion->known, "%s%s",
                    *suggestion->known ? ", " : "", name);
}

bool suggestion_refuse(const struct suggestion *suggestion, const char *what, struct error *error)
{
    if (suggestion->nearest)
        return error_usage(error, "%s '%s'; did you mean '%s'?", what, suggestion->typed,
                           suggestion->nearest);
    if (!*suggestion->known)
        return error_usage(error, "%s '%s'; it takes none", what, suggestion->typed);
    return error_usage(error, "%s '%s'; use one of: %s", what, suggestion->typed,
                       suggestion->known);
}

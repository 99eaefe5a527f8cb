#include "sink/sound/choice.h"

#include <string.h>
#include <strings.h>

const struct pulse_source *choice_of_default(const struct pulse_source *sources, int count)
{
    const struct pulse_source *last = NULL;
    int microphones = 0;
    for (const struct pulse_source *source = sources; source < sources + count; source++) {
        if (source->is_monitor)
            continue;
        if (source->is_default)
            return source;
        last = source;
        microphones++;
    }
    return microphones == 1 ? last : NULL;
}

const struct pulse_source *choice_of_name(const struct pulse_source *sources, int count,
                                          const char *name)
{
    const struct pulse_source *found = NULL;
    for (const struct pulse_source *source = sources; source < sources + count; source++) {
        if (strcmp(source->name, name) == 0)
            return source;
        if (!found && !source->is_monitor && strcasecmp(source->description, name) == 0)
            found = source;
    }
    return found;
}

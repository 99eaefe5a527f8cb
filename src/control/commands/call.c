#include "control/commands/call.h"

#include <stdarg.h>
#include <strings.h>

bool call_say(struct call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(call->message, sizeof call->message, format, arguments);
    va_end(arguments);
    notices_flash(&call->controller->pipeline->params.outcome->notices, call->message);
    return true;
}

bool call_read_switch(const struct call *call, bool *on, struct error *error)
{
    const char *word = call->arguments[0];
    *on = word ? strcasecmp(word, "on") == 0 : !*on;
    return !word || *on || strcasecmp(word, "off") == 0 ||
           error_usage(
               error, "'%.80s' is neither on nor off; give one of those, or nothing to switch over",
               word);
}

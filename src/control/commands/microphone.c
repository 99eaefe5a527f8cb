/* The command that switches the sound of recordings. */
#include "control/commands/call.h"

bool command_microphone(struct call *call, struct error *error)
{
    struct microphone *microphone = &call->controller->microphone;
    const char *opposite = microphone_is_on(microphone) ? "off" : "on";
    if (!microphone_choose(microphone, call->arguments[0] ? call->arguments[0] : opposite, false,
                           error))
        return false;
    struct microphone_state state = microphone_state(microphone);
    if (!state.on)
        return call_say(call, "the microphone is off, so recordings are silent");
    call->awaited = AWAIT_MICROPHONE;
    if (state.silent_recordings > 0)
        return call_say(call, "this recording began without a microphone and stays silent; stop "
                              "it and start another to have sound");
    return call_say(call, "the microphone '%s' is on for recordings", state.name);
}

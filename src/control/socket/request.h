/* One line from a client, such as {"command": ["toggle", "denoise"], "request_id": 7}. */
#pragma once

#include "control/commands/call.h"

enum { REQUEST_BYTES = 16 << 10 }; /* with its line end */

/* All texts point into `root`. */
struct request {
    cJSON *root;
    const cJSON *id; /* for the reply to repeat; may be NULL */
    const char *name;
};

/* Sets the call's arguments and folder. `line` has a NUL after its `bytes`. Delete the request's
 * root afterwards, also after a failure. */
bool request_parse(struct request *request, const char *line, size_t bytes, struct call *call,
                   struct error *error);

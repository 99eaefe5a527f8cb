/* A connection to a run's socket, which never blocks. */
#pragma once

#include "panel/run/json.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct connection;

/* `message` is NULL once the connection has ended. */
typedef void message_handler(void *data, const cJSON *message);

/* NULL unless a program of this user listens there. `on_event` may be NULL. */
struct connection *connection_open(const char *path, message_handler *on_event, void *data);

/* The handler is called exactly once, and never from within this call. */
void connection_ask(struct connection *connection, const char *const *words,
                    message_handler *on_reply, void *data);

/* The handlers learn of it later, as when the run has closed it, and then it frees itself. */
void connection_close(struct connection *connection);

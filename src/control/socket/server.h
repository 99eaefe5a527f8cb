/* Serves commands on a Unix socket, as lines of JSON. It never waits for a client. Main thread. */
#pragma once

#include "control/socket/request.h"

enum { SERVER_CLIENTS = 32 };

/* A zeroed one serves nobody. */
struct server {
    struct controller *controller;
    struct path path;
    int listener;
    struct client *clients[SERVER_CLIENTS];
    cJSON *told;      /* the status as subscribers have it */
    double last_look; /* at the status */
    bool commanded;   /* since then */
};

/* `path` is NULL for the first free one in the user's runtime folder. */
bool server_open(struct server *server, struct controller *controller, const char *path,
                 struct error *error);
/* Takes no more clients, so that another run can have the path. */
void server_stop_listening(struct server *server);
/* Answers the clients that still wait. Call it once all files are finished. */
void server_close(struct server *server);

/* One turn of the main loop. Returns when to call it again at the latest. */
double server_serve(struct server *server);

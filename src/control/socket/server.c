#include "control/socket/server.h"

#include "base/clock.h"
#include "base/system.h"
#include "control/commands/status.h"
#include "control/commands/table.h"
#include "control/socket/address.h"
#include "control/socket/outbox.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Nothing wakes the main thread when a program starts to read the virtual camera. */
static const double readers_seconds = 0.5;
/* Each frame of a window wakes it, so it looks for other changes than a command's less often. */
static const double look_seconds = 0.1;
enum { HALF_SENT_SECONDS = 10 };

struct client {
    int descriptor;
    char input[REQUEST_BYTES + 1];
    size_t bytes;
    double last_heard;
    struct outbox outbox;
    bool input_ended, subscribed, dropped;
    struct call call; /* the last one, whose reply may be waiting */
    cJSON *id;
};

/* Deletes the message. A client that does not read is dropped. */
static void send_line(struct client *client, cJSON *message)
{
    char *text = cJSON_PrintUnformatted(message);
    client->dropped |= !text || !outbox_send_line(&client->outbox, client->descriptor, text);
    /* One that has sent its commands and left still has them carried out. */
    client->subscribed &= !client->outbox.has_left;
    cJSON_free(text);
    cJSON_Delete(message);
}

static void reply(struct client *client, enum exit_status status, const char *text)
{
    cJSON *message = cJSON_CreateObject();
    cJSON_AddItemToObject(message, "request_id", client->id);
    status_add_text(message, "error", status == EXIT_DONE ? "success" : text);
    cJSON_AddNumberToObject(message, "status", status);
    if (status == EXIT_DONE && *text)
        status_add_text(message, "message", text);
    cJSON_AddItemToObject(message, "data", client->call.data);
    send_line(client, message);
    client->id = NULL;
    client->call = (struct call){0};
}

static void refuse(struct client *client, const char *reason)
{
    reply(client, EXIT_USAGE, reason);
    client->dropped = true;
}

/* With `ended`, the run is over and there is no more to wait for. */
static void reply_if_due(struct server *server, struct client *client, bool ended)
{
    struct pipeline *pipeline = server->controller->pipeline;
    const struct call *call = &client->call;
    struct error result = {0};
    bool due = ended;
    if (call->awaited == AWAIT_CHAIN)
        due |= pipeline_build_state(pipeline, &result) != BUILD_BUSY;
    else if (call->awaited == AWAIT_MICROPHONE)
        due |= microphone_search_ended(&server->controller->microphone, &result);
    else if (call->awaited == AWAIT_END && pipeline->params.outcome->status != EXIT_DONE)
        error_set(&result, EXIT_FAILED, "the run has ended with a failure; see its messages");
    else if (call->awaited != AWAIT_END)
        due |= recorder_progress(&pipeline->recorder, call->job, &result) >=
               (call->awaited == AWAIT_FILE ? RECORDER_ENDED : RECORDER_WRITING);
    if (due)
        reply(client, result.status, *result.text ? result.text : call->message);
}

static void send_event(struct server *server, const char *name, const cJSON *data)
{
    for (int i = 0; i < SERVER_CLIENTS; i++) {
        if (!server->clients[i] || !server->clients[i]->subscribed)
            continue;
        cJSON *event = cJSON_CreateObject();
        cJSON_AddStringToObject(event, "event", name);
        cJSON_AddItemToObject(event, "data", cJSON_Duplicate(data, true));
        send_line(server->clients[i], event);
    }
}

/* An event is a member of the status that has changed, whatever changed it. Takes the status over.
 */
static void send_changes(struct server *server, cJSON *status)
{
    for (const cJSON *item = status && server->told ? status->child : NULL; item; item = item->next)
        if (!cJSON_Compare(item, cJSON_GetObjectItem(server->told, item->string), true))
            send_event(server, item->string, item);
    cJSON_Delete(server->told);
    server->told = status;
    server->last_look = clock_now();
}

/* Runs the first whole line. At the end of the input, the last line needs no line end. */
static bool run_next_command(struct server *server, struct client *client)
{
    char *end = memchr(client->input, '\n', client->bytes);
    if (!end && !(client->input_ended && client->bytes > 0))
        return false;
    size_t length = end ? (size_t)(end - client->input) : client->bytes;
    client->input[length] = '\0';
    bool blank = strspn(client->input, " \t\r") == length;
    struct request request;
    struct error error;
    client->call = (struct call){.controller = server->controller};
    bool done = request_parse(&request, client->input, length, &client->call, &error);
    client->bytes -= length + (end != NULL);
    memmove(client->input, client->input + length + 1, client->bytes);
    client->id = cJSON_Duplicate(request.id, false);
    done = done && command_run(request.name, &client->call, &error);
    cJSON_Delete(request.root);
    server->commanded = true;
    /* Later events count from the very state that this client gets. */
    if (done && client->call.gives_state) {
        send_changes(server, cJSON_Duplicate(client->call.data, true));
        status_add_figures(client->call.data, server->controller);
    }
    client->subscribed |= done && client->call.subscribes;
    if (!done && !blank)
        reply(client, error.status, error.text);
    else if (done && client->call.awaited == AWAIT_NOTHING)
        reply(client, EXIT_DONE, client->call.message);
    return true;
}

static bool can_receive(const struct client *client)
{
    return !client->input_ended && client->bytes < REQUEST_BYTES;
}

static void receive(struct client *client)
{
    ssize_t bytes = recv(client->descriptor, client->input + client->bytes,
                         REQUEST_BYTES - client->bytes, MSG_DONTWAIT);
    client->input_ended = bytes == 0 || (bytes < 0 && errno != EAGAIN && errno != EINTR);
    if (bytes > 0) {
        client->bytes += (size_t)bytes;
        client->last_heard = clock_now();
    }
}

/* Takes one command a turn, so that no client can keep the window or the others waiting. */
static double serve_client(struct server *server, struct client *client)
{
    if (can_receive(client))
        receive(client);
    client->dropped |= !outbox_flush(&client->outbox, client->descriptor);
    if (client->outbox.bytes > 0)
        return INFINITY;
    bool ran = client->call.awaited == AWAIT_NOTHING && run_next_command(server, client);
    if (client->call.awaited != AWAIT_NOTHING)
        reply_if_due(server, client, false);
    if (client->call.awaited != AWAIT_NOTHING || client->outbox.bytes > 0)
        return INFINITY;
    if (ran || memchr(client->input, '\n', client->bytes) ||
        (client->input_ended && client->bytes > 0))
        return 0;
    double given_up = client->bytes > 0 ? client->last_heard + HALF_SENT_SECONDS : INFINITY;
    if (client->bytes == REQUEST_BYTES)
        refuse(client, "the message is over 16 KiB; send a shorter one");
    else if (clock_now() >= given_up)
        refuse(client, "the message stopped half way; end each with a line break");
    /* A subscriber may have closed only its sending side. */
    client->dropped |=
        client->input_ended &&
        (!client->subscribed || poll(&(struct pollfd){.fd = client->descriptor}, 1, 0) > 0);
    return given_up;
}

static void close_client(struct client **client)
{
    if (!*client)
        return;
    close((*client)->descriptor);
    outbox_free(&(*client)->outbox);
    cJSON_Delete((*client)->id);
    free(*client);
    *client = NULL;
}

/* A free place, or else that of the client that has been silent for longest. Subscribers go last.
 */
static struct client **place_for_client(struct server *server)
{
    struct client **chosen = server->clients;
    for (struct client **place = chosen; place < server->clients + SERVER_CLIENTS; place++) {
        if (!*place)
            return place;
        if ((*place)->subscribed == (*chosen)->subscribed
                ? (*place)->last_heard < (*chosen)->last_heard
                : (*chosen)->subscribed)
            chosen = place;
    }
    reply(*chosen, EXIT_FAILED, "there are too many clients; connect again");
    close_client(chosen);
    return chosen;
}

static void accept_client(struct server *server)
{
    int descriptor = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC);
    struct client *client =
        descriptor >= 0 && system_peer_is_self(descriptor) ? calloc(1, sizeof *client) : NULL;
    if (client) {
        client->descriptor = descriptor;
        client->last_heard = clock_now();
        *place_for_client(server) = client;
    } else if (descriptor >= 0) {
        close(descriptor);
    }
}

/* Returns when to call it again at the latest. */
static double follow_changes(struct server *server)
{
    bool wanted = false;
    for (int i = 0; i < SERVER_CLIENTS; i++)
        wanted |= server->clients[i] && server->clients[i]->subscribed;
    if (!wanted)
        return INFINITY;
    if (!server->commanded && clock_now() < server->last_look + look_seconds)
        return server->last_look + look_seconds;
    send_changes(server, status_describe(server->controller));
    server->commanded = false;
    const struct controller *controller = server->controller;
    struct notice notice = notices_latest(&controller->pipeline->params.outcome->notices);
    return fmin(*notice.text ? notice.until : INFINITY,
                destinations_camera(controller->destinations) ? clock_now() + readers_seconds
                                                              : INFINITY);
}

double server_serve(struct server *server)
{
    if (server->listener <= 0)
        return INFINITY;
    struct waiter *waiter = &server->controller->pipeline->params.outcome->waiter;
    accept_client(server);
    waiter_watch(waiter, server->listener);
    double again = INFINITY;
    for (struct client **place = server->clients; place < server->clients + SERVER_CLIENTS;
         place++) {
        if (*place && !(*place)->dropped)
            again = fmin(again, serve_client(server, *place));
        if (*place && (*place)->dropped)
            close_client(place);
        if (*place && can_receive(*place))
            waiter_watch(waiter, (*place)->descriptor);
    }
    again = fmin(again, follow_changes(server));
    for (int i = 0; i < SERVER_CLIENTS; i++)
        if (server->clients[i])
            again = fmin(again, outbox_deadline(&server->clients[i]->outbox));
    return again;
}

bool server_open(struct server *server, struct controller *controller, const char *path,
                 struct error *error)
{
    *server = (struct server){.controller = controller};
    return path_print(&server->path, error, "%s", path ? path : "") &&
           (server->listener = address_listen(&server->path, error)) > 0;
}

void server_stop_listening(struct server *server)
{
    if (server->listener <= 0)
        return;
    unlink(server->path.text);
    close(server->listener);
    server->listener = 0;
}

void server_close(struct server *server)
{
    server_stop_listening(server);
    send_event(server, "quit", NULL);
    for (struct client **place = server->clients; place < server->clients + SERVER_CLIENTS;
         place++) {
        if (*place && (*place)->call.awaited != AWAIT_NOTHING)
            reply_if_due(server, *place, true);
        close_client(place);
    }
    cJSON_Delete(server->told);
    server->told = NULL;
}

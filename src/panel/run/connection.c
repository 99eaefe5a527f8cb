#include "panel/run/connection.h"

#include <gio/gio.h>
#include <gio/gunixsocketaddress.h>
#include <unistd.h>

struct handler {
    message_handler *call;
    void *data;
};

struct connection {
    GSocketConnection *stream;
    GDataInputStream *lines;
    GCancellable *closing;
    struct handler events;
    GQueue askers; /* of `struct handler`, since replies come in order */
};

static void pass_reply(struct connection *connection, const cJSON *reply)
{
    g_autofree struct handler *asker = g_queue_pop_head(&connection->askers);
    if (asker)
        asker->call(asker->data, reply);
}

static void finish(struct connection *connection)
{
    if (connection->events.call)
        connection->events.call(connection->events.data, NULL);
    while (connection->askers.length > 0)
        pass_reply(connection, NULL);
    g_object_unref(connection->lines);
    g_object_unref(connection->stream);
    g_object_unref(connection->closing);
    g_free(connection);
}

static void read_next(struct connection *connection);

static void on_line(GObject *lines, GAsyncResult *result, void *data)
{
    struct connection *connection = data;
    g_autofree char *line =
        g_data_input_stream_read_line_finish(G_DATA_INPUT_STREAM(lines), result, NULL, NULL);
    g_autoptr(cJSON) message = json_parse(line);
    if (!message) {
        finish(connection);
        return;
    }
    if (!json_get(message, "event"))
        pass_reply(connection, message);
    else if (connection->events.call)
        connection->events.call(connection->events.data, message);
    read_next(connection);
}

static void read_next(struct connection *connection)
{
    g_data_input_stream_read_line_async(connection->lines, G_PRIORITY_DEFAULT, connection->closing,
                                        on_line, connection);
}

static bool connect_to_own(GSocket *socket, const char *path)
{
    g_autoptr(GSocketAddress) address = g_unix_socket_address_new(path);
    g_socket_set_blocking(socket, FALSE);
    if (!g_socket_connect(socket, address, NULL, NULL))
        return false;
    g_autoptr(GCredentials) peer = g_socket_get_credentials(socket, NULL);
    return peer && g_credentials_get_unix_user(peer, NULL) == geteuid();
}

struct connection *connection_open(const char *path, message_handler *on_event, void *data)
{
    g_autoptr(GSocket) socket =
        g_socket_new(G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_DEFAULT, NULL);
    if (!socket || !connect_to_own(socket, path))
        return NULL;
    struct connection *connection = g_new0(struct connection, 1);
    connection->stream = g_socket_connection_factory_create_connection(socket);
    connection->lines =
        g_data_input_stream_new(g_io_stream_get_input_stream(G_IO_STREAM(connection->stream)));
    connection->closing = g_cancellable_new();
    connection->events = (struct handler){on_event, data};
    read_next(connection);
    return connection;
}

void connection_ask(struct connection *connection, const char *const *words,
                    message_handler *on_reply, void *data)
{
    g_queue_push_tail(&connection->askers,
                      g_memdup2(&(struct handler){on_reply, data}, sizeof(struct handler)));
    g_autoptr(cJSON) request = cJSON_CreateObject();
    cJSON_AddItemToObject(request, "command",
                          cJSON_CreateStringArray(words, (int)g_strv_length((char **)words)));
    g_autofree char *text = json_print(request);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    GSocket *socket = g_socket_connection_get_socket(connection->stream);
    if (g_socket_send(socket, line, strlen(line), NULL, NULL) != (gssize)strlen(line))
        connection_close(connection);
}

void connection_close(struct connection *connection)
{
    g_cancellable_cancel(connection->closing);
}

#include "control/socket/client.h"

#include "base/text.h"
#include "control/commands/table.h"
#include "control/socket/address.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* A reply may wait for a filter to be built. */
enum { REPLY_SECONDS = 120, STATUS_SECONDS = 2 };

static FILE *connect_to(const char *path)
{
    int descriptor = address_connect(path);
    FILE *connection =
        descriptor >= 0 && fcntl(descriptor, F_SETFL, 0) == 0 ? fdopen(descriptor, "r") : NULL;
    if (!connection && descriptor >= 0)
        close(descriptor);
    return connection;
}

/* NULL at the end, and after that many seconds unless they are 0. */
static cJSON *receive(FILE *connection, int seconds)
{
    setsockopt(fileno(connection), SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){seconds, 0},
               sizeof(struct timeval));
    char *line = NULL;
    cJSON *message = getline(&line, &(size_t){0}, connection) > 0 ? cJSON_Parse(line) : NULL;
    free(line);
    return message;
}

static const char *text_in(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(object, name));
    return text ? text : "";
}

/* The reply to a command that has succeeded, for cJSON_Delete(); or NULL. */
static cJSON *ask(FILE *connection, const char *const *words, int count, int seconds,
                  struct error *error)
{
    cJSON *request = cJSON_CreateObject();
    cJSON_AddItemToObject(request, "command", cJSON_CreateStringArray(words, count));
    struct path folder;
    if (getcwd(folder.text, sizeof folder.text))
        cJSON_AddStringToObject(request, "folder", folder.text);
    char *text = cJSON_PrintUnformatted(request);
    cJSON_Delete(request);
    size_t bytes = text ? strlen(text) + 1 : 0;
    if (text) {
        text[bytes - 1] = '\n';
        send(fileno(connection), text, bytes, MSG_NOSIGNAL);
    }
    cJSON_free(text);

    cJSON *reply = text ? receive(connection, seconds) : NULL;
    double status = cJSON_GetNumberValue(cJSON_GetObjectItem(reply, "status"));
    if (status == EXIT_DONE)
        return reply;
    error_set(error, status == EXIT_USAGE ? EXIT_USAGE : EXIT_FAILED, "%s",
              reply ? text_in(reply, "error")
                    : "camfilter did not answer; see whether it still runs");
    cJSON_Delete(reply);
    return NULL;
}

static cJSON *ask_status(FILE *connection)
{
    struct error ignored;
    cJSON *reply = ask(connection, (const char *[]){"status"}, 1, STATUS_SECONDS, &ignored);
    cJSON *status = cJSON_DetachItemFromObject(reply, "data");
    cJSON_Delete(reply);
    return status;
}

/* Moves on to the next number at which a run listens, and connects to that. */
static FILE *connect_next(int *number, struct path *path, struct error *error)
{
    FILE *connection = NULL;
    while (!connection && ++*number <= ADDRESS_MAX_RUNS && address_numbered(*number, path, error))
        connection = connect_to(path->text);
    return connection;
}

static void refuse_several(struct error *error)
{
    error_set(error, EXIT_USAGE, "several runs are listening; choose one with");
    struct path path;
    FILE *connection;
    for (int number = 0, count = 0; (connection = connect_next(&number, &path, error)); count++) {
        cJSON *status = ask_status(connection);
        text_append(error->text, sizeof error->text, "%s --socket %s (%s, %s)", count ? " or" : "",
                    path.text, text_in(cJSON_GetObjectItem(status, "source"), "name"),
                    text_in(status, "chain"));
        cJSON_Delete(status);
        fclose(connection);
    }
}

static FILE *connect_to_run(const char *named, struct error *error)
{
    FILE *connection = named ? connect_to(named) : NULL;
    if (named && !connection)
        error_set(error, EXIT_FAILED,
                  "no camfilter of yours listens at '%s' (%s); check the path, or start one with "
                  "that --socket",
                  named, strerror(errno));
    if (named)
        return connection;
    error_set(error, EXIT_FAILED,
              "no camfilter is running live; start one, as in: camfilter -o virtual");
    struct path path;
    int number = 0;
    connection = connect_next(&number, &path, error);
    FILE *second = connection ? connect_next(&number, &path, error) : NULL;
    if (!second)
        return connection;
    fclose(connection);
    fclose(second);
    refuse_several(error);
    return NULL;
}

/* A run that began before the desktop did has yet to learn where windows go. */
static int add_display(const char **words)
{
    int count = 0;
    const char *display = getenv("DISPLAY"), *authority = getenv("XAUTHORITY");
    if (display && *display)
        words[count++] = display;
    if (count > 0 && authority)
        words[count++] = authority;
    return count;
}

static bool print_json(const cJSON *item, bool in_one_line)
{
    char *text = in_one_line ? cJSON_PrintUnformatted(item) : cJSON_Print(item);
    bool printed = text && puts(text) >= 0 && fflush(stdout) == 0;
    cJSON_free(text);
    return printed;
}

static void print_events(FILE *connection)
{
    for (bool printed = true; printed;) {
        cJSON *event = receive(connection, 0);
        printed = event && print_json(event, true);
        cJSON_Delete(event);
    }
}

bool client_send(const struct options *options, struct error *error)
{
    const struct command *command = command_find(options->send, options->send_count, error);
    FILE *connection = command ? connect_to_run(options->socket, error) : NULL;
    if (!connection)
        return false;
    const char *words[CALL_MAX_ARGUMENTS + 1] = {options->send};
    memcpy(words + 1, options->send_arguments, (size_t)options->send_count * sizeof *words);
    int count = 1 + options->send_count;
    if (command->run == command_window && count == 1)
        count += add_display(words + 1);
    cJSON *reply = ask(connection, words, count, REPLY_SECONDS, error);
    const cJSON *data = cJSON_GetObjectItem(reply, "data");
    if (data)
        print_json(data, command->run == command_events);
    else if (*text_in(reply, "message") && !options->quiet)
        puts(text_in(reply, "message"));
    if (reply && command->run == command_events)
        print_events(connection);
    bool done = reply != NULL;
    cJSON_Delete(reply);
    fclose(connection);
    return done;
}

bool client_show_camera_window(const struct log *log)
{
    const char *words[3] = {"window"};
    int count = 1 + add_display(words + 1);
    struct path path;
    struct error error;
    cJSON *reply = NULL;
    FILE *connection;
    for (int number = 0;
         count > 1 && !reply && (connection = connect_next(&number, &path, &error));) {
        cJSON *status = ask_status(connection);
        if (cJSON_IsTrue(cJSON_GetObjectItem(cJSON_GetObjectItem(status, "source"), "camera"))) {
            reply = ask(connection, words, count, REPLY_SECONDS, &error);
            log_write(log, LOG_NOTICE, "camfilter is running already; %s",
                      reply ? "that run's window is open" : error.text);
        }
        cJSON_Delete(status);
        fclose(connection);
    }
    bool shown = reply != NULL;
    cJSON_Delete(reply);
    return shown;
}

#include "panel/run/run.h"

#include "control/socket/address.h"

#include <sys/stat.h>

/* A socket appears a moment before its run listens, and a camera's changes come in bursts. */
enum { SEARCH_MILLISECONDS = 200, LIST_MILLISECONDS = 300 };

struct follower {
    struct run *run;
    void *widget, *data;
    show_function *show;
    GHook *hook;
};

struct run *run_new(void)
{
    struct run *run = g_new0(struct run, 1);
    g_hook_list_init(&run->followers, sizeof(GHook));
    run->senders = g_hash_table_new(NULL, NULL);
    return run;
}

static void show_follower(GHook *hook, void *unused)
{
    (void)unused;
    struct follower *follower = hook->data;
    if (!g_hash_table_contains(follower->run->senders, follower->widget))
        follower->show(follower->data);
}

static void drop_follower(void *data, GObject *widget)
{
    (void)widget;
    struct follower *follower = data;
    g_hook_destroy_link(&follower->run->followers, follower->hook);
}

/* A follower that is added during run_show() is shown by that same call. */
void run_follow(struct run *run, void *widget, show_function *show, void *data)
{
    GHook *hook = g_hook_alloc(&run->followers);
    hook->data =
        g_memdup2(&(struct follower){run, widget, data, show, hook}, sizeof(struct follower));
    hook->destroy = g_free;
    g_hook_append(&run->followers, hook);
    g_object_weak_ref(widget, drop_follower, hook->data);
}

void run_show(struct run *run)
{
    run->showing = true;
    g_hook_list_marshal(&run->followers, FALSE, show_follower, NULL);
    run->showing = false;
}

static void keep(struct run *run, cJSON **place, const cJSON *reply)
{
    cJSON_Delete(*place);
    *place = cJSON_Duplicate(json_get(reply, "data"), true);
    run_show(run);
}

void run_keep_status(void *data, const cJSON *reply)
{
    struct run *run = data;
    if (reply) {
        run->starting = false;
        g_clear_pointer(&run->failure, g_free);
    }
    keep(run, &run->state, reply);
}

static void on_filter_table(void *run, const cJSON *reply)
{
    keep(run, &((struct run *)run)->filter_table, reply);
}

static void on_cameras(void *run, const cJSON *reply)
{
    keep(run, &((struct run *)run)->cameras, reply);
}

static void on_controls(void *run, const cJSON *reply)
{
    keep(run, &((struct run *)run)->controls, reply);
}

static void ask(struct run *run, const char *const *words, message_handler *on_reply)
{
    if (run->connection)
        connection_ask(run->connection, words, on_reply, run);
}

void run_read_status(struct run *run)
{
    ask(run, WORDS("status"), run_keep_status);
}

void run_read_cameras(struct run *run)
{
    ask(run, WORDS("list", "cameras"), on_cameras);
}

void run_read_controls(struct run *run)
{
    ask(run, WORDS("list", "controls"), on_controls);
}

static gboolean read_lists(void *data)
{
    struct run *run = data;
    if (run->camera_is_new)
        run_read_cameras(run);
    run_read_controls(run);
    run->camera_is_new = false;
    run->list_timer = 0;
    return G_SOURCE_REMOVE;
}

static void note_source(struct run *run, const cJSON *source)
{
    const cJSON *former = json_get(run->state, "source");
    for (const char *const *name = WORDS("name", "path", "absence"); *name; name++)
        run->camera_is_new |= !json_is(former, *name, json_text(source, *name));
    g_clear_handle_id(&run->list_timer, g_source_remove);
    run->list_timer = g_timeout_add(LIST_MILLISECONDS, read_lists, run);
}

static void search_soon(struct run *run);

static void tell_news(struct run *run, const char *news)
{
    if (*news)
        run->say(run->say_data, news, false);
}

static void on_event(void *data, const cJSON *event)
{
    struct run *run = data;
    const char *name = json_text(event, "event");
    if (!event) {
        run->connection = NULL;
        g_clear_pointer(&run->state, cJSON_Delete);
        g_clear_pointer(&run->cameras, cJSON_Delete);
        g_clear_pointer(&run->controls, cJSON_Delete);
        search_soon(run);
    } else if (run->state) {
        if (g_str_equal(name, "source"))
            note_source(run, json_get(event, "data"));
        if (g_str_equal(name, "news"))
            tell_news(run, json_text(event, "data"));
        cJSON_DeleteItemFromObjectCaseSensitive(run->state, name);
        cJSON_AddItemToObject(run->state, name, cJSON_Duplicate(json_get(event, "data"), true));
    }
    run_show(run);
}

static char *socket_folder(const struct run *run)
{
    return run->named_socket ? g_path_get_dirname(run->named_socket)
                             : g_build_filename(g_get_user_runtime_dir(), "camfilter", NULL);
}

static char *numbered_socket(const struct run *run, int number)
{
    g_autofree char *folder = socket_folder(run);
    return g_strdup_printf("%s/%d.sock", folder, number);
}

static bool later_run_listens(const struct run *run)
{
    struct connection *other = NULL;
    for (int number = run->number + 1; number <= ADDRESS_MAX_RUNS && !other; number++) {
        g_autofree char *socket = numbered_socket(run, number);
        other = connection_open(socket, NULL, NULL);
    }
    if (other)
        connection_close(other);
    return other != NULL;
}

/* A run that filters a stream for some script is not the one that a caller means. */
static void on_first_state(void *data, const cJSON *reply)
{
    struct run *run = data;
    bool has_camera = json_true(json_get(json_get(reply, "data"), "source"), "camera");
    if (reply && !has_camera && !run->named_socket && later_run_listens(run)) {
        run->numbers_passed = run->number;
        connection_close(run->connection);
    } else {
        run_keep_status(run, reply);
        /* A run that has just started may have missed something of last time. */
        tell_news(run, json_text(run->state, "news"));
    }
}

static void search(struct run *run)
{
    int first = run->named_socket ? ADDRESS_MAX_RUNS : run->numbers_passed + 1;
    for (int number = first; number <= ADDRESS_MAX_RUNS && !run->connection; number++) {
        g_free(run->socket);
        run->socket =
            run->named_socket ? g_strdup(run->named_socket) : numbered_socket(run, number);
        run->number = number;
        if (!(run->connection = connection_open(run->socket, on_event, run)))
            continue;
        ask(run, WORDS("list", "filters"), on_filter_table);
        ask(run, WORDS("events"), on_first_state);
        run_read_cameras(run);
        run_read_controls(run);
    }
    run->numbers_passed = 0;
}

static gboolean search_now(void *data)
{
    struct run *run = data;
    run->search_timer = 0;
    search(run);
    return G_SOURCE_REMOVE;
}

static void search_soon(struct run *run)
{
    if (run->connection)
        return;
    g_clear_handle_id(&run->search_timer, g_source_remove);
    run->search_timer = g_timeout_add(SEARCH_MILLISECONDS, search_now, run);
}

void run_attach(struct run *run, const char *socket)
{
    g_free(run->named_socket);
    run->named_socket = g_strdup(socket);
    g_autofree char *folder = socket_folder(run);
    /* GIO would have to poll for a folder that is missing. */
    if (!socket)
        mkdir(folder, S_IRWXU);
    g_autoptr(GFile) file = g_file_new_for_path(folder);
    g_clear_object(&run->monitor);
    if ((run->monitor = g_file_monitor_directory(file, G_FILE_MONITOR_NONE, NULL, NULL)))
        g_signal_connect_swapped(run->monitor, "changed", G_CALLBACK(search_soon), run);
    if (run->connection && socket && !g_str_equal(socket, run->socket))
        connection_close(run->connection);
    search(run);
}

const cJSON *run_filter(const struct run *run, const char *name)
{
    return json_get(json_find(json_get(run->state, "filters"), "name", name), "values");
}

/* The state has a loopback node's path, "the PipeWire camera NAME", or both. */
const char *run_virtual_name(const struct run *run)
{
    const char *text = json_text(json_get(run->state, "virtual"), "name");
    g_autofree char *path = g_strndup(text, strcspn(text, " "));
    const cJSON *node = json_find(run->cameras, "path", path);
    const char *space = strrchr(text, ' ');
    return node ? json_text(node, "name") : space ? space + 1 : "camfilter";
}

bool run_has_usable_camera(const struct run *run)
{
    FOR_JSON (camera, run->cameras)
        if (json_true(camera, "chosen") ||
            !(json_true(camera, "virtual") || json_true(camera, "infrared")))
            return true;
    return false;
}

bool run_offers(const struct run *run, const char *name)
{
    return !cJSON_IsFalse(json_get(json_find(run->filter_table, "name", name), "usable"));
}

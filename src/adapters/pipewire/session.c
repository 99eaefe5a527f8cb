#include "adapters/pipewire/session.h"

#include <errno.h>
#include <pipewire/extensions/metadata.h>
#include <stdlib.h>

enum { ANSWER_SECONDS = 5 };

static void announce_change(struct pipewire_session *session)
{
    pw_thread_loop_signal(session->loop, false);
    if (session->changed)
        session->changed(session->owner);
}

static void on_info(void *data, const struct pw_core_info *info)
{
    struct pipewire_session *session = data;
    snprintf(session->version, sizeof session->version, "%s", info->version);
}

static void on_done(void *data, uint32_t id, int sequence)
{
    struct pipewire_session *session = data;
    if (id != PW_ID_CORE || sequence != session->question || session->state != SESSION_ASKING)
        return;
    session->state = SESSION_READY;
    announce_change(session);
}

static void on_error(void *data, uint32_t id, int sequence, int code, const char *message)
{
    (void)sequence, (void)message;
    struct pipewire_session *session = data;
    if (id != PW_ID_CORE || (code != -EPIPE && code != -ECONNRESET))
        return;
    session->state = SESSION_CLOSED;
    announce_change(session);
}

static void add_node(struct pipewire_session *session, uint32_t id, const struct spa_dict *props)
{
    const char *name = spa_dict_lookup(props, PW_KEY_NODE_NAME);
    struct session_node *node = calloc(1, sizeof *node);
    if (!node)
        return;
    node->id = id;
    spa_atou64(spa_dict_lookup(props, PW_KEY_OBJECT_SERIAL), &node->serial, 10);
    snprintf(node->name, sizeof node->name, "%s", name ? name : "");
    spa_list_append(&session->nodes, &node->link);
    announce_change(session);
}

static void on_global(void *data, uint32_t id, uint32_t permissions, const char *type,
                      uint32_t version, const struct spa_dict *props)
{
    (void)permissions, (void)version;
    struct pipewire_session *session = data;
    if (!props)
        return;
    if (spa_streq(type, PW_TYPE_INTERFACE_Metadata) &&
        spa_streq(spa_dict_lookup(props, PW_KEY_METADATA_NAME), "default"))
        session->manager = id;
    if (spa_streq(type, PW_TYPE_INTERFACE_Node) &&
        spa_streq(spa_dict_lookup(props, PW_KEY_MEDIA_CLASS), "Video/Source"))
        add_node(session, id, props);
}

/* Called with SPA_ID_INVALID, this forgets all nodes and the session manager. */
static void on_global_remove(void *data, uint32_t id)
{
    struct pipewire_session *session = data;
    if (id == session->manager || id == SPA_ID_INVALID)
        session->manager = 0;
    struct session_node *node, *next;
    spa_list_for_each_safe (node, next, &session->nodes, link) {
        if (id == node->id || id == SPA_ID_INVALID) {
            spa_list_remove(&node->link);
            free(node);
        }
    }
}

static void disconnect(struct pipewire_session *session)
{
    if (session->registry) {
        spa_hook_remove(&session->registry_listener);
        spa_hook_remove(&session->core_listener);
        pw_proxy_destroy((struct pw_proxy *)session->registry);
    }
    if (session->core)
        pw_core_disconnect(session->core);
    session->registry = NULL;
    session->core = NULL;
    session->state = SESSION_CLOSED;
    on_global_remove(session, SPA_ID_INVALID);
}

static void ask(struct pipewire_session *session)
{
    session->state = SESSION_ASKING;
    session->question = pw_core_sync(session->core, PW_ID_CORE, session->question);
}

bool session_connect(struct pipewire_session *session, struct error *error)
{
    static const struct pw_core_events core_events = {
        .version = PW_VERSION_CORE_EVENTS, .info = on_info, .done = on_done, .error = on_error};
    static const struct pw_registry_events registry_events = {.version = PW_VERSION_REGISTRY_EVENTS,
                                                              .global = on_global,
                                                              .global_remove = on_global_remove};
    disconnect(session);
    session->core = pw_context_connect(session->context, NULL, 0);
    if (!session->core)
        return error_fail(error, "PipeWire is not running; start it with " PIPEWIRE_REMEDY);
    session->registry = pw_core_get_registry(session->core, PW_VERSION_REGISTRY, 0);
    if (!session->registry)
        return error_memory(error);
    pw_core_add_listener(session->core, &session->core_listener, &core_events, session);
    pw_registry_add_listener(session->registry, &session->registry_listener, &registry_events,
                             session);
    ask(session);
    return true;
}

bool session_sync(struct pipewire_session *session, struct error *error)
{
    if (session->state != SESSION_CLOSED)
        ask(session);
    struct timespec deadline;
    pw_thread_loop_get_time(session->loop, &deadline, ANSWER_SECONDS * SPA_NSEC_PER_SEC);
    while (session->state == SESSION_ASKING &&
           pw_thread_loop_timed_wait_full(session->loop, &deadline) == 0)
        continue;
    return session->state == SESSION_READY ||
           error_fail(error, "PipeWire does not answer; restart it with `systemctl --user restart "
                             "pipewire wireplumber`");
}

struct pipewire_session *session_open(struct error *error)
{
    struct pipewire_session *session = error_allocate(sizeof *session, error);
    if (!session)
        return NULL;
    pw_init(NULL, NULL);
    /* Where only the library is installed, it would complain on every run that lists cameras. */
    if (!getenv("PIPEWIRE_DEBUG"))
        pw_log_set_level(SPA_LOG_LEVEL_NONE);
    spa_list_init(&session->nodes);
    session->loop = pw_thread_loop_new("pipewire", NULL);
    /* Video needs no real-time priority, which the library would ask for over D-Bus. */
    if (session->loop)
        session->context = pw_context_new(
            pw_thread_loop_get_loop(session->loop),
            pw_properties_new("module.rt", "false", "support.dbus", "false", NULL), 0);
    if (session->context && pw_thread_loop_start(session->loop) == 0)
        return session;
    error_set(error, EXIT_FAILED,
              "PipeWire's library does not start (%s); install it whole, with `sudo apt install "
              "pipewire wireplumber`",
              strerror(errno));
    session_close(session);
    return NULL;
}

void session_close(struct pipewire_session *session)
{
    if (session->loop)
        pw_thread_loop_stop(session->loop);
    disconnect(session);
    if (session->context)
        pw_context_destroy(session->context);
    if (session->loop)
        pw_thread_loop_destroy(session->loop);
    free(session);
}

#include "adapters/pipewire/publisher.h"

#include "adapters/pipewire/formats.h"
#include "adapters/pipewire/outbox.h"
#include "adapters/pipewire/session.h"
#include "base/clock.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static const double retry_seconds = 0.5;

struct pipewire_publisher {
    struct pipewire_session *session;
    struct mode mode;
    const struct log *log;
    _Atomic double last_read; /* INFINITY while it is read, and -INFINITY until then */

    /* Guarded by the session's lock. */
    struct spa_source *timer; /* runs only when the camera may have to be made again */
    struct pw_stream *stream; /* NULL while the daemon is away */
    struct spa_hook listener;
    struct outbox outbox;
    char name[PIPEWIRE_NAME];
    bool missed; /* the user has been told that the daemon is away */
};

static struct pw_loop *loop_of(const struct pipewire_publisher *publisher)
{
    return pw_thread_loop_get_loop(publisher->session->loop);
}

static void repair_after(struct pipewire_publisher *publisher, double seconds)
{
    struct timespec delay = clock_timespec(seconds);
    pw_loop_update_timer(loop_of(publisher), publisher->timer, &delay, NULL, false);
}

static void on_session_changed(void *publisher)
{
    repair_after(publisher, 1e-3);
}

static bool is_alive(struct pw_stream *stream)
{
    enum pw_stream_state state = pw_stream_get_state(stream, NULL);
    return state != PW_STREAM_STATE_ERROR && state != PW_STREAM_STATE_UNCONNECTED;
}

static void note_readers(struct pipewire_publisher *publisher, bool present)
{
    if (present || publisher->last_read == INFINITY)
        publisher->last_read = present ? INFINITY : clock_now();
}

/* The event's state can be an error of one reader's link, which leaves the stream's own alone. */
static void on_state_changed(void *data, enum pw_stream_state old, enum pw_stream_state state,
                             const char *message)
{
    (void)old, (void)state, (void)message;
    struct pipewire_publisher *publisher = data;
    note_readers(publisher,
                 pw_stream_get_state(publisher->stream, NULL) == PW_STREAM_STATE_STREAMING);
    repair_after(publisher, is_alive(publisher->stream) ? 1e-3 : retry_seconds);
}

static void withdraw(struct pipewire_publisher *publisher)
{
    if (!publisher->stream)
        return;
    spa_hook_remove(&publisher->listener);
    pw_stream_destroy(publisher->stream);
    publisher->stream = NULL;
    note_readers(publisher, false);
}

/* Tells whether a node older than `serial` has the name. */
static bool name_is_taken(const struct pipewire_publisher *publisher, uint64_t serial)
{
    const struct session_node *node;
    spa_list_for_each (node, &publisher->session->nodes, link)
        if (node->serial < serial && spa_streq(node->name, publisher->name))
            return true;
    return false;
}

/* Two camfilters that start together can take the same name. The later one then gives it up. */
static bool has_lost_name(const struct pipewire_publisher *publisher)
{
    const struct session_node *node;
    spa_list_for_each (node, &publisher->session->nodes, link)
        if (node->id == pw_stream_get_node_id(publisher->stream))
            return name_is_taken(publisher, node->serial);
    return false;
}

/* Keeps the name that it had, if that is free. */
static bool create_camera(struct pipewire_publisher *publisher, struct error *error)
{
    static const struct pw_stream_events events = {.version = PW_VERSION_STREAM_EVENTS,
                                                   .state_changed = on_state_changed};
    char *name = publisher->name, process[24];
    for (int number = 2; name_is_taken(publisher, UINT64_MAX); number++)
        snprintf(name, sizeof publisher->name, "camfilter-%d", number);
    snprintf(process, sizeof process, "%ld", (long)getpid());
    /* The portal shows browsers only the nodes with this class and this role. */
    publisher->stream = pw_stream_new(
        publisher->session->core, name,
        pw_properties_new(PW_KEY_MEDIA_CLASS, "Video/Source", PW_KEY_MEDIA_ROLE, "Camera",
                          PW_KEY_NODE_NAME, name, PW_KEY_NODE_DESCRIPTION, name, PW_KEY_NODE_NICK,
                          name, SESSION_KEY_PROCESS, process, NULL));
    if (!publisher->stream)
        return error_memory(error);
    pw_stream_add_listener(publisher->stream, &publisher->listener, &events, publisher);
    outbox_attach(&publisher->outbox, publisher->stream);

    uint8_t room[512];
    struct spa_pod_builder builder = SPA_POD_BUILDER_INIT(room, sizeof room);
    const struct spa_pod *offer = formats_offer(&builder, &publisher->mode);
    /* With RT_PROCESS the graph's cycles run on the library's data thread, and need no lock. */
    int code = pw_stream_connect(
        publisher->stream, PW_DIRECTION_OUTPUT, PW_ID_ANY,
        PW_STREAM_FLAG_DRIVER | PW_STREAM_FLAG_MAP_BUFFERS | PW_STREAM_FLAG_RT_PROCESS, &offer, 1);
    if (code >= 0)
        return true;
    withdraw(publisher);
    return error_fail(error,
                      "PipeWire refuses a new camera: %s; see `journalctl --user -u pipewire`",
                      strerror(-code));
}

/* Takes the next step towards a camera in the graph, if there is none. */
static void repair(void *data, uint64_t expirations)
{
    (void)expirations;
    struct pipewire_publisher *publisher = data;
    struct pipewire_session *session = publisher->session;
    struct error error;
    if (!session->changed)
        return; /* start() is still at work */
    if (session->state == SESSION_CLOSED) {
        if (!publisher->missed)
            log_write(publisher->log, LOG_NOTICE,
                      "PipeWire has stopped; the camera %s will return with it", publisher->name);
        publisher->missed = true;
        withdraw(publisher);
        if (!session_connect(session, &error))
            repair_after(publisher, retry_seconds);
        return;
    }
    if (publisher->stream && (!is_alive(publisher->stream) || has_lost_name(publisher)))
        withdraw(publisher);
    if (publisher->stream || session->state != SESSION_READY)
        return;
    publisher->missed = false;
    if (create_camera(publisher, &error))
        log_write(publisher->log, LOG_NOTICE, "the PipeWire camera is back, as %s",
                  publisher->name);
    else
        repair_after(publisher, retry_seconds);
}

static bool start(struct pipewire_publisher *publisher, struct error *error)
{
    struct pipewire_session *session = publisher->session;
    publisher->timer = pw_loop_add_timer(loop_of(publisher), repair, publisher);
    if (!publisher->timer)
        return error_fail(error, "cannot make a timer: %s; check `ulimit -n`", strerror(errno));
    if (!session_connect(session, error) || !session_sync(session, error))
        return false;
    do {
        withdraw(publisher);
        if (!create_camera(publisher, error) || !session_sync(session, error))
            return false;
    } while (has_lost_name(publisher));
    session->changed = on_session_changed;
    session->owner = publisher;
    on_session_changed(publisher);
    return true;
}

struct pipewire_publisher *publisher_open(struct frame_shape shape, double rate,
                                          const struct log *log, char name[PIPEWIRE_NAME],
                                          struct error *error)
{
    struct pipewire_publisher *publisher = error_allocate(sizeof *publisher, error);
    if (!publisher)
        return NULL;
    /* Browsers ask for a whole rate, and are refused by a camera that offers 29.97. */
    *publisher = (struct pipewire_publisher){.session = session_open(error),
                                             .mode = {.fourcc = formats_code_of(shape.format),
                                                      .shape = frame_shape_tagged(shape),
                                                      .rate = fmax(round(rate), 1)},
                                             .log = log,
                                             .last_read = -INFINITY,
                                             .outbox.shape = shape,
                                             .name = "camfilter"};
    if (!publisher->session) {
        free(publisher);
        return NULL;
    }
    pw_thread_loop_lock(publisher->session->loop);
    bool started = start(publisher, error);
    memcpy(name, publisher->name, PIPEWIRE_NAME);
    pw_thread_loop_unlock(publisher->session->loop);
    if (started)
        return publisher;
    publisher_close(publisher);
    return NULL;
}

void publisher_send(struct pipewire_publisher *publisher, const uint8_t *data, double captured)
{
    pw_thread_loop_lock(publisher->session->loop);
    if (publisher->last_read == INFINITY)
        outbox_send(&publisher->outbox, data, captured);
    pw_thread_loop_unlock(publisher->session->loop);
}

bool publisher_has_readers(struct pipewire_publisher *publisher, double seconds)
{
    return publisher->last_read > clock_now() - seconds;
}

void publisher_close(struct pipewire_publisher *publisher)
{
    struct pipewire_session *session = publisher->session;
    pw_thread_loop_lock(session->loop);
    session->changed = NULL;
    withdraw(publisher);
    if (publisher->timer)
        pw_loop_destroy_source(loop_of(publisher), publisher->timer);
    pw_thread_loop_unlock(session->loop);
    session_close(session);
    free(publisher);
}

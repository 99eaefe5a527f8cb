#include "adapters/pipewire/survey.h"

#include "adapters/pipewire/formats.h"
#include "adapters/pipewire/session.h"
#include "base/text.h"

#include <linux/videodev2.h>
#include <stdlib.h>
#include <unistd.h>

/* An inquiry collects what one node answers about itself. */
struct inquiry {
    struct pw_node *node;
    struct spa_hook listener;
    const struct mode *wish;
    struct pipewire_camera camera;
    bool listed; /* it has answered, and belongs to another process */
    bool out_of_memory;
};

static const char *property(const struct pw_node_info *info, const char *key, const char *otherwise)
{
    const char *value = spa_dict_lookup(info->props, key);
    return value && *value ? value : otherwise;
}

static void on_info(void *data, const struct pw_node_info *info)
{
    struct inquiry *inquiry = data;
    struct pipewire_camera *camera = &inquiry->camera;
    if (!(info->change_mask & PW_NODE_CHANGE_MASK_PROPS) || !info->props)
        return;
    snprintf(camera->name, sizeof camera->name, "%s", property(info, PW_KEY_NODE_NAME, "camera"));
    snprintf(camera->description, sizeof camera->description, "%s",
             property(info, PW_KEY_NODE_DESCRIPTION, camera->name));
    text_mend(camera->name);
    text_mend(camera->description);
    snprintf(camera->device, sizeof camera->device, "%s", property(info, "api.v4l2.path", ""));
    spa_atoi32(property(info, PW_KEY_PRIORITY_SESSION, "0"), &camera->priority, 10);

    long process = strtol(property(info, SESSION_KEY_PROCESS, "0"), NULL, 10);
    unsigned long abilities = strtoul(property(info, "api.v4l2.cap.device-caps", "0"), NULL, 16);
    camera->is_camera = spa_streq(property(info, PW_KEY_MEDIA_ROLE, ""), "Camera");
    camera->is_virtual =
        process != 0 || spa_streq(property(info, "api.v4l2.cap.driver", ""), "v4l2 loopback");
    camera->needs_libcamera = abilities & V4L2_CAP_IO_MC;
    inquiry->listed = process != getpid();
}

static void on_param(void *data, int sequence, uint32_t id, uint32_t index, uint32_t next,
                     const struct spa_pod *param)
{
    (void)sequence, (void)index, (void)next;
    struct inquiry *inquiry = data;
    if (id == SPA_PARAM_EnumFormat && param)
        inquiry->out_of_memory |= !formats_add_modes(&inquiry->camera.modes, param, inquiry->wish);
}

static void begin(struct inquiry *inquiry, struct pipewire_session *session,
                  const struct session_node *node, const struct mode *wish)
{
    static const struct pw_node_events events = {
        .version = PW_VERSION_NODE_EVENTS, .info = on_info, .param = on_param};
    *inquiry = (struct inquiry){.wish = wish, .camera.serial = node->serial};
    inquiry->node =
        pw_registry_bind(session->registry, node->id, PW_TYPE_INTERFACE_Node, PW_VERSION_NODE, 0);
    inquiry->out_of_memory = !inquiry->node;
    if (!inquiry->node)
        return;
    pw_node_add_listener(inquiry->node, &inquiry->listener, &events, inquiry);
    pw_node_enum_params(inquiry->node, 0, SPA_PARAM_EnumFormat, 0, UINT32_MAX, NULL);
}

static bool finish(struct inquiry *inquiry, struct pipewire_survey *survey, struct error *error)
{
    if (inquiry->node) {
        spa_hook_remove(&inquiry->listener);
        pw_proxy_destroy((struct pw_proxy *)inquiry->node);
    }
    if (inquiry->listed)
        survey->cameras[survey->count++] = inquiry->camera;
    else
        free(inquiry->camera.modes.modes);
    return !inquiry->out_of_memory || error_memory(error);
}

static int by_age(const void *a, const void *b)
{
    const struct pipewire_camera *first = a, *second = b;
    return (first->serial > second->serial) - (first->serial < second->serial);
}

/* All nodes are asked at once, so that there is one wait for the daemon. */
static bool ask_nodes(struct pipewire_session *session, const struct mode *wish,
                      struct pipewire_survey *survey, struct error *error)
{
    size_t count = 0, begun = 0;
    const struct session_node *node;
    spa_list_for_each (node, &session->nodes, link)
        count++;
    if (count == 0)
        return true;
    survey->cameras = error_allocate(count * sizeof *survey->cameras, error);
    struct inquiry *inquiries =
        survey->cameras ? error_allocate(count * sizeof *inquiries, error) : NULL;
    if (!inquiries)
        return false;
    spa_list_for_each (node, &session->nodes, link)
        begin(&inquiries[begun++], session, node, wish);
    bool answered = session_sync(session, error);
    for (size_t i = 0; i < begun; i++)
        answered &= finish(&inquiries[i], survey, error);
    free(inquiries);
    qsort(survey->cameras, (size_t)survey->count, sizeof *survey->cameras, by_age);
    return answered;
}

bool survey_take(struct pipewire_session *session, const struct mode *wish,
                 struct pipewire_survey *survey, struct error *error)
{
    *survey = (struct pipewire_survey){0};
    pw_thread_loop_lock(session->loop);
    bool taken = (session->state != SESSION_CLOSED || session_connect(session, error)) &&
                 session_sync(session, error) && ask_nodes(session, wish, survey, error);
    memcpy(survey->version, session->version, sizeof survey->version);
    survey->has_session_manager = session->manager != 0;
    pw_thread_loop_unlock(session->loop);
    return taken;
}

void survey_free(struct pipewire_survey *survey)
{
    for (int i = 0; i < survey->count; i++)
        free(survey->cameras[i].modes.modes);
    free(survey->cameras);
    *survey = (struct pipewire_survey){0};
}

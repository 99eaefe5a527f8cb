#include "control/cli/probes.h"

#include "adapters/v4l2/loopback.h"
#include "base/text.h"
#include "compute/missing_driver.h"
#include "pipeline/engine/driver_trust.h"
#include "pipeline/engine/person_test.h"
#include "pipeline/engine/trial.h"
#include "sink/virtual_readers.h"
#include "source/camera/choice.h"
#include "source/pipewire/choice.h"
#include "window/display.h"
#include "window/opengl.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

struct device_index {
    char text[16];
};

/* The result points to `index`. */
static struct compute_params params_for(const struct options *options, const struct device *device,
                                        struct device_index *index)
{
    snprintf(index->text, sizeof index->text, "%d", device->index);
    return (struct compute_params){.device = index->text, .memory = options->memory};
}

static bool names_device(const struct options *options)
{
    return strcasecmp(options->device, "auto") != 0;
}

static bool try_device(const struct options *options, const struct device *device, bool named,
                       struct error *error)
{
    struct device_index index;
    struct compute_params params = params_for(options, device, &index);
    struct compute compute;
    struct chain chain = {0};
    bool works = compute_open(&compute, &params, error) &&
                 driver_trust_check(&compute, named, &options->log, error) &&
                 chain_parse(&chain, "median=5", error) &&
                 trial_serve(&params, &chain, "special", error);
    chain_free(&chain);
    compute_close(&compute);
    return works;
}

/* Like a run, it prefers the best kind of device. */
static const struct device *find_stand_in(const struct options *options,
                                          const struct device_list *list,
                                          const struct device *failed)
{
    for (enum device_kind kind = 0; kind <= DEVICE_OTHER; kind++)
        for (const struct device *other = list->devices; other < list->devices + list->count;
             other++)
            if (other->kind == kind && other != failed && !other->rejection &&
                try_device(options, other, false, &(struct error){0}))
                return other;
    return NULL;
}

/* The device that a run would use, or NULL. `failure` is that of `*first`, or of choosing that. */
static const struct device *find_used(const struct options *options, const struct device_list *list,
                                      const struct device **first, struct error *failure)
{
    *first = device_choose(list, options->device, failure);
    if (!*first || try_device(options, *first, names_device(options), failure))
        return *first;
    return names_device(options) ? NULL : find_stand_in(options, list, *first);
}

void probe_opencl(const struct options *options, struct finding *finding)
{
    struct device_list list;
    if (!device_list_read(&list, &finding->message))
        return;
    struct error failure, advice;
    const struct device *first, *used = find_used(options, &list, &first, &failure);
    if (!used)
        finding_set(finding, VERDICT_PROBLEM, "%s", failure.text);
    else if (used != first)
        finding_set(finding, VERDICT_LIMITATION, "filters run on %s, and not on %s: %s", used->name,
                    first->name, failure.text);
    else
        finding_set(finding, VERDICT_OK, "filters run on %s (%s)", used->name,
                    device_kind_name(used->kind));
    if ((!used || (!names_device(options) && !device_is_gpu(used))) &&
        missing_driver_find(&list, "", &advice)) {
        finding->verdict = used ? VERDICT_LIMITATION : VERDICT_PROBLEM;
        text_append(finding->message.text, sizeof finding->message.text, "; %s", advice.text);
    }
}

void probe_person_model(const struct options *options, struct finding *finding)
{
    struct device_list list;
    struct error failure;
    const struct device *first, *used = NULL;
    if (!CAMFILTER_PERSON_MODEL) {
        finding_set(
            finding, VERDICT_PROBLEM,
            "this build lacks it, so background and follow are missing; " PERSON_MODEL_REMEDY);
        return;
    }
    if (!device_list_read(&list, &failure) ||
        !(used = find_used(options, &list, &first, &failure))) {
        finding_set(finding, VERDICT_PROBLEM, "it cannot be tried until OpenCL works");
        return;
    }
    struct device_index index;
    struct compute_params params = params_for(options, used, &index);
    if (person_test_run(&params, &failure))
        finding_set(finding, VERDICT_OK, "it runs on %s, for background and follow", used->name);
    else
        finding_set(finding, VERDICT_PROBLEM, "%s", failure.text);
}

static bool is_held_by(const struct node *node, const char *program)
{
    char entry[32];
    snprintf(entry, sizeof entry, "%s (process", program);
    return strstr(node_find_holders(node->path).text, entry) != NULL;
}

/* Without a daemon, V4L2's reason stands, unless only PipeWire could reach the camera. */
static void probe_pipewire_camera(enum camera_state state, struct finding *finding)
{
    struct pipewire_listing listing = {0};
    struct error reason;
    const struct pipewire_camera *camera = pipewire_listing_update(&listing, NULL, &reason)
                                               ? pipewire_choose(&listing.survey, NULL, &reason)
                                               : NULL;
    if (camera)
        finding_set(finding, VERDICT_OK, "%s, through PipeWire", camera->description);
    else if (state == CAMERA_ONLY_LIBCAMERA)
        finding_set(finding, VERDICT_PROBLEM, "this camera needs libcamera, but %s", reason.text);
    pipewire_listing_close(&listing);
}

void probe_camera(const struct options *options, struct finding *finding)
{
    (void)options;
    struct node node;
    enum camera_state state = camera_survey(&node, &finding->message);
    finding->used_by_camfilter = state == CAMERA_BUSY && is_held_by(&node, "camfilter");
    /* PipeWire shares a camera that it reads, whether for a camfilter or for another program. */
    finding->held_by_pipewire =
        state == CAMERA_BUSY && !finding->used_by_camfilter && is_held_by(&node, "pipewire");
    if (state == CAMERA_READY || finding->used_by_camfilter)
        finding_set(finding, VERDICT_OK, "%s (%s)%s", node.name, node.path,
                    finding->used_by_camfilter ? ", which a running camfilter reads" : "");
    else if (finding->held_by_pipewire || (state != CAMERA_BUSY && state != CAMERA_LOCKED))
        probe_pipewire_camera(state, finding);
}

static bool find_written_by_camfilter(struct node *node)
{
    for (node->number = -1; node_next(node);)
        if (node->loopback && !node->unwritten && is_held_by(node, "camfilter"))
            return true;
    return false;
}

/* The survey would keep the node open for so long that --on-demand took it for a reader. */
static enum loopback_state glance_at(const struct node *node, struct error *error)
{
    int descriptor = node_open(node, error);
    if (descriptor < 0)
        return LOOPBACK_LOCKED;
    bool exclusive = loopback_is_exclusive(descriptor);
    close(descriptor);
    error_set(
        error, EXIT_FAILED,
        "some browsers will not list %s; stop camfilter, and reload the driver: " LOOPBACK_RELOAD,
        node->path);
    return exclusive ? LOOPBACK_READY : LOOPBACK_NOT_EXCLUSIVE;
}

void probe_loopback(const struct options *options, struct finding *finding)
{
    (void)options;
    struct node node;
    struct error reason;
    finding->used_by_camfilter = find_written_by_camfilter(&node);
    enum loopback_state state =
        finding->used_by_camfilter ? glance_at(&node, &reason) : loopback_survey(&node, &reason);
    if (state == LOOPBACK_READY)
        finding_set(finding, VERDICT_OK, "%s (%s), for " LOOPBACK_READERS, node.name, node.path);
    else if (state == LOOPBACK_NOT_EXCLUSIVE)
        finding_set(finding, VERDICT_LIMITATION, "%s", reason.text);
    else
        finding_set(finding, VERDICT_PROBLEM, LOOPBACK_MISSED "%s", reason.text);
}

void probe_pipewire(const struct options *options, struct finding *finding)
{
    (void)options;
    struct pipewire_listing listing = {0};
    const struct pipewire_survey *survey = &listing.survey;
    struct error reason;
    if (!pipewire_listing_update(&listing, NULL, &reason))
        finding_set(finding, VERDICT_PROBLEM, PIPEWIRE_MISSED "%s", reason.text);
    else if (!survey->has_session_manager)
        finding_set(finding, VERDICT_PROBLEM,
                    PIPEWIRE_MISSED "it has no session manager; start one with " PIPEWIRE_REMEDY);
    else
        finding_set(finding, VERDICT_OK, "PipeWire %s, for " PIPEWIRE_READERS, survey->version);
    for (int i = 0; i < survey->count; i++)
        finding->used_by_camfilter |= strcmp(survey->cameras[i].name, "camfilter") == 0;
    pipewire_listing_close(&listing);
}

static void try_opengl(void *argument)
{
    struct finding *finding = argument;
    const char *renderer = opengl_try(&finding->message);
    if (renderer)
        finding_set(finding, VERDICT_OK, "OpenGL draws with %s", renderer);
}

void probe_display(const struct options *options, struct finding *finding)
{
    (void)options;
    struct error reason;
    if (!display_check(&reason))
        finding_set(finding, VERDICT_PROBLEM,
                    "%s, so there is no preview; for one, start camfilter on a desktop with X11 or "
                    "XWayland",
                    reason.text);
    else if (!display_guard(try_opengl, finding))
        finding_set(finding, VERDICT_PROBLEM,
                    "the display refuses OpenGL; install or update the graphics driver");
}

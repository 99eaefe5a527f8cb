#include "source/camera/selection.h"

#include <unistd.h>

bool selection_init(struct selection *selection, struct mode wish, const char *const *settings,
                    struct error *error)
{
    *selection = (struct selection){.lock = PTHREAD_MUTEX_INITIALIZER, .wish = wish};
    return camera_settings_add(&selection->cameras[0].settings, settings, error);
}

void selection_destroy(struct selection *selection)
{
    for (int i = 0; i < SELECTION_CAMERAS; i++)
        camera_settings_clear(&selection->cameras[i].settings);
}

bool selection_get(struct selection *selection, struct camera_identity *identity)
{
    pthread_mutex_lock(&selection->lock);
    *identity = selection->cameras[selection->current].identity;
    bool known = selection->count > 0;
    pthread_mutex_unlock(&selection->lock);
    return known;
}

struct mode selection_wish(struct selection *selection)
{
    pthread_mutex_lock(&selection->lock);
    struct mode wish = selection->wish;
    pthread_mutex_unlock(&selection->lock);
    return wish;
}

void selection_set_wish(struct selection *selection, struct mode wish)
{
    pthread_mutex_lock(&selection->lock);
    selection->wish = wish;
    selection->switched = true;
    pthread_mutex_unlock(&selection->lock);
}

/* Call it with the lock held. A camera that has been seen with a twin is never again known by its
 * model. */
static void identify_current(struct selection *selection, const struct node *node)
{
    struct camera_identity *identity = &selection->cameras[selection->current].identity;
    bool had_twin = identity->has_twin;
    *identity = camera_identify(node);
    identity->has_twin |= had_twin;
    if (selection->count <= selection->current)
        selection->count = selection->current + 1;
}

void selection_switch(struct selection *selection, const struct node *node)
{
    pthread_mutex_lock(&selection->lock);
    int place = 0;
    for (struct node found; place < selection->count; place++)
        if (camera_find(&selection->cameras[place].identity, &found) &&
            found.number == node->number)
            break;
    if (place == SELECTION_CAMERAS) {
        camera_settings_clear(&selection->cameras[--place].settings);
        selection->cameras[place].identity.has_twin = false;
    }
    selection->current = place;
    selection->switched = true;
    identify_current(selection, node);
    pthread_mutex_unlock(&selection->lock);
}

/* Call it with the lock held. */
static bool set_controls(struct selection *selection, const char *const *settings,
                         struct error *error)
{
    struct selected_camera *camera = &selection->cameras[selection->current];
    struct node node;
    if (selection->count == 0)
        return error_fail(error, "no camera is connected yet; set its controls once it is");
    if (!camera_locate(&camera->identity, &node, error))
        return false;
    int descriptor = node_open(&node, error);
    if (descriptor < 0)
        return false;
    if (!settings)
        camera_settings_reset(&camera->settings, descriptor);
    bool set = !settings || camera_settings_change(&camera->settings, descriptor, settings, error);
    close(descriptor);
    return set;
}

bool selection_set_controls(struct selection *selection, const char *const *settings,
                            struct error *error)
{
    pthread_mutex_lock(&selection->lock);
    bool set = set_controls(selection, settings, error);
    pthread_mutex_unlock(&selection->lock);
    return set;
}

/* Only the main thread changes `current` and the settings, so it may read them without the lock. */
const char *const *selection_controls(struct selection *selection)
{
    return camera_settings_texts(&selection->cameras[selection->current].settings);
}

bool selection_take_switch(struct selection *selection)
{
    return atomic_exchange(&selection->switched, false);
}

void selection_note_found(struct selection *selection, const struct node *node)
{
    pthread_mutex_lock(&selection->lock);
    if (!selection->switched)
        identify_current(selection, node);
    pthread_mutex_unlock(&selection->lock);
}

bool selection_restore_controls(struct selection *selection, int descriptor, struct error *error)
{
    pthread_mutex_lock(&selection->lock);
    const struct camera_settings *settings = &selection->cameras[selection->current].settings;
    bool set = selection->switched ||
               camera_settings_apply(descriptor, camera_settings_texts(settings), error);
    pthread_mutex_unlock(&selection->lock);
    return set;
}

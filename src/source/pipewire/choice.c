#include "source/pipewire/choice.h"

#include "adapters/v4l2/infrared.h"
#include "base/text.h"

#include <string.h>

#define PREFIX "pipewire:"

bool pipewire_listing_update(struct pipewire_listing *listing, const struct mode *wish,
                             struct error *error)
{
    if (!listing->module)
        listing->module = module_load("pipewire", "PipeWire cameras", error);
    if (listing->module && !listing->session)
        listing->session = listing->module->session_open(error);
    if (!listing->session)
        return false;
    listing->module->survey_free(&listing->survey);
    if (listing->module->survey(listing->session, wish ? wish : &(struct mode){0}, &listing->survey,
                                error))
        return true;
    listing->module->survey_free(&listing->survey);
    return false;
}

void pipewire_listing_close(struct pipewire_listing *listing)
{
    if (listing->session) {
        listing->module->survey_free(&listing->survey);
        listing->module->session_close(listing->session);
    }
    *listing = (struct pipewire_listing){0};
}

bool pipewire_is_meant(const char *input)
{
    return input && (strcmp(input, "pipewire") == 0 || strncmp(input, PREFIX, strlen(PREFIX)) == 0);
}

bool pipewire_camera_is_usual(const struct pipewire_camera *camera)
{
    return camera->is_camera && !camera->is_virtual && !camera->needs_libcamera &&
           camera->modes.count > 0 && !infrared_is_likely(camera->description, &camera->modes);
}

static const struct pipewire_camera *choose_usual(const struct pipewire_survey *survey,
                                                  struct error *error)
{
    const struct pipewire_camera *best = NULL;
    for (const struct pipewire_camera *camera = survey->cameras;
         camera && camera < survey->cameras + survey->count; camera++)
        if (pipewire_camera_is_usual(camera) && (!best || camera->priority > best->priority))
            best = camera;
    if (!best && !survey->has_session_manager)
        error_set(
            error, EXIT_FAILED,
            "PipeWire has no session manager to find its cameras; start one with " PIPEWIRE_REMEDY);
    else if (!best)
        error_set(
            error, EXIT_FAILED,
            "PipeWire has no camera to choose; plug one in, give -i pipewire:NAME from "
            "--list-cameras, or for a laptop's own run `sudo apt install pipewire-libcamera`");
    return best;
}

/* A whole name wins over a part, and a colour camera over the infrared one beside it. */
static int fit_of(const struct pipewire_camera *camera, const char *name)
{
    if (strcmp(camera->name, name) == 0)
        return 6;
    int usual = pipewire_camera_is_usual(camera);
    if (strcasecmp(camera->description, name) == 0)
        return 3 + usual;
    return strcasestr(camera->description, name) || strcasestr(camera->name, name) ? 1 + usual : 0;
}

static const struct pipewire_camera *choose_by_name(const struct pipewire_survey *survey,
                                                    const char *name, struct error *error)
{
    const struct pipewire_camera *chosen = NULL;
    int best = 1, ties = 0;
    char names[1024] = "";
    for (int i = 0; i < survey->count; i++) {
        int fit = fit_of(&survey->cameras[i], name);
        if (fit < best)
            continue;
        if (fit > best) {
            ties = 0;
            names[0] = '\0';
        }
        best = fit;
        chosen = &survey->cameras[i];
        text_append(names, sizeof names, "%s" PREFIX "%s", ties++ ? ", " : "", chosen->name);
    }
    if (ties > 1)
        error_set(error, EXIT_USAGE, "'%s' is in the name of several cameras; give -i one of %s",
                  name, names);
    else if (!chosen)
        error_set(error, EXIT_FAILED,
                  "no PipeWire camera has '%s' in its name; plug it in, or see --list-cameras",
                  name);
    return ties == 1 ? chosen : NULL;
}

const struct pipewire_camera *pipewire_choose(const struct pipewire_survey *survey,
                                              const char *input, struct error *error)
{
    const char *name = pipewire_is_meant(input) ? input + strlen("pipewire") : input;
    if (name && *name == ':')
        name++;
    return name && *name ? choose_by_name(survey, name, error) : choose_usual(survey, error);
}

bool pipewire_has_camera(void)
{
    struct pipewire_listing listing = {0};
    struct error ignored;
    bool found = pipewire_listing_update(&listing, NULL, &ignored) &&
                 pipewire_choose(&listing.survey, NULL, &ignored);
    pipewire_listing_close(&listing);
    return found;
}

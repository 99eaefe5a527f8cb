#include "app/frames/reloader.h"

#include "base/clock.h"
#include "base/text.h"
#include "filter/user/user_kernel.h"

#include <string.h>
#include <sys/stat.h>

static const double look_seconds = 0.08;

/* What a save changes. Zeros for a missing file. */
struct stamp {
    long long inode, bytes, seconds, nanoseconds;
};

struct watch {
    const struct user_kernel *kernel;
    struct stamp seen;
    bool settled; /* the file has been read since it last changed */
};

static struct stamp stamp_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (struct stamp){0};
    return (struct stamp){(long long)status.st_ino, status.st_size, status.st_ctim.tv_sec,
                          status.st_ctim.tv_nsec};
}

/* A file is read once it has stayed the same from one look to the next, so as not to catch an
 * editor half way. */
static bool is_due(struct watch *watch, const struct user_kernel *kernel)
{
    struct stamp stamp = stamp_of(kernel->path.text);
    if (watch->kernel != kernel || memcmp(&stamp, &watch->seen, sizeof stamp) != 0) {
        *watch = (struct watch){kernel, stamp, false};
        return false;
    }
    bool due = !watch->settled;
    watch->settled = true;
    return due;
}

/* `*renewed` is false where the file holds what runs already. */
static bool reload(struct reloader *reloader, const struct filter_spec *spec, bool *renewed,
                   struct error *error)
{
    struct user_kernel *kernel = user_kernel_of(spec);
    struct user_kernel *version = user_kernel_load(kernel->path.text, error);
    if (!version)
        return false;
    bool same = strcmp(version->text, kernel->text) == 0;
    struct filter_spec next = user_kernel_respecify(spec, version);
    *renewed = !same && builder_try(&reloader->params.engines->current->builder, &next, error);
    if (*renewed)
        atomic_store(&kernel->newer, version);
    else
        user_kernel_free(version);
    return same || *renewed;
}

static void check(struct reloader *reloader, int index, const struct filter_spec *spec)
{
    struct error problem;
    bool renewed = false, failed = !reload(reloader, spec, &renewed, &problem);
    if (failed)
        text_append(problem.text, sizeof problem.text, "; the last good version keeps running");
    else
        problem.text[0] = '\0';

    pthread_mutex_lock(&reloader->lock);
    bool mended = *reloader->problems[index].text;
    if (index < reloader->chain.count && reloader->chain.specs[index].type == spec->type)
        reloader->problems[index] = problem;
    pthread_mutex_unlock(&reloader->lock);

    if (!failed)
        text_append(problem.text, sizeof problem.text, "reloaded %s",
                    user_kernel_of(spec)->path.text);
    if (failed || renewed || mended)
        reloader->params.tell(reloader->params.context, failed, problem.text);
}

static void *work(void *argument)
{
    struct reloader *reloader = argument;
    struct watch watches[CHAIN_CAPACITY] = {0};
    while (!slot_await_close(&reloader->bell, clock_now() + look_seconds)) {
        for (int i = 0; i < CHAIN_CAPACITY; i++) {
            pthread_mutex_lock(&reloader->lock);
            chain_update(&reloader->chain);
            struct filter_spec spec =
                i < reloader->chain.count ? reloader->chain.specs[i] : (struct filter_spec){0};
            pthread_mutex_unlock(&reloader->lock);
            if (!user_kernel_of(&spec))
                watches[i].kernel = NULL;
            else if (is_due(&watches[i], user_kernel_of(&spec)))
                check(reloader, i, &spec);
        }
    }
    return NULL;
}

void reloader_init(struct reloader *reloader, const struct reloader_params *params)
{
    *reloader = (struct reloader){.params = *params, .lock = PTHREAD_MUTEX_INITIALIZER};
    slot_init(&reloader->bell, SLOT_NEWEST);
}

bool reloader_stop(struct reloader *reloader, double deadline)
{
    if (reloader->thread.running)
        slot_close(&reloader->bell);
    return thread_join(&reloader->thread, deadline);
}

bool reloader_follow(struct reloader *reloader, const struct chain *chain, struct error *error)
{
    if (!reloader->params.engines)
        return true;
    pthread_mutex_lock(&reloader->lock);
    for (int i = 0; i < CHAIN_CAPACITY; i++)
        if (i >= chain->count || chain->specs[i].type != reloader->chain.specs[i].type)
            reloader->problems[i].text[0] = '\0';
    reloader->chain = *chain;
    pthread_mutex_unlock(&reloader->lock);
    return !chain_has_user_kernel(chain) || reloader->thread.running ||
           thread_start(&reloader->thread, "reloader", work, reloader, error);
}

struct error reloader_problem(struct reloader *reloader)
{
    struct error problem = {0};
    if (!reloader->thread.running)
        return problem;
    pthread_mutex_lock(&reloader->lock);
    for (int i = 0; i < reloader->chain.count && !*problem.text; i++)
        problem = reloader->problems[i];
    pthread_mutex_unlock(&reloader->lock);
    return problem;
}

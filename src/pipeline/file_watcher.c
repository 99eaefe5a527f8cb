#include "pipeline/file_watcher.h"

#include "base/clock.h"
#include "base/text.h"

static const double look_seconds = 0.08;

struct watch {
    struct file_stamp loaded, seen; /* of the version in use, and at the last look */
    bool tried;                     /* since the file last changed */
};

/* A file is read once it has stayed the same from one look to the next, so as not to catch an
 * editor half way. */
static bool is_due(struct watch *watch, const struct resource *file)
{
    struct file_stamp stamp = file_stamp_read(file->path.text);
    if (!file_stamp_equal(watch->loaded, file->stamp) || !file_stamp_equal(watch->seen, stamp)) {
        *watch = (struct watch){file->stamp, stamp, file_stamp_equal(stamp, file->stamp)};
        return false;
    }
    bool due = !watch->tried;
    watch->tried = true;
    return due;
}

/* Loads the file again, and builds its filter. NULL if either fails. */
static struct resource *reload(struct file_watcher *watcher, const struct filter_spec *spec,
                               int parameter, struct error *error)
{
    const struct resource *used = spec->values[parameter].file;
    struct resource *file = resource_load(used->kind, used->path.text, error);
    if (!file)
        return NULL;
    struct chain next = {0};
    chain_copy(&next, &(struct chain){.specs = {*spec}, .count = 1});
    chain_replace_file(next.specs, parameter, file);
    if (!builder_try(&watcher->engines->current->builder, next.specs, error))
        resource_release(&file);
    chain_free(&next);
    return file;
}

static void check(struct file_watcher *watcher, const struct filter_spec *spec, int parameter)
{
    struct resource *used = spec->values[parameter].file;
    const char *fallback = used->kind->fallback;
    struct error problem = {0}, ignored;
    struct resource *file = reload(watcher, spec, parameter, &problem);
    bool broken = !file;
    if (broken && fallback)
        file = resource_create_failed(used->kind, used->path.text, &ignored);
    text_append(problem.text, sizeof problem.text, "; %s",
                broken && file ? fallback : "the last good version keeps running");
    pthread_mutex_lock(&watcher->lock);
    watcher->renewed = file;
    if (broken) {
        resource_release(&watcher->broken);
        watcher->broken = resource_retain(file ? file : used);
        watcher->problem = problem;
    }
    pthread_mutex_unlock(&watcher->lock);
    if (broken)
        log_write(watcher->outcome->log, LOG_ERROR, "%s", problem.text);
    waiter_wake(&watcher->outcome->waiter);
}

static void *work(void *argument)
{
    struct file_watcher *watcher = argument;
    struct watch watches[CHAIN_FILES] = {0};
    struct chain chain = {0};
    while (!slot_await_close(&watcher->bell, clock_now() + look_seconds)) {
        pthread_mutex_lock(&watcher->lock);
        chain_copy(&chain, &watcher->chain);
        bool may_check = !watcher->renewed;
        pthread_mutex_unlock(&watcher->lock);
        for (int i = 0; may_check && i < chain.count * FILTER_MAX_PARAMETERS; i++) {
            const struct filter_spec *spec = &chain.specs[i / FILTER_MAX_PARAMETERS];
            const struct resource *file = spec->values[i % FILTER_MAX_PARAMETERS].file;
            if (!file) {
                watches[i] = (struct watch){0};
            } else if (is_due(&watches[i], file)) {
                check(watcher, spec, i % FILTER_MAX_PARAMETERS);
                may_check = false;
            }
        }
    }
    chain_free(&chain);
    return NULL;
}

void file_watcher_init(struct file_watcher *watcher, struct engines *engines,
                       struct outcome *outcome)
{
    *watcher = (struct file_watcher){
        .engines = engines, .outcome = outcome, .lock = PTHREAD_MUTEX_INITIALIZER};
    slot_init(&watcher->bell, SLOT_NEWEST);
}

bool file_watcher_stop(struct file_watcher *watcher, double deadline)
{
    slot_close(&watcher->bell);
    if (!thread_join(&watcher->thread, deadline))
        return false;
    chain_free(&watcher->chain);
    resource_release(&watcher->renewed);
    resource_release(&watcher->broken);
    return true;
}

bool file_watcher_follow(struct file_watcher *watcher, const struct chain *chain,
                         struct error *error)
{
    pthread_mutex_lock(&watcher->lock);
    chain_copy(&watcher->chain, chain);
    pthread_mutex_unlock(&watcher->lock);
    struct resource *files[CHAIN_FILES];
    return chain_files(chain, files) == 0 || watcher->thread.running ||
           thread_start(&watcher->thread, "file watcher", work, watcher, error);
}

struct resource *file_watcher_take(struct file_watcher *watcher)
{
    pthread_mutex_lock(&watcher->lock);
    struct resource *file = watcher->renewed;
    watcher->renewed = NULL;
    pthread_mutex_unlock(&watcher->lock);
    return file;
}

struct error file_watcher_problem(struct file_watcher *watcher)
{
    struct error problem = {0};
    struct resource *files[CHAIN_FILES];
    pthread_mutex_lock(&watcher->lock);
    for (int i = chain_files(&watcher->chain, files); i-- > 0;)
        if (files[i] == watcher->broken)
            problem = watcher->problem;
    pthread_mutex_unlock(&watcher->lock);
    return problem;
}

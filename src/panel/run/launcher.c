#include "panel/run/launcher.h"

#include "panel/run/programs.h"

#include <glib/gstdio.h>
#include <unistd.h>

enum { SERVICE_SECONDS = 15, MESSAGE_BYTES = 2000 };

struct attempt {
    struct run *run;
    int messages; /* a file with no name: a pipe would break when the panel closes */
    bool for_calls, answered;
};

static void give_up(struct run *run, const char *reason)
{
    g_free(run->failure);
    run->failure = reason ? g_strstrip(g_utf8_make_valid(reason, -1)) : NULL;
    run->starting = false;
    run_show(run);
}

static void note_answer(void *data)
{
    struct attempt *attempt = data;
    attempt->answered |= attempt->run->state != NULL;
}

static void spawn(struct run *run, bool for_calls);

/* Where there can be no virtual camera, a run with a window still serves to tune and to record. */
static void on_end(GObject *process, GAsyncResult *result, void *data)
{
    (void)result;
    struct attempt *attempt = data;
    char text[MESSAGE_BYTES + 1] = "";
    off_t from = MAX(0, lseek(attempt->messages, 0, SEEK_END) - MESSAGE_BYTES);
    bool explained = pread(attempt->messages, text, MESSAGE_BYTES, from) > 0;
    close(attempt->messages);
    const char *reason = g_strrstr(text, "camfilter: ");
    if (g_subprocess_get_successful(G_SUBPROCESS(process)))
        give_up(attempt->run, NULL);
    else if (attempt->for_calls && !attempt->answered)
        spawn(attempt->run, false);
    else
        give_up(attempt->run,
                explained && reason ? reason + strlen("camfilter: ") : "It ended unexpectedly.");
}

static void leave_session(void *unused)
{
    (void)unused;
    setsid();
}

static void spawn(struct run *run, bool for_calls)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *name = NULL;
    int messages = g_file_open_tmp(NULL, &name, &error);
    if (messages < 0) {
        give_up(run, error->message);
        return;
    }
    g_unlink(name);

    g_autofree char *program = programs_camfilter();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, program, "--quiet", NULL);
    g_strv_builder_addv(
        builder, (const char **)(for_calls ? WORDS(CALL_ARGUMENTS) : WORDS(WINDOW_ARGUMENTS)));
    if (run->named_socket)
        g_strv_builder_add_many(builder, "--socket", run->named_socket, NULL);
    g_auto(GStrv) words = g_strv_builder_end(builder);

    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
    g_subprocess_launcher_take_stderr_fd(launcher, dup(messages));
    g_subprocess_launcher_set_child_setup(launcher, leave_session, NULL, NULL);
    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)words, &error);
    if (!process) {
        close(messages);
        give_up(run, error->message);
        return;
    }
    struct attempt *attempt = g_new(struct attempt, 1);
    *attempt = (struct attempt){.run = run, .messages = messages, .for_calls = for_calls};
    g_object_set_data_full(G_OBJECT(process), "attempt", attempt, g_free);
    run_follow(run, process, note_answer, attempt);
    g_subprocess_wait_async(process, NULL, on_end, attempt);
}

static gboolean on_service_late(void *data)
{
    struct run *run = data;
    if (run->starting && !run->connection)
        give_up(run, "Its service did not start. The Status page may say why, or else "
                     "`journalctl --user -u camfilter`.");
    return G_SOURCE_REMOVE;
}

static void on_service_started(void *run, bool started, const char *output, const char *errors)
{
    (void)output;
    if (started)
        g_timeout_add_seconds(SERVICE_SECONDS, on_service_late, run);
    else
        give_up(run, errors);
}

/* A user who has enabled the service may have edited it, and it would compete for the camera. */
static void on_service_known(void *data, bool enabled, const char *output, const char *errors)
{
    (void)output, (void)errors;
    struct run *run = data;
    if (enabled && !run->named_socket)
        programs_ask(SYSTEMCTL("start"), on_service_started, run);
    else
        spawn(run, true);
}

void launcher_start(struct run *run)
{
    if (run->connection || run->starting)
        return;
    run->starting = true;
    run_show(run);
    programs_ask(SYSTEMCTL("is-enabled"), on_service_known, run);
}

#include "panel/run/commands.h"

#include "filter/chain_words.h"

#include <gtk/gtk.h>

enum { TICK_MILLISECONDS = 50, QUIET_TICKS = 3 };

/* A widget that is not shown the run's state until that is newer than its last command. */
struct sender {
    struct run *run;
    void *widget;
    char **waiting; /* a slider's next command */
    int unanswered, quiet_ticks, awaited_states;
    bool ticking, sets_controls;
};

/* Each command has a connection of its own. On a shared one, `hide` would have to wait for the
 * reply to a filter that takes seconds to build. */
struct exchange {
    struct sender *sender;
    struct connection *connection;
};

static void on_reply(void *data, const cJSON *reply)
{
    g_autofree struct exchange *exchange = data;
    struct run *run = exchange->sender->run;
    exchange->sender->unanswered--;
    connection_close(exchange->connection);
    if (json_number(reply, "status", 0) != 0)
        run->say(run->say_data, json_text(reply, "error"), true);
}

static void transmit(struct sender *sender, const char *const *words)
{
    struct run *run = sender->run;
    struct exchange exchange = {sender,
                                run->connection ? connection_open(run->socket, NULL, NULL) : NULL};
    sender->quiet_ticks = 0;
    sender->sets_controls |= g_str_equal(words[0], "control");
    if (!exchange.connection)
        return;
    sender->unanswered++;
    connection_ask(exchange.connection, words, on_reply, g_memdup2(&exchange, sizeof exchange));
}

static void release(void *data, const cJSON *reply)
{
    struct sender *sender = data;
    struct run *run = sender->run;
    run_keep_status(run, reply);
    if (--sender->awaited_states == 0 && !sender->ticking) {
        g_hash_table_remove(run->senders, sender->widget);
        g_object_unref(sender->widget);
        g_free(sender);
    }
    run_show(run);
}

static gboolean tick(void *data)
{
    struct sender *sender = data;
    struct run *run = sender->run;
    if (sender->unanswered > 0)
        return G_SOURCE_CONTINUE;
    g_auto(GStrv) next = g_steal_pointer(&sender->waiting);
    /* A row that has gone meant a place in a chain that is no more. */
    if (next && gtk_widget_get_root(sender->widget))
        transmit(sender, (const char *const *)next);
    if (next || ++sender->quiet_ticks < QUIET_TICKS)
        return G_SOURCE_CONTINUE;
    sender->ticking = false;
    sender->awaited_states++;
    if (sender->sets_controls)
        run_read_controls(run);
    if (run->connection)
        connection_ask(run->connection, WORDS("status"), release, sender);
    else
        release(sender, NULL);
    return G_SOURCE_REMOVE;
}

static void send_or_queue(struct run *run, void *widget, const char *const *words, bool may_wait)
{
    if (run->showing || !gtk_widget_get_root(widget))
        return;
    struct sender *sender = g_hash_table_lookup(run->senders, widget);
    if (!sender) {
        sender = g_new(struct sender, 1);
        *sender = (struct sender){.run = run, .widget = g_object_ref(widget)};
        g_hash_table_insert(run->senders, widget, sender);
    }
    g_clear_pointer(&sender->waiting, g_strfreev);
    if (may_wait && sender->ticking)
        sender->waiting = g_strdupv((char **)words);
    else
        transmit(sender, words);
    if (!sender->ticking)
        g_timeout_add(TICK_MILLISECONDS, tick, sender);
    sender->ticking = true;
}

void command_send(struct run *run, void *widget, const char *const *words)
{
    send_or_queue(run, widget, words, false);
}

void command_send_latest(struct run *run, void *widget, const char *const *words)
{
    send_or_queue(run, widget, words, true);
}

char *command_with_value(const char *start, const char *value)
{
    size_t capacity = strlen(start) + 2 * strlen(value) + 1;
    char *text = g_malloc(capacity);
    g_strlcpy(text, start, capacity);
    chain_words_append(text, capacity, value);
    return text;
}

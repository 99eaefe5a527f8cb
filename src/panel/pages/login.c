/* The switch that starts camfilter at login: by its service where systemd has that, and otherwise
 * by an autostart entry. */
#include "panel/pages/pages.h"
#include "panel/run/autostart.h"
#include "panel/run/programs.h"

#define HELP "The camera stays off until a call uses it"

struct login {
    struct run *run;
    GtkWidget *toggle, *row;
    bool service_enabled, service_disabled; /* neither where there is no such service */
    bool busy, changed;                     /* `changed` is a wish that has yet to be carried out */
};

static void on_toggle(struct login *login);
static void carry_out(struct login *login);

static void on_service_known(void *data, bool succeeded, const char *output, const char *errors)
{
    (void)succeeded, (void)errors;
    struct login *login = data;
    login->service_enabled = g_str_equal(output, "enabled");
    login->service_disabled = g_str_equal(output, "disabled");
    login->busy = false;
    if (login->changed) {
        carry_out(login);
        return;
    }
    g_signal_handlers_block_by_func(login->toggle, on_toggle, login);
    switch_show(login->toggle, login->service_enabled || autostart_is_on());
    g_signal_handlers_unblock_by_func(login->toggle, on_toggle, login);
}

static void look(struct login *login)
{
    login->busy = true;
    programs_ask(SYSTEMCTL("is-enabled"), on_service_known, login);
}

static void on_service_set(void *data, bool succeeded, const char *output, const char *errors)
{
    (void)output;
    struct login *login = data;
    if (!succeeded)
        login->run->say(login->run->say_data, errors, true);
    look(login);
}

static void carry_out(struct login *login)
{
    bool on = gtk_switch_get_active(GTK_SWITCH(login->toggle));
    bool has_service = login->service_enabled || login->service_disabled;
    g_autoptr(GError) error = NULL;
    login->changed = false;
    login->busy = true;
    if (!autostart_set(on && !has_service, &error))
        login->run->say(login->run->say_data, error->message, true);
    if (has_service)
        programs_ask(SYSTEMCTL(on ? "enable" : "disable"), on_service_set, login);
    else
        look(login);
}

static void on_toggle(struct login *login)
{
    login->changed = true;
    if (!login->busy)
        look(login);
}

/* A blur that is set in a run without --remember is not there at the next login. */
static void show_help(void *data)
{
    struct login *login = data;
    bool is_other = cJSON_IsFalse(json_get(login->run->state, "remember"));
    row_set_subtitle(login->row, is_other ? "With its own settings, not those shown here" : HELP);
}

void login_add(GtkWidget *card, struct run *run)
{
    struct login *login = WIDGET_KEEP(card, (struct login){run, .toggle = gtk_switch_new()});
    login->row = row_add(card, "Start at login", HELP, login->toggle);
    run_follow(run, login->row, show_help, login);
    ON(login->toggle, "notify::active", on_toggle, login);
    look(login);
}

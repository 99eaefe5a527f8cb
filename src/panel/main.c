/* camfilter-panel: a window that controls a live run through its socket. */
#include "panel/run/launcher.h"
#include "panel/theme.h"
#include "panel/window.h"

#include <locale.h>

#define APPLICATION_ID "org.camfilter.Panel"

/* A second start arrives here too, and raises the first one's window. */
static int on_command_line(GtkApplication *application, GApplicationCommandLine *line,
                           struct run *run)
{
    const char *socket = NULL;
    g_variant_dict_lookup(g_application_command_line_get_options_dict(line), "socket", "^&ay",
                          &socket);
    g_autofree char *path =
        socket ? g_canonicalize_filename(socket, g_application_command_line_get_cwd(line)) : NULL;
    GtkWindow *window = gtk_application_get_active_window(application);
    if (!window) {
        /* Numbers in commands have a decimal point in every country. */
        setlocale(LC_NUMERIC, "C");
        theme_apply();
        window = window_new(application, run);
    }
    run_attach(run, path);
    launcher_start(run);
    run_show(run);
    gtk_window_present(window);
    return 0;
}

/* The program ends with its widgets in place, since replies may still be due to them. */
static gboolean on_close(GApplication *application)
{
    g_application_quit(application);
    return TRUE;
}

static void on_window(GApplication *application, GtkWindow *window)
{
    g_signal_connect_swapped(window, "close-request", G_CALLBACK(on_close), application);
}

int main(int argc, char **argv)
{
    /* A few plain controls need no OpenGL, and the GPU stays free for the filters. */
    g_setenv("GSK_RENDERER", "cairo", FALSE);
    g_set_application_name("camfilter");
    g_set_prgname(APPLICATION_ID); /* X11 finds the desktop entry by this */
    GtkApplication *application =
        gtk_application_new(APPLICATION_ID, G_APPLICATION_HANDLES_COMMAND_LINE);
    g_application_add_main_option(G_APPLICATION(application), "socket", 0, G_OPTION_FLAG_NONE,
                                  G_OPTION_ARG_FILENAME, "The socket of the run to control",
                                  "PATH");
    g_signal_connect(application, "command-line", G_CALLBACK(on_command_line), run_new());
    g_signal_connect(application, "window-added", G_CALLBACK(on_window), NULL);
    return g_application_run(G_APPLICATION(application), argc, argv);
}

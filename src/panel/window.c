#include "panel/window.h"

#include "panel/pages/pages.h"
#include "panel/widgets/message_bar.h"

enum { WIDTH = 820, HEIGHT = 690 };

static GtkWidget *status_page_new(struct run *run)
{
    GtkWidget *column, *page = page_new(&column);
    latency_add(column, run);
    findings_add(column, run);
    /* Most of it is text, so the keyboard needs the page itself to scroll it. */
    gtk_widget_set_focusable(page, TRUE);
    widget_name(page, "Status");
    return page;
}

static const struct page {
    const char *title;
    GtkWidget *(*create)(struct run *run);
} pages[] = {{"Call", call_page_new},
             {"Filters", filters_page_new},
             {"Camera", camera_page_new},
             {"Status", status_page_new}};

static void set_keys(GtkApplication *application, const char *action, const char *keys)
{
    gtk_application_set_accels_for_action(application, action, WORDS(keys));
}

static GtkWidget *stack_new(GtkApplication *application, GtkWidget *window, struct run *run)
{
    GtkWidget *stack = gtk_stack_new();
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        gtk_stack_add_titled(GTK_STACK(stack), pages[i].create(run), pages[i].title,
                             pages[i].title);
        g_autofree char *action = g_strconcat("win.page::", pages[i].title, NULL);
        g_autofree char *keys = g_strdup_printf("<Alt>%zu", i + 1);
        set_keys(application, action, keys);
    }
    g_autoptr(GPropertyAction) action = g_property_action_new("page", stack, "visible-child-name");
    g_action_map_add_action(G_ACTION_MAP(window), G_ACTION(action));
    return stack;
}

static void on_stop(struct run *run, GtkWidget *button)
{
    command_send(run, button, WORDS("quit"));
}

/* A focus that has lost its page would fall to the stop button, where Space would end the call. */
static void on_page(GtkWidget *switcher, GParamSpec *property, GtkStack *stack)
{
    (void)property;
    GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(switcher));
    if (focus && gtk_widget_is_ancestor(focus, gtk_stack_get_visible_child(stack)))
        return;
    for (GtkWidget *tab = gtk_widget_get_first_child(switcher); tab;
         tab = gtk_widget_get_next_sibling(tab))
        if (gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(tab)))
            gtk_widget_grab_focus(tab);
}

static GtkWidget *header_new(GtkWidget *stack, struct run *run)
{
    GtkWidget *switcher = g_object_new(GTK_TYPE_STACK_SWITCHER, "stack", stack, NULL);
    GtkWidget *header = g_object_new(GTK_TYPE_HEADER_BAR, "title-widget", switcher, NULL);
    GtkWidget *stop = gtk_button_new_with_label("Stop camfilter");
    gtk_widget_set_tooltip_text(stop,
                                "Closing this window leaves camfilter running for your calls");
    gtk_header_bar_pack_start(GTK_HEADER_BAR(header), stop);
    ON(stack, "notify::visible-child", on_page, switcher);
    ON(stop, "clicked", on_stop, run);
    widget_needs_run(stop, run);
    return header;
}

static void on_activity(struct run *run, GParamSpec *property, GtkWindow *window)
{
    (void)property;
    if (gtk_window_is_active(window))
        run_read_cameras(run);
}

GtkWindow *window_new(GtkApplication *application, struct run *run)
{
    GtkWidget *window = g_object_new(GTK_TYPE_APPLICATION_WINDOW, "application", application,
                                     "title", "camfilter panel", "icon-name", "camfilter",
                                     "default-width", WIDTH, "default-height", HEIGHT, NULL);
    GtkWidget *messages = message_bar_new();
    run->say = message_bar_say;
    run->say_data = messages;
    GtkWidget *stack = stack_new(application, window, run);
    GtkWidget *overlay = g_object_new(GTK_TYPE_OVERLAY, "child", stack, NULL);
    gtk_overlay_add_overlay(GTK_OVERLAY(overlay), messages);
    gtk_window_set_child(GTK_WINDOW(window), overlay);
    gtk_window_set_titlebar(GTK_WINDOW(window), header_new(stack, run));
    gtk_application_set_accels_for_action(application, "window.close",
                                          WORDS("<Control>w", "<Control>q"));
    ON(window, "notify::is-active", on_activity, run);
    return GTK_WINDOW(window);
}

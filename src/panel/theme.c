#include "panel/theme.h"

#include "panel_style.h"

#include <gtk/gtk.h>

#define APPEARANCE "org.freedesktop.appearance"
#define SCHEME "color-scheme"

enum { PREFERS_DARK = 1, PREFERS_LIGHT = 2 };

/* The portal wraps the number in one or more containers. */
static void use_scheme(GVariant *value)
{
    if (g_variant_is_container(value) && g_variant_n_children(value) > 0) {
        g_autoptr(GVariant) inner =
            g_variant_get_child_value(value, g_variant_n_children(value) - 1);
        use_scheme(inner);
        return;
    }
    const char *property = "gtk-application-prefer-dark-theme";
    unsigned scheme =
        g_variant_is_of_type(value, G_VARIANT_TYPE_UINT32) ? g_variant_get_uint32(value) : 0;
    if (scheme == PREFERS_DARK || scheme == PREFERS_LIGHT)
        g_object_set(gtk_settings_get_default(), property, scheme == PREFERS_DARK, NULL);
    else
        gtk_settings_reset_property(gtk_settings_get_default(), property);
}

static void on_setting(GDBusProxy *portal, const char *sender, const char *signal,
                       GVariant *setting)
{
    (void)portal, (void)sender, (void)signal;
    const char *group = "", *name = "";
    if (g_variant_is_of_type(setting, G_VARIANT_TYPE("(ssv)")))
        g_variant_get(setting, "(&s&sv)", &group, &name, NULL);
    if (g_str_equal(group, APPEARANCE) && g_str_equal(name, SCHEME))
        use_scheme(setting);
}

static void on_read(GObject *portal, GAsyncResult *result, void *unused)
{
    (void)unused;
    g_autoptr(GVariant) reply = g_dbus_proxy_call_finish(G_DBUS_PROXY(portal), result, NULL);
    if (reply)
        use_scheme(reply);
}

static void on_portal(GObject *source, GAsyncResult *result, void *unused)
{
    (void)source, (void)unused;
    GDBusProxy *portal = g_dbus_proxy_new_for_bus_finish(result, NULL);
    if (!portal)
        return;
    g_object_set_data_full(G_OBJECT(gtk_settings_get_default()), "portal", portal, g_object_unref);
    g_signal_connect(portal, "g-signal", G_CALLBACK(on_setting), NULL);
    g_dbus_proxy_call(portal, "Read", g_variant_new("(ss)", APPEARANCE, SCHEME),
                      G_DBUS_CALL_FLAGS_NONE, -1, NULL, on_read, NULL);
}

/* GTK does not itself follow the desktop into the dark before version 4.20. */
void theme_apply(void)
{
    g_autoptr(GtkCssProvider) style = gtk_css_provider_new();
    gtk_css_provider_load_from_data(style, embedded_style_css, -1);
    gtk_style_context_add_provider_for_display(gdk_display_get_default(), GTK_STYLE_PROVIDER(style),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    g_dbus_proxy_new_for_bus(G_BUS_TYPE_SESSION, G_DBUS_PROXY_FLAGS_DO_NOT_LOAD_PROPERTIES, NULL,
                             "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop",
                             "org.freedesktop.portal.Settings", NULL, on_portal, NULL);
}

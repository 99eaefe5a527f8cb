#include "panel/widgets/pickers.h"

#include <math.h>

struct request {
    GtkWidget *widget;
    file_handler *on_file;
    void *data;
};

static void on_response(GtkNativeDialog *dialog, int response, void *data)
{
    g_autofree struct request *request = data;
    g_autoptr(GFile) file = response == GTK_RESPONSE_ACCEPT
                                ? gtk_file_chooser_get_file(GTK_FILE_CHOOSER(dialog))
                                : NULL;
    if (gtk_widget_get_root(request->widget))
        request->on_file(request->data, file ? g_file_peek_path(file) : NULL);
    g_object_unref(request->widget);
    g_object_unref(dialog);
}

static void offer_pictures(GtkFileChooser *chooser)
{
    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
    gtk_file_filter_set_name(filter, "Pictures and videos");
    gtk_file_filter_add_mime_type(filter, "image/*");
    gtk_file_filter_add_mime_type(filter, "video/*");
    gtk_file_chooser_add_filter(chooser, filter);
    const char *pictures = g_get_user_special_dir(G_USER_DIRECTORY_PICTURES);
    g_autoptr(GFile) folder = pictures ? g_file_new_for_path(pictures) : NULL;
    if (folder && g_file_query_exists(folder, NULL))
        gtk_file_chooser_set_current_folder(chooser, folder, NULL);
}

void pick_file(GtkWidget *widget, enum picked_file kind, file_handler *on_file, void *data)
{
    GtkFileChooserNative *dialog = gtk_file_chooser_native_new(
        kind == PICK_PICTURE ? "Choose a Picture or Video" : "Choose a File",
        GTK_WINDOW(gtk_widget_get_root(widget)), GTK_FILE_CHOOSER_ACTION_OPEN, "_Choose", NULL);
    if (kind == PICK_PICTURE)
        offer_pictures(GTK_FILE_CHOOSER(dialog));
    struct request request = {g_object_ref(widget), on_file, data};
    g_signal_connect(dialog, "response", G_CALLBACK(on_response),
                     g_memdup2(&request, sizeof request));
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}

char *colour_button_value(GtkWidget *button)
{
    GdkRGBA colour;
    gtk_color_chooser_get_rgba(GTK_COLOR_CHOOSER(button), &colour);
    return g_strdup_printf("#%02lx%02lx%02lx", lroundf(colour.red * 255),
                           lroundf(colour.green * 255), lroundf(colour.blue * 255));
}

bool colour_button_show(GtkWidget *button, const char *value)
{
    GdkRGBA colour;
    if (!gdk_rgba_parse(&colour, value) || !gdk_rgba_is_opaque(&colour))
        return false;
    if (widget_is_outdated(button, value))
        gtk_color_chooser_set_rgba(GTK_COLOR_CHOOSER(button), &colour);
    return true;
}

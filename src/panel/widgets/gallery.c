#include "panel/widgets/gallery.h"

#include "panel/run/picture_list.h"

enum { COLUMNS = 4, PICTURES = 2 * COLUMNS - 1, TILE_WIDTH = 72, TILE_HEIGHT = 44 };
/* Enough for a screen at double scale, and for a wider window. */
enum { THUMBNAIL_WIDTH = 3 * TILE_WIDTH };

struct gallery {
    GtkWidget *grid, *other;
    GPtrArray *tiles; /* the buttons, each with its "path" */
    file_handler *on_chosen;
    void *data;
};

static struct gallery *gallery_of(GtkWidget *widget)
{
    return g_object_get_data(G_OBJECT(widget), "gallery");
}

static const char *path_of(void *tile)
{
    return g_object_get_data(tile, "path");
}

static void load_thumbnail(GTask *task, void *picture, void *path, GCancellable *cancellable)
{
    (void)picture, (void)cancellable;
    g_autoptr(GdkPixbuf) stored =
        gdk_pixbuf_new_from_file_at_scale(path, THUMBNAIL_WIDTH, THUMBNAIL_WIDTH, TRUE, NULL);
    g_task_return_pointer(task, stored ? gdk_pixbuf_apply_embedded_orientation(stored) : NULL,
                          g_object_unref);
}

/* A video, or a picture that GTK cannot read, keeps its name in place of a thumbnail. */
static void on_thumbnail(GObject *overlay, GAsyncResult *result, void *unused)
{
    (void)unused;
    g_autoptr(GdkPixbuf) pixels = g_task_propagate_pointer(G_TASK(result), NULL);
    if (!pixels)
        return;
    GtkWidget *picture = gtk_picture_new_for_pixbuf(pixels);
    gtk_picture_set_content_fit(GTK_PICTURE(picture), GTK_CONTENT_FIT_COVER);
    gtk_widget_set_opacity(gtk_overlay_get_child(GTK_OVERLAY(overlay)), 0);
    gtk_overlay_add_overlay(GTK_OVERLAY(overlay), picture);
}

static void on_tile(struct gallery *gallery, GtkWidget *tile)
{
    gallery->on_chosen(gallery->data, path_of(tile));
}

static GtkWidget *tile_new(struct gallery *gallery, const char *path)
{
    g_autofree char *name = g_filename_display_basename(path);
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", name, "ellipsize",
                                    PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 1, "width-request",
                                    TILE_WIDTH, "height-request", TILE_HEIGHT, NULL);
    GtkWidget *overlay =
        g_object_new(GTK_TYPE_OVERLAY, "child", label, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
    GtkWidget *tile =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", overlay, "tooltip-text", name, NULL);
    gtk_widget_add_css_class(tile, "thumbnail");
    widget_name(tile, name);
    g_object_set_data_full(G_OBJECT(tile), "path", g_strdup(path), g_free);
    ON(tile, "clicked", on_tile, gallery);
    g_autoptr(GTask) task = g_task_new(overlay, NULL, on_thumbnail, NULL);
    g_task_set_task_data(task, g_strdup(path), g_free);
    g_task_run_in_thread(task, load_thumbnail);
    return g_object_ref_sink(tile);
}

static gboolean has_path(const void *tile, const void *path)
{
    return g_str_equal(path_of((void *)tile), path);
}

/* Tiles keep their places while the user tries them. Only a new picture goes to the front. */
static void arrange(struct gallery *gallery, const char *path)
{
    GPtrArray *tiles = gallery->tiles;
    if (g_ptr_array_find_with_equal_func(tiles, path, has_path, NULL))
        return;
    if (tiles->len == 0) {
        g_auto(GStrv) paths = picture_list_read(PICTURES);
        for (char **known = paths; *known; known++)
            g_ptr_array_add(tiles, tile_new(gallery, *known));
    }
    if (!g_ptr_array_find_with_equal_func(tiles, path, has_path, NULL))
        g_ptr_array_insert(tiles, 0, tile_new(gallery, path));
    GtkGrid *grid = GTK_GRID(gallery->grid);
    for (GtkWidget *child; (child = gtk_widget_get_first_child(gallery->grid));)
        gtk_grid_remove(grid, child);
    int count = MIN((int)tiles->len, PICTURES);
    g_ptr_array_set_size(tiles, count);
    /* Labels with no text keep the columns that a short list leaves empty. */
    for (int i = 0; i <= MAX(count, COLUMNS - 1); i++)
        gtk_grid_attach(grid,
                        i < count    ? tiles->pdata[i]
                        : i == count ? gallery->other
                                     : gtk_label_new(NULL),
                        i % COLUMNS, i / COLUMNS, 1, 1);
}

void gallery_show(GtkWidget *widget, const char *path)
{
    struct gallery *gallery = gallery_of(widget);
    if (widget_is_outdated(widget, path)) {
        picture_list_remember(path, PICTURES);
        arrange(gallery, path);
    }
    for (unsigned i = 0; i < gallery->tiles->len; i++)
        gtk_toggle_button_set_active(gallery->tiles->pdata[i],
                                     has_path(gallery->tiles->pdata[i], path));
}

static void find_another(struct gallery *gallery)
{
    pick_file(gallery->grid, PICK_PICTURE, gallery->on_chosen, gallery->data);
}

void gallery_choose_last(GtkWidget *widget)
{
    struct gallery *gallery = gallery_of(widget);
    g_auto(GStrv) paths = picture_list_read(1);
    if (*paths)
        gallery->on_chosen(gallery->data, *paths);
    else
        find_another(gallery);
}

GtkWidget *gallery_new(file_handler *on_chosen, void *data)
{
    GtkWidget *grid = g_object_new(GTK_TYPE_GRID, "column-homogeneous", TRUE, "column-spacing", 4,
                                   "row-spacing", 4, NULL);
    gtk_widget_add_css_class(grid, "row");
    GtkWidget *other = g_object_ref_sink(gtk_button_new_with_label("Other…"));
    gtk_widget_add_css_class(other, "other-picture");
    widget_name(other, "Choose another picture");
    struct gallery *gallery = WIDGET_KEEP(
        grid, (struct gallery){grid, other, g_ptr_array_new_with_free_func(g_object_unref),
                               on_chosen, data});
    g_object_set_data(G_OBJECT(grid), "gallery", gallery);
    ON(other, "clicked", find_another, gallery);
    return grid;
}

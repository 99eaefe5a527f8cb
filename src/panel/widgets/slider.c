#include "panel/widgets/slider.h"

#include <math.h>

enum { WIDE_RATIO = 15, HUGE_NUMBER = 100000 };

struct slider {
    struct slider_range range;
    GtkWidget *figure;
    bool logarithmic;
    double shift; /* makes the minimum positive, for its logarithm */
    /* The run's value, which need not be round or within the range, and the place that shows it. */
    double shown, shown_at;
};

static struct slider *slider_of(void *widget)
{
    return g_object_get_data(widget, "slider");
}

static double position_of(const struct slider *slider, double value)
{
    value = CLAMP(value, slider->range.minimum, slider->range.maximum);
    return slider->logarithmic ? log(value + slider->shift) : value;
}

static double power_of_ten_below(double value)
{
    return pow(10, floor(log10(value) + 1e-9));
}

static double value_at(const struct slider *slider, double position)
{
    struct slider_range range = slider->range;
    if (position == slider->shown_at)
        return slider->shown;
    double value = slider->logarithmic ? exp(position) - slider->shift : position;
    double origin = range.step > 0 ? range.minimum : 0, step = range.step;
    if (step == 0)
        step = slider->logarithmic ? power_of_ten_below(value + slider->shift) / 20
                                   : power_of_ten_below((range.maximum - range.minimum) / 40);
    value = origin + step * round((value - origin) / step);
    return CLAMP(value, range.minimum, range.maximum) + 0.0;
}

static void tell_value(GtkWidget *widget, struct slider *slider)
{
    g_autofree char *text = g_strdup_printf("%.7g%s", slider_value(widget),
                                            slider->range.unit ? slider->range.unit : "");
    gtk_label_set_text(GTK_LABEL(slider->figure), text);
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_VALUE_TEXT, text,
                                   -1);
}

/* A key's step goes on until the rounded value changes. */
static gboolean on_move(GtkRange *range, GtkScrollType kind, double position, struct slider *slider)
{
    double from = gtk_range_get_value(range), step = position - from;
    if (kind == GTK_SCROLL_JUMP || step == 0)
        return FALSE;
    while (value_at(slider, position) == value_at(slider, from) &&
           position > position_of(slider, -INFINITY) && position < position_of(slider, INFINITY))
        position += step;
    gtk_range_set_value(range, position);
    return TRUE;
}

/* Otherwise scrolling a page would change each slider that passes under the pointer. */
static void ignore_wheel(GtkWidget *widget)
{
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);
    for (unsigned i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
        if (GTK_IS_EVENT_CONTROLLER_SCROLL(controller))
            gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(controller),
                                                       GTK_PHASE_NONE);
    }
}

GtkWidget *slider_add(GtkWidget *row, const char *name, struct slider_range range)
{
    GtkWidget *figure = box_add(row, g_object_new(GTK_TYPE_LABEL, "xalign", 1.0, "width-chars", 5,
                                                  "visible", range.unit != NULL, NULL));
    GtkWidget *widget =
        box_add(row, g_object_new(GTK_TYPE_SCALE, "valign", GTK_ALIGN_CENTER, NULL));
    widget_name(widget, name);
    range.maximum = MAX(range.minimum, range.maximum);
    struct slider *slider = WIDGET_KEEP(widget, (struct slider){range, figure, .shown_at = NAN});
    slider->shift = range.minimum == 0 && range.step == 0 && range.maximum >= HUGE_NUMBER;
    slider->logarithmic =
        slider->shift > 0 || (range.minimum > 0 && range.maximum >= WIDE_RATIO * range.minimum);
    g_object_set_data(G_OBJECT(widget), "slider", slider);

    double low = position_of(slider, range.minimum), high = position_of(slider, range.maximum);
    gtk_adjustment_configure(gtk_range_get_adjustment(GTK_RANGE(widget)), low, low, high,
                             (high - low) / 100, (high - low) / 10, 0);
    GtkScale *scale = GTK_SCALE(widget);
    if (range.mark > range.minimum && range.mark < range.maximum)
        gtk_scale_add_mark(scale, position_of(slider, range.mark), GTK_POS_BOTTOM, NULL);
    gtk_scale_set_has_origin(scale, range.minimum >= 0);
    gtk_range_set_round_digits(GTK_RANGE(widget), -1);
    g_signal_connect(widget, "change-value", G_CALLBACK(on_move), slider);
    g_signal_connect(widget, "value-changed", G_CALLBACK(tell_value), slider);
    ignore_wheel(widget);
    tell_value(widget, slider);
    return widget;
}

double slider_value(GtkWidget *slider)
{
    return value_at(slider_of(slider), gtk_range_get_value(GTK_RANGE(slider)));
}

void slider_show(GtkWidget *widget, double value)
{
    struct slider *slider = slider_of(widget);
    if (fabs(slider_value(widget) - value) < 1e-9)
        return;
    slider->shown = value;
    slider->shown_at = position_of(slider, value);
    gtk_range_set_value(GTK_RANGE(widget), slider->shown_at);
    tell_value(widget, slider);
}

void slider_set_in_use(GtkWidget *widget, bool in_use)
{
    gtk_widget_set_sensitive(widget, in_use);
    gtk_widget_set_opacity(slider_of(widget)->figure, in_use);
}

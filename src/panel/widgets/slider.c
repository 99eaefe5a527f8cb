#include "panel/widgets/slider.h"

#include <math.h>

enum { WIDE_RATIO = 15, HUGE_NUMBER = 100000 };

struct slider {
    struct slider_range range;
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

static char *format_value(GtkScale *scale, double position, void *data)
{
    (void)scale;
    struct slider *slider = data;
    return g_strdup_printf("%.7g%s", value_at(slider, position),
                           slider->range.unit ? slider->range.unit : "");
}

static void tell_value(GtkRange *range, struct slider *slider)
{
    g_autofree char *text = format_value(NULL, gtk_range_get_value(range), slider);
    gtk_accessible_update_property(GTK_ACCESSIBLE(range), GTK_ACCESSIBLE_PROPERTY_VALUE_TEXT, text,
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

GtkWidget *slider_new(struct slider_range range)
{
    GtkWidget *widget = gtk_scale_new(GTK_ORIENTATION_HORIZONTAL, NULL);
    range.maximum = MAX(range.minimum, range.maximum);
    struct slider *slider = WIDGET_KEEP(widget, (struct slider){.range = range, .shown_at = NAN});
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
    gtk_scale_set_format_value_func(scale, format_value, slider, NULL);
    gtk_scale_set_value_pos(scale, GTK_POS_LEFT);
    gtk_scale_set_draw_value(scale, range.unit != NULL);
    gtk_range_set_round_digits(GTK_RANGE(widget), -1);
    g_signal_connect(widget, "change-value", G_CALLBACK(on_move), slider);
    g_signal_connect(widget, "value-changed", G_CALLBACK(tell_value), slider);
    ignore_wheel(widget);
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
}

#include "control/tour.h"

#include "control/commands/call.h"

static const char *const stops[] = {"gaussian=3", "median=3", "median=5"};

static void go_to(struct controller *controller, int stop)
{
    struct error error;
    if (!command_filter(&(struct call){.controller = controller, .arguments = {stops[stop]}},
                        &error))
        outcome_fail(controller->pipeline->params.outcome, &error);
}

void tour_begin(struct controller *controller)
{
    go_to(controller, 0);
}

void tour_advance(struct tour *tour, struct controller *controller)
{
    if (!report_print_typical(&controller->pipeline->report, controller_chain(controller), 1))
        return;
    tour->on = ++tour->stops < COUNT_OF(stops);
    if (tour->on)
        go_to(controller, tour->stops);
    else
        outcome_end(controller->pipeline->params.outcome);
}

void tour_cut_short(struct controller *controller)
{
    report_print_typical(&controller->pipeline->report, controller_chain(controller), 0);
}

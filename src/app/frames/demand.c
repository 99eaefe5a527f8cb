#include "app/frames/demand.h"

#include "base/text.h"

bool demand_open(struct demand *demand, struct sink *const *sinks, int sink_count,
                 struct error *error)
{
    *demand = (struct demand){.notice = "the camera is off until a program opens"};
    for (int i = 0; i < sink_count; i++) {
        if (!sinks[i]->node)
            continue;
        if (!audience_open(&demand->audiences[demand->count], sinks[i]->node, error))
            return false;
        text_append(demand->notice, sizeof demand->notice, "%s %s", demand->count++ ? " or" : "",
                    sinks[i]->node);
    }
    return demand->count > 0 ||
           error_usage(error, "--on-demand is for a virtual camera; add -o virtual");
}

void demand_close(struct demand *demand)
{
    while (demand->count > 0)
        audience_close(&demand->audiences[--demand->count]);
}

bool demand_is_there(struct demand *demand)
{
    bool there = demand->count == 0;
    for (int i = 0; i < demand->count; i++)
        there |= audience_is_present(&demand->audiences[i]);
    return there;
}

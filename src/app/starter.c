#include "app/starter.h"

#include "embedded.h"
#include "sink/draft.h"

#include <string.h>

bool starter_write(const struct options *options, struct error *error)
{
    struct sink_params params = {
        .inputs = &(struct file_set){0}, .overwrite = options->overwrite, .log = &options->log};
    struct draft draft;
    if (!draft_plan(&draft, options->new_kernel, &params, error) || !draft_begin(&draft, error))
        return false;
    bool written = draft_write(&draft, embedded_starter_cl, strlen(embedded_starter_cl), error);
    if (!draft_end(&draft, written ? SINK_COMPLETE : SINK_ABANDONED, error) || !written)
        return false;
    log_write(&options->log, LOG_NOTICE,
              "wrote '%s'; run it with -f kernel=%s, and edit it meanwhile", options->new_kernel,
              options->new_kernel);
    return true;
}

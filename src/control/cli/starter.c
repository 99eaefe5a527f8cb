#include "control/cli/starter.h"

#include "embedded.h"
#include "sink/partial_file.h"

bool starter_write(const struct options *options, struct error *error)
{
    if (!partial_file_save_text(options->new_kernel, embedded_starter_cl, options->overwrite,
                                &options->log, error))
        return false;
    log_write(&options->log, LOG_NOTICE,
              "wrote '%s'; run it with -f kernel=%s, and edit it meanwhile", options->new_kernel,
              options->new_kernel);
    return true;
}

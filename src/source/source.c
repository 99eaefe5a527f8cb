#include "source/source.h"

void source_say_depth(const struct log *log, const char *name)
{
    log_write(log, LOG_NOTICE, "'%s' has more than 8 bits a sample; filters and outputs keep 8",
              name);
}

void source_explain_stall(const char *name, struct error *error)
{
    error_set(error, EXIT_FAILED, "%s sends no pictures; waiting for it", name);
}

void source_close(struct source **source)
{
    if (*source)
        (*source)->close(*source);
    *source = NULL;
}

#include "base/module.h"

#include <dlfcn.h>
#include <stdio.h>

const void *module_load(const char *name, const char *purpose, struct error *error)
{
    char file[64], symbol[64];
    snprintf(file, sizeof file, "camfilter-%s.so", name);
    snprintf(symbol, sizeof symbol, "camfilter_%s", name);
    void *module = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    const void *table = module ? dlsym(module, symbol) : NULL;
    if (!table)
        error_set(error, EXIT_FAILED,
                  "%s need the module %s, which did not load (%s); keep it beside the program, and "
                  "install the libraries it needs",
                  purpose, file, dlerror());
    return table;
}

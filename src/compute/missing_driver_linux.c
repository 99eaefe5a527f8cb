#include "compute/missing_driver.h"

#include "base/numbers.h"
#include "base/path.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct maker {
    cl_uint id; /* on PCI, and in OpenCL */
    const char *name, *mesa_driver, *too_old;
} makers[] = {
    {0x1002, "AMD", "radeonsi",
     "it needs Mesa 23.1 and a GPU of 2012 or later, and Debian 12 gets that Mesa with `sudo apt "
     "install -t bookworm-backports mesa-opencl-icd`"},
    {0x8086, "Intel", "iris",
     "it needs a GPU of 2015 or later, and on Debian 12 `sudo apt install intel-opencl-icd`"},
};

/* Each family of distributions is known by a word of ID or ID_LIKE in os-release. The first is the
 * default. */
static const char *const installers[][2] = {
    {"debian", "sudo apt install mesa-opencl-icd"},
    {"fedora", "sudo dnf install mesa-libOpenCL"},
    {"arch", "sudo pacman -S opencl-mesa"},
    {"suse", "sudo zypper install Mesa-libRusticlOpenCL"},
};

static const char *install_command(const char *root)
{
    struct path path;
    struct error too_long;
    const char *command = installers[0][1];
    FILE *file =
        path_print(&path, &too_long, "%s/etc/os-release", root) ? fopen(path.text, "re") : NULL;
    for (char line[256]; file && fgets(line, sizeof line, file);)
        for (int i = 0; strncmp(line, "ID", 2) == 0 && i < COUNT_OF(installers); i++)
            command = strstr(line, installers[i][0]) ? installers[i][1] : command;
    if (file)
        fclose(file);
    return command;
}

static const struct maker *maker_of(const char *root, const char *render_node)
{
    struct path path;
    struct error too_long;
    char line[16] = "";
    FILE *file =
        path_print(&path, &too_long, "%s/sys/class/drm/%s/device/vendor", root, render_node)
            ? fopen(path.text, "re")
            : NULL;
    unsigned long id = file && fgets(line, sizeof line, file) ? strtoul(line, NULL, 16) : 0;
    if (file)
        fclose(file);
    for (const struct maker *maker = makers; maker < makers + COUNT_OF(makers); maker++)
        if (maker->id == id)
            return maker;
    return NULL;
}

static bool is_served(const struct device_list *list, const struct maker *maker)
{
    for (const struct device *device = list->devices; device < list->devices + list->count;
         device++)
        if (device_is_gpu(device) && device->vendor_id == maker->id && !device->rejection)
            return true;
    return false;
}

static void advise(const struct device_list *list, const char *root, const char *render_node,
                   const struct maker *maker, struct error *advice)
{
    const char *enabled = getenv("RUSTICL_ENABLE");
    if (access(render_node, R_OK | W_OK) != 0)
        error_set(advice, EXIT_FAILED,
                  "the %s GPU is not used, as %s cannot be opened; run `sudo usermod -aG render "
                  "$USER` and log in again",
                  maker->name, render_node);
    else if (!list->has_rusticl)
        error_set(advice, EXIT_FAILED,
                  "the %s GPU is not used, as it has no OpenCL driver; install one with `%s`",
                  maker->name, install_command(root));
    else if (enabled && !strstr(enabled, maker->mesa_driver))
        error_set(advice, EXIT_FAILED,
                  "the %s GPU is not used, as RUSTICL_ENABLE lacks %s; run `unset RUSTICL_ENABLE`",
                  maker->name, maker->mesa_driver);
    else
        error_set(advice, EXIT_FAILED,
                  "the %s GPU is not used, as Mesa's OpenCL driver does not offer it; %s",
                  maker->name, maker->too_old);
}

/* The search starts from /dev, since a container sees in /sys the GPUs that it was not given. */
bool missing_driver_find(const struct device_list *list, const char *root, struct error *advice)
{
    const char *enabled = getenv("RUSTICL_ENABLE");
    struct path pattern;
    struct error too_long;
    if ((enabled && !*enabled) || !path_print(&pattern, &too_long, "%s/dev/dri/renderD*", root))
        return false;
    glob_t render_nodes = {0};
    glob(pattern.text, 0, NULL, &render_nodes);
    bool found = false;
    for (size_t i = 0; i < render_nodes.gl_pathc && !found; i++) {
        const struct maker *maker = maker_of(root, path_name(render_nodes.gl_pathv[i]));
        found = maker && !is_served(list, maker);
        if (found)
            advise(list, root, render_nodes.gl_pathv[i], maker, advice);
    }
    globfree(&render_nodes);
    return found;
}

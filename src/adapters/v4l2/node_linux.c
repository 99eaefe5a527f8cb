#include "adapters/v4l2/node.h"

#include "base/io.h"
#include "base/numbers.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <linux/videodev2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#define CLASS_FOLDER "/sys/class/video4linux"

/* Reads the first line of a file. The line is empty if the file cannot be read. */
static void read_line(const char *folder, const char *name, char *line, size_t capacity)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = file < 0 ? 0 : io_read_all(file, line, capacity - 1);
    line[got > 0 ? got : 0] = '\0';
    line[strcspn(line, "\n")] = '\0';
    text_mend(line);
    if (file >= 0)
        close(file);
}

bool node_read(struct node *node, int number)
{
    char folder[64], line[NODE_TEXT], path[PATH_MAX], port[PATH_MAX] = "";
    snprintf(folder, sizeof folder, CLASS_FOLDER "/video%d", number);
    if (access(folder, F_OK) != 0)
        return false;
    *node = (struct node){.number = number};
    snprintf(node->path, sizeof node->path, "/dev/video%d", number);
    read_line(folder, "name", node->name, sizeof node->name);
    read_line(folder, "max_openers", line, sizeof line);
    node->loopback = *line;
    if (node->loopback) {
        read_line(folder, "state", line, sizeof line);
        node->unwritten = strcmp(line, "output") == 0;
        text_append(node->port, sizeof node->port, "%s", node->path);
        return true;
    }

    static const char *const marks[] = {"name", "index", "device/../serial", "device/../idProduct",
                                        "device/../idVendor"};
    for (int i = 0; i < COUNT_OF(marks); i++) {
        read_line(folder, marks[i], line, sizeof line);
        text_append(node->model, sizeof node->model, "%s\n", line);
    }
    node->usb = *line;
    read_line(folder, "device/interface", node->function, sizeof node->function);
    snprintf(path, sizeof path, "%s/device", folder);
    text_append(node->port, sizeof node->port, "%s", realpath(path, port) ? port : node->path);
    return true;
}

/* Gives the N of a name "videoN", or -1 for any other name. */
static int number_in(const char *name)
{
    long number;
    return strncmp(name, "video", 5) == 0 && text_to_integer(name + 5, &number) ? (int)number : -1;
}

bool node_next(struct node *node)
{
    int next = NODE_NUMBERS;
    DIR *folder = opendir(CLASS_FOLDER);
    for (struct dirent *entry; folder && (entry = readdir(folder));)
        if (number_in(entry->d_name) > node->number)
            next = min_int(next, number_in(entry->d_name));
    if (folder)
        closedir(folder);
    return next < NODE_NUMBERS && node_read(node, next);
}

int node_number_at(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISCHR(status.st_mode))
        return -1;
    char link[64], folder[PATH_MAX];
    snprintf(link, sizeof link, "/sys/dev/char/%u:%u", major(status.st_rdev),
             minor(status.st_rdev));
    return realpath(link, folder) ? number_in(basename(folder)) : -1;
}

bool node_is_path(const char *path)
{
    return strncmp(path, "/dev/video", 10) == 0 || strncmp(path, "/dev/v4l/", 9) == 0 ||
           node_number_at(path) >= 0;
}

bool node_shares_id(const struct node *a, const struct node *b)
{
    /* The model's first line is the node's name, which is no part of the link. */
    return a->usb && b->usb && a->number != b->number &&
           strcmp(strchrnul(a->model, '\n'), strchrnul(b->model, '\n')) == 0;
}

struct node_link node_stable_path(const struct node *node)
{
    bool shared = false;
    for (struct node other = {.number = -1}; node_next(&other);)
        shared |= node_shares_id(node, &other);
    struct node_link link = {""};
    glob_t found = {0};
    /* The matches are sorted, so a link in by-id is preferred to one in by-path. */
    glob(shared ? "/dev/v4l/by-path/*" : "/dev/v4l/by-*/*", 0, NULL, &found);
    size_t i = 0;
    while (i < found.gl_pathc && node_number_at(found.gl_pathv[i]) != node->number)
        i++;
    text_append(link.path, NODE_TEXT, "%s", i < found.gl_pathc ? found.gl_pathv[i] : node->path);
    globfree(&found);
    return link;
}

int node_open(const struct node *node, struct error *error)
{
    int descriptor = open(node->path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0 && (errno == EACCES || errno == EPERM))
        error_set(error, EXIT_FAILED,
                  "no permission to use %s (%s); run `sudo usermod -aG video $USER` and log in "
                  "again",
                  node->name, node->path);
    else if (descriptor < 0)
        error_set(error, EXIT_FAILED, "cannot open %s (%s): %s; plug it in again", node->name,
                  node->path, strerror(errno));
    return descriptor;
}

unsigned node_abilities(int descriptor)
{
    struct v4l2_capability about = {0};
    node_ioctl(descriptor, VIDIOC_QUERYCAP, &about);
    return about.capabilities & V4L2_CAP_DEVICE_CAPS ? about.device_caps : about.capabilities;
}

unsigned node_capture_type(int descriptor)
{
    return node_abilities(descriptor) & V4L2_CAP_VIDEO_CAPTURE_MPLANE
               ? V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE
               : V4L2_BUF_TYPE_VIDEO_CAPTURE;
}

bool node_release(int descriptor)
{
    struct v4l2_requestbuffers none = {.type = node_capture_type(descriptor),
                                       .memory = V4L2_MEMORY_MMAP};
    return node_ioctl(descriptor, VIDIOC_REQBUFS, &none) || errno != EBUSY;
}

enum { MOST_DESCRIPTORS = 64 };

/* Finds a process's descriptors on `path` by the links' text, since following them could hang on a
 * network file. Returns their count. */
static int find_descriptors(const char *process, const char *path, int found[MOST_DESCRIPTORS])
{
    char name[PATH_MAX], target[NODE_TEXT];
    snprintf(name, sizeof name, "%s/fd", process);
    DIR *folder = opendir(name);
    if (!folder)
        return 0;
    int count = 0;
    for (struct dirent *entry; count < MOST_DESCRIPTORS && (entry = readdir(folder));) {
        ssize_t length = readlinkat(dirfd(folder), entry->d_name, target, sizeof target);
        if (length == (ssize_t)strlen(path) && memcmp(target, path, (size_t)length) == 0)
            found[count++] = (int)strtol(entry->d_name, NULL, 10);
    }
    closedir(folder);
    return count;
}

bool node_is_open_here(const struct node *node)
{
    return find_descriptors("/proc/self", node->path, (int[MOST_DESCRIPTORS]){0}) > 0;
}

int node_adopt_descriptor(const struct node *node)
{
    int found[MOST_DESCRIPTORS];
    for (int i = find_descriptors("/proc/self", node->path, found); i-- > 0;)
        if (fcntl(found[i], F_GETFD) == 0 && fcntl(found[i], F_SETFD, FD_CLOEXEC) == 0)
            return found[i];
    return -1;
}

struct node_holders node_find_holders(const char *path)
{
    struct node_holders holders = {0};
    glob_t found = {0};
    glob("/proc/[0-9]*", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *process = found.gl_pathv[i];
        long number = strtol(basename(process), NULL, 10);
        int count =
            number == getpid() ? 0 : find_descriptors(process, path, (int[MOST_DESCRIPTORS]){0});
        if (count == 0)
            continue;
        char program[32];
        read_line(process, "comm", program, sizeof program);
        text_append(holders.text, NODE_TEXT, "%s%s (process %ld)", holders.count ? " or " : "",
                    program, number);
        holders.count += count;
    }
    globfree(&found);
    if (holders.count == 0)
        text_append(holders.text, NODE_TEXT, "another program");
    return holders;
}

bool node_ioctl(int descriptor, unsigned long request, void *argument)
{
    return TEMP_FAILURE_RETRY(ioctl(descriptor, request, argument)) == 0;
}

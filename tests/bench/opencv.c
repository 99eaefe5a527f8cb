/* OpenCV through opencv_peer.py, so that any version can compete without being linked. */
#include "base/text.h"
#include "contender.h"
#include "peer_script.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LARGEST_OPENCL_MEDIAN = 5 }; /* past it, OpenCV goes back to the CPU */

struct opencv {
    struct contender contender;
    pid_t child;
    FILE *requests, *replies;
};

static bool check_alive(const struct opencv *opencv, bool answered, struct error *error)
{
    return answered || error_fail(error, "%s stopped answering", opencv->contender.name);
}

static enum readiness prepare(struct contender *contender, const struct job *job, uint8_t *result,
                              struct error *error)
{
    struct opencv *opencv = (struct opencv *)contender;
    const struct filter_spec *spec = &job->spec;
    if (contender->on_gpu && spec->type == &filter_median &&
        spec->values[0].number > LARGEST_OPENCL_MEDIAN)
        return UNSUITED;
    char known[8];
    fprintf(opencv->requests, "knows %s\n", spec->type->name);
    fflush(opencv->requests);
    if (!check_alive(opencv, fgets(known, sizeof known, opencv->replies), error))
        return BROKEN;
    if (known[0] != '1')
        return UNSUITED;
    struct picture output = reference_result(spec, job->picture, result);
    fprintf(opencv->requests, "job %s %d %d %d %d", spec->type->name, job->picture.width,
            job->picture.height, output.width, output.height);
    for (int i = 0; i < filter_parameter_count(spec->type); i++)
        fprintf(opencv->requests, " %.17g", spec->values[i].number);
    fputc('\n', opencv->requests);
    fwrite(job->picture.pixels, 1, picture_bytes(job->picture), opencv->requests);
    fflush(opencv->requests);
    bool answered =
        fread(result, 1, picture_bytes(output), opencv->replies) == picture_bytes(output);
    return check_alive(opencv, answered, error) ? READY : BROKEN;
}

static bool run(struct contender *contender, int repeats, double *ms, struct error *error)
{
    struct opencv *opencv = (struct opencv *)contender;
    fprintf(opencv->requests, "run %d\n", repeats);
    fflush(opencv->requests);
    char line[64];
    bool answered =
        fgets(line, sizeof line, opencv->replies) && text_to_number(text_trim(line), ms);
    return check_alive(opencv, answered, error);
}

static void close_opencv(struct contender *contender)
{
    struct opencv *opencv = (struct opencv *)contender;
    if (opencv->requests)
        fclose(opencv->requests);
    if (opencv->replies)
        fclose(opencv->replies);
    if (opencv->child > 0)
        waitpid(opencv->child, NULL, 0);
    free(opencv);
}

static bool spawn(struct opencv *opencv, char *const arguments[])
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    int failure = posix_spawnp(&opencv->child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    opencv->replies = fdopen(ends[0], "r");
    opencv->requests = fdopen(fcntl(ends[0], F_DUPFD_CLOEXEC, 0), "w");
    return !failure && opencv->replies && opencv->requests;
}

struct contender *opencv_open(const char *python, enum opencv_path path, const char *device,
                              struct error *error)
{
    static const struct {
        char *argument, *label;
    } paths[] = {{"cpu", "CPU"}, {"opencl", "OpenCL"}, {"transfers", "+transfers"}};
    struct opencv *opencv = error_allocate(sizeof *opencv, error);
    if (!opencv)
        return NULL;
    char choice[DEVICE_TEXT + 32], version[32];
    snprintf(choice, sizeof choice, "OPENCV_OPENCL_DEVICE=:GPU:%s", device);
    char *arguments[] = {
        "env", choice, (char *)python, "-c", (char *)embedded_opencv_peer_py, paths[path].argument,
        NULL};
    if (!spawn(opencv, arguments) || !fgets(version, sizeof version, opencv->replies)) {
        error_set(error, EXIT_FAILED, "no OpenCV (%s) from %s; give --python one that has cv2",
                  paths[path].label, python);
        close_opencv(&opencv->contender);
        return NULL;
    }
    opencv->contender = (struct contender){
        .role = path == OPENCV_OPENCL_WITH_TRANSFERS ? ROLE_WHOLE_PATH : ROLE_PEER,
        .on_gpu = path != OPENCV_CPU,
        .approximate = path != OPENCV_CPU,
        .prepare = prepare,
        .run = run,
        .close = close_opencv,
    };
    text_append(opencv->contender.name, sizeof opencv->contender.name, "OpenCV-%.3s %s", version,
                paths[path].label);
    return &opencv->contender;
}

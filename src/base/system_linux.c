#include "base/system.h"

#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGE_BYTES = 4096, HUGE_PAGE_BYTES = 2 << 20, WIDE_PIPE_BYTES = 1 << 20 };

void *system_allocate_pages(size_t bytes)
{
    void *memory;
    if (posix_memalign(&memory, bytes >= HUGE_PAGE_BYTES ? HUGE_PAGE_BYTES : PAGE_BYTES, bytes))
        return NULL;
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

bool system_rename_to_new(const char *from, const char *to)
{
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0;
}

bool system_peer_is_self(int socket)
{
    struct ucred peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
           peer.uid == geteuid();
}

int system_count_processors(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

bool system_has_all_processors(void)
{
    return system_count_processors() == sysconf(_SC_NPROCESSORS_ONLN);
}

void system_widen_pipe(int descriptor)
{
    fcntl(descriptor, F_SETPIPE_SZ, WIDE_PIPE_BYTES);
}

void system_peek(int descriptor, void *data, size_t bytes)
{
    off_t place = lseek(descriptor, 0, SEEK_CUR);
    int copy[2];
    if (pread(descriptor, data, bytes, place) >= 0 || pipe2(copy, O_CLOEXEC) != 0)
        return;
    io_wait_readable(descriptor);
    if (tee(descriptor, copy[1], bytes, 0) > 0)
        io_read_some(copy[0], data, bytes);
    close(copy[0]);
    close(copy[1]);
}

void system_yield_to_others(void)
{
    setpriority(PRIO_PROCESS, (id_t)gettid(), 10);
}

void system_run_when_idle(void)
{
    sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){0});
}

bool system_find_beside_self(const char *name, struct path *path, struct error *error)
{
    struct path self = {""};
    if (readlink("/proc/self/exe", self.text, sizeof self.text - 1) < 0)
        return error_fail(error, "cannot find camfilter's own folder: %s; mount /proc",
                          strerror(errno));
    return path_join(path, path_folder(self.text).text, name, error);
}

static _Noreturn void become_detached(char *const arguments[])
{
    setsid();
    pid_t grandchild = fork();
    if (grandchild != 0)
        _exit(grandchild < 0);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    /* It must not keep a pipe open that someone reads to its end. */
    int nothing = open("/dev/null", O_RDWR);
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
        dup2(nothing, standard);
    closefrom(STDERR_FILENO + 1);
    execv(arguments[0], arguments);
    _exit(EXIT_FAILURE);
}

bool system_start_detached(char *const arguments[], struct error *error)
{
    pid_t child = fork();
    if (child == 0)
        become_detached(arguments);
    int status;
    return (child > 0 && waitpid(child, &status, 0) == child && status == 0) ||
           error_fail(error, "cannot start %s; close other programs, and try again", arguments[0]);
}

static _Noreturn void become_self(char *const arguments[], const char *input)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    setpriority(PRIO_PROCESS, 0, 5);
    int text = memfd_create("input", 0), nothing = open("/dev/null", O_WRONLY);
    io_write_all(text, input, strlen(input));
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
        dup2(standard == STDIN_FILENO ? text : nothing, standard);
    closefrom(STDERR_FILENO + 1); /* OpenCV opens cameras without O_CLOEXEC */
    execv("/proc/self/exe", arguments);
    _exit(EXIT_FAILURE);
}

int system_run_self(char *const arguments[], const char *input)
{
    pid_t child = fork();
    if (child == 0)
        become_self(arguments, input);
    int status;
    return child > 0 && waitpid(child, &status, 0) == child ? status : -1;
}

#include "control/cli/check.h"

#include "base/clock.h"
#include "base/text.h"
#include "control/cli/listing.h"
#include "control/cli/probes.h"
#include "control/settings/presets.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SETTINGS, OPENCL, CAMERA, LOOPBACK, PIPEWIRE, DISPLAY, MODEL, SUBJECTS };
enum { TITLE_COLUMNS = 17, VERDICT_COLUMNS = 12, LINE_COLUMNS = 80 };

/* OpenCL's limit leaves room for compiling, and for a GPU's self-test to run out of time. */
static const struct subject {
    const char *name, *title;
    probe *try;
    unsigned seconds;
    const char *remedy; /* for a crash or a hang */
} subjects[SUBJECTS] = {
    [SETTINGS] = {.name = "settings", .title = "Settings"},
    [OPENCL] = {"opencl", "OpenCL", probe_opencl, 120, "update it, or choose another --device"},
    [CAMERA] = {"camera", "Camera", probe_camera, 15, "plug the camera in again"},
    [LOOPBACK] = {"loopback", "Loopback camera", probe_loopback, 15, "reload v4l2loopback"},
    [PIPEWIRE] = {"pipewire", "PipeWire camera", probe_pipewire, 15, "restart PipeWire"},
    [DISPLAY] = {"display", "Window", probe_display, 15, "update it, or log in again"},
    [MODEL] = {"model", "Person model", probe_person_model, 120,
               "update it, or choose another --device"},
};

static const char *const verdict_names[] = {
    [VERDICT_PROBLEM] = "problem", [VERDICT_LIMITATION] = "limitation", [VERDICT_OK] = "ok"};

struct command_line {
    char text[512];
};

struct conclusion {
    bool call_possible;
    const char *advice;
    struct command_line next;
};

static void read_settings(struct options *options, struct finding *finding)
{
    struct error mistake;
    options->task = TASK_RUN; /* The file is read as a run would read it. */
    if (!presets_open(options, &mistake))
        finding_set(finding, VERDICT_PROBLEM, "%s; correct the file, or give --no-config",
                    mistake.text);
    else
        finding_set(finding, VERDICT_OK, "%s",
                    options->no_config ? "the file is ignored" : "no mistakes");
}

/* A driver may crash or block for ever, so a child asks it. `finding` is in shared memory. */
static void run_probe(const struct subject *subject, const struct options *options,
                      struct finding *finding)
{
    pid_t child = fork();
    if (child == 0) {
        alarm(subject->seconds + 1);
        dup2(STDERR_FILENO, STDOUT_FILENO); /* What a driver prints must not spoil the JSON. */
        subject->try(options, finding);
        _exit(EXIT_DONE);
    }
    int status = -1;
    pid_t ended = child < 0 ? child : 0;
    for (double deadline = clock_now() + subject->seconds; !ended && clock_now() < deadline;) {
        clock_sleep_until(clock_now() + 0.002);
        ended = waitpid(child, &status, WNOHANG);
    }
    if (!ended)
        kill(child, SIGKILL);
    if (child < 0)
        finding_set(finding, VERDICT_PROBLEM, "cannot start a process to try it; see `ulimit -u`");
    else if (status != 0)
        finding_set(finding, VERDICT_PROBLEM, "its driver %s; %s",
                    ended ? "crashed" : "does not answer", subject->remedy);
}

/* A call needs neither a window nor the person model, and only one kind of virtual camera. */
static void excuse_the_needless(struct finding *findings)
{
    bool has_either = findings[LOOPBACK].verdict != VERDICT_PROBLEM ||
                      findings[PIPEWIRE].verdict != VERDICT_PROBLEM;
    for (int i = has_either ? LOOPBACK : DISPLAY; i <= MODEL; i++)
        if (findings[i].verdict == VERDICT_PROBLEM)
            findings[i].verdict = VERDICT_LIMITATION;
}

/* The commands of a message, as one line. That about the settings quotes the file, whose text must
 * not be offered as a command. */
static struct command_line remedy_of(const struct finding *findings, int subject)
{
    struct command_line line = {""};
    const char *text = findings[subject].message.text;
    if (findings[subject].verdict == VERDICT_OK || subject == SETTINGS)
        return line;
    for (const char *start, *end; (start = strchr(text, '`')) && (end = strchr(++start, '`'));
         text = end + 1)
        text_append(line.text, sizeof line.text, "%s%.*s", *line.text ? " && " : "",
                    (int)(end - start), start);
    return line;
}

/* `typed` holds the options that the next command has to repeat. */
static struct conclusion conclude(const struct finding *findings, const char *typed)
{
    struct conclusion end = {.call_possible = true};
    char *next = end.next.text;
    for (int i = 0; i < SUBJECTS && !*next; i++) {
        if (findings[i].verdict == VERDICT_PROBLEM)
            end = (struct conclusion){.next = remedy_of(findings, i)};
    }
    if (!end.call_possible) {
        end.advice = *next ? "A call is not possible yet. Start with this, and check again:"
                           : "A call is not possible yet. Mend the problems above, and then run:";
        if (!*next)
            text_append(next, sizeof end.next, "camfilter --check%s", typed);
    } else if (findings[LOOPBACK].used_by_camfilter || findings[PIPEWIRE].used_by_camfilter) {
        end.advice = "camfilter is running: pick it as the camera in the call. To look at it:";
        text_append(next, sizeof end.next, "camfilter --send %s",
                    findings[DISPLAY].verdict == VERDICT_OK ? "window" : "status");
    } else {
        end.advice = "A call is possible. Run this, and pick camfilter as the camera in the call:";
        text_append(next, sizeof end.next, "%scamfilter%s -o virtual%s%s",
                    findings[CAMERA].used_by_camfilter ? "camfilter --send quit && " : "",
                    findings[CAMERA].held_by_pipewire ? " -i pipewire" : "", typed,
                    findings[DISPLAY].verdict == VERDICT_OK ? "" : " --no-window");
    }
    return end;
}

/* A command stays on one line, so that it can be copied. */
static void print_wrapped(const char *text, int indent)
{
    for (int column = indent; *text;) {
        const char *closing = *text == '`' ? strchr(text + 1, '`') : NULL;
        const char *last = closing ? closing : text;
        int length = (int)(last - text) + (int)strcspn(last, " ");
        if (column > indent && column + 1 + length > LINE_COLUMNS)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

static void print_text(const struct finding *findings, const struct conclusion *end)
{
    for (int i = 0; i < SUBJECTS; i++)
        print_wrapped(findings[i].message.text,
                      printf("%-*s%-*s", VERDICT_COLUMNS, verdict_names[findings[i].verdict],
                             TITLE_COLUMNS, subjects[i].title));
    printf("\n%s\n    %s\n", end->advice, end->next.text);
}

static bool print_json(const struct finding *findings, const struct conclusion *end,
                       struct error *error)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddBoolToObject(root, "call_possible", end->call_possible);
    cJSON *items = cJSON_AddArrayToObject(root, "findings");
    for (int i = 0; i < SUBJECTS; i++) {
        cJSON *item = listing_add(items);
        cJSON_AddStringToObject(item, "subject", subjects[i].name);
        cJSON_AddStringToObject(item, "verdict", verdict_names[findings[i].verdict]);
        cJSON_AddStringToObject(item, "message", findings[i].message.text);
        struct command_line remedy = remedy_of(findings, i);
        if (*remedy.text)
            cJSON_AddStringToObject(item, "command", remedy.text);
    }
    cJSON_AddStringToObject(root, "next", end->next.text);
    return listing_print_json(root, error);
}

bool check_print(struct options *options, bool *call_possible, struct error *error)
{
    size_t bytes = SUBJECTS * sizeof(struct finding);
    struct finding *findings =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (findings == MAP_FAILED)
        return error_memory(error);
    char typed[256] = "";
    if (strcmp(options->device, "auto") != 0)
        text_append(typed, sizeof typed, " --device '%s'", options->device);
    text_append(typed, sizeof typed, "%s", options->no_config ? " --no-config" : "");

    signal(SIGCHLD, SIG_DFL); /* If it were ignored, the children would leave no status. */
    read_settings(options, &findings[SETTINGS]);
    for (int i = 0; i < SUBJECTS; i++) {
        if (subjects[i].try)
            run_probe(&subjects[i], options, &findings[i]);
        text_mend(findings[i].message.text);
    }
    excuse_the_needless(findings);
    struct conclusion end = conclude(findings, typed);
    *call_possible = end.call_possible;
    if (!options->json)
        print_text(findings, &end);
    bool printed = !options->json || print_json(findings, &end, error);
    munmap(findings, bytes);
    return printed;
}

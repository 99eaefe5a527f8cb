#include "pipeline/engine/driver_trust.h"

#include "base/clock.h"
#include "base/system.h"
#include "compute/cache.h"
#include "embedded.h"
#include "pipeline/engine/self_test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TEST_LIMIT_SECONDS = 60 };
/* An error, unlike a wrong value, may come from a passing lack of memory or of time. */
enum { FAILURE_KEPT_SECONDS = 24 * 60 * 60 };

/* This is stored as it is. */
struct verdict {
    time_t time; /* 0 while the test is running */
    enum self_test_result result;
    char reason[244];
};

struct key {
    char text[128];
};

static struct key key_of(const struct compute *compute)
{
    struct key key;
    snprintf(key.text, sizeof key.text, "self-test of %s in %s frames", embedded_digest,
             memory_layout_name(compute->memory));
    return key;
}

static bool recall(const struct compute *compute, struct verdict *verdict)
{
    size_t bytes;
    struct verdict *stored = cache_read(&compute->device, key_of(compute).text, &bytes);
    bool found = stored && bytes == sizeof *stored;
    if (found)
        *verdict = *stored;
    free(stored);
    return found;
}

static struct verdict remember(const struct compute *compute, time_t when,
                               enum self_test_result result, const char *reason)
{
    struct verdict verdict = {.time = when, .result = result};
    snprintf(verdict.reason, sizeof verdict.reason, "%.*s", (int)sizeof verdict.reason - 1, reason);
    cache_write(&compute->device, key_of(compute).text, &verdict, sizeof verdict);
    return verdict;
}

static struct verdict test(struct compute *compute)
{
    struct error error = {0};
    enum self_test_result result = self_test_run(compute, &error);
    return remember(compute, time(NULL), result, error.text);
}

bool driver_trust_test_here(const struct compute_params *params, struct error *error)
{
    alarm(TEST_LIMIT_SECONDS);
    struct compute compute;
    bool opened = compute_open(&compute, params, error);
    if (opened) {
        remember(&compute, 0, SELF_TEST_FAILED, "");
        test(&compute);
    }
    compute_close(&compute);
    return opened;
}

/* Where the child leaves no verdict, as when nothing can be stored, the test runs here. */
static struct verdict test_in_child(struct compute *compute)
{
    char device[16], memory[16];
    snprintf(device, sizeof device, "%d", compute->device.index);
    snprintf(memory, sizeof memory, "%s", memory_layout_name(compute->memory));
    time_t start = time(NULL);
    bool ended_well = system_run_self((char *[]){"camfilter", "--test-driver", "--device", device,
                                                 "--memory", memory, NULL},
                                      "") == 0;
    struct verdict verdict;
    bool found = recall(compute, &verdict);
    if (found && verdict.time >= start)
        return verdict;
    if (!found || verdict.time != 0 || ended_well)
        return test(compute);
    return remember(compute, time(NULL), SELF_TEST_FAILED,
                    time(NULL) - start < TEST_LIMIT_SECONDS ? "it crashed" : "it hung");
}

static bool still_holds(const struct verdict *verdict, bool retry)
{
    if (verdict->result == SELF_TEST_PASSED)
        return true;
    return !retry && (verdict->result == SELF_TEST_WRONG ||
                      labs(time(NULL) - verdict->time) < FAILURE_KEPT_SECONDS);
}

bool driver_trust_check(struct compute *compute, bool retry, const struct log *log,
                        struct error *error)
{
    const struct device *device = &compute->device;
    if (!device_is_gpu(device))
        return true;
    struct verdict verdict;
    if (!recall(compute, &verdict) || !still_holds(&verdict, retry)) {
        double start = clock_now();
        verdict = test_in_child(compute);
        log_write(log, LOG_DETAIL, "the self-test of %s took %.2f s", device->name,
                  clock_now() - start);
    }
    return verdict.result == SELF_TEST_PASSED ||
           error_fail(error,
                      "the driver %s %s failed its self-test (%s); update it, or choose --device "
                      "cpu, or --device %d to test it again",
                      device->platform, device->driver, verdict.reason, device->index);
}

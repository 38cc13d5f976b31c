/* The choice of a target: by the user, or under `auto` by estimated time. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "device/driver.h"
#include "runtime/thread.h"

enum {
    AUTO = -1,
    HOST = -2
};

/* In seconds, from `make bench-device`, rounded up. */
static const double OPENING = 1.2;
static const double COMPILING = 0.5;
static const double ROUND_TRIP = 150e-6;
static const double CHAIN_STEP = 20e-9;
static const double MEASURING = 1e-3;

static const double USUAL_BYTE_RATE = 10e9;

/* How many times as fast a device must promise to be, once it is measured, and before. */
static const double MARGIN = 1.25;
static const double BLIND_MARGIN = 2;

static atomic_long chosen = AUTO; /* or a device's index */

may_device_counts_t may_device_counts;

size_t may_device_count(void)
{
    size_t count;
    may_devices(&count);
    return count;
}

static may_device_t *device_at(size_t index)
{
    size_t count;
    may_device_t *devices = may_devices(&count);
    if (count == 0) {
        may_error_set(MAY_ERROR_DEVICE, "there is no OpenCL device: %s", may_no_devices);
    } else if (index >= count) {
        may_error_set(MAY_ERROR_DEVICE, "there is no such OpenCL device: the last is opencl:%zu",
                      count - 1);
    }
    return index < count ? &devices[index] : NULL;
}

may_status_t may_device_info(may_device_info_t *out, size_t index)
{
    const may_device_t *device = device_at(index);
    if (device == NULL) {
        return MAY_ERROR_DEVICE;
    }
    *out = device->info;
    return MAY_OK;
}

/* The first of those with doubles, if any have them; and of these the first that is no CPU. */
static size_t preferred_device(void)
{
    size_t count;
    const may_device_t *devices = may_devices(&count);
    size_t best = 0;
    int most = 0;
    for (size_t i = 0; i < count; i++) {
        const int merit = 2 * devices[i].info.doubles + (devices[i].info.kind != MAY_DEVICE_CPU);
        best = merit > most ? i : best;
        most = MAY_MAX(most, merit);
    }
    return best;
}

static void choose_auto(void)
{
    chosen = AUTO;
}

static bool choose_device(size_t index)
{
    may_device_t *device = device_at(index);
    if (device == NULL || !may_device_open(device)) {
        return false;
    }
    chosen = (long)index;
    return true;
}

static bool choose(const char *target)
{
    static const char prefix[] = "opencl:";
    if (strcmp(target, "auto") == 0 || strcmp(target, "cpu") == 0) {
        chosen = target[0] == 'a' ? AUTO : HOST;
        return true;
    }
    if (strcmp(target, "opencl") == 0) {
        return choose_device(preferred_device());
    }
    const char *number =
        strncmp(target, prefix, strlen(prefix)) == 0 ? target + strlen(prefix) : "";
    if (*number == '\0' || number[strspn(number, "0123456789")] != '\0') {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "a device is auto, cpu, opencl or opencl:N, not '%s'",
                        target);
    }
    return choose_device(strtoul(number, NULL, 10));
}

may_status_t may_kernel_device(const char *target)
{
    may_at_kernel_end(choose_auto);
    return choose(target != NULL ? target : "") ? MAY_OK : may_failure();
}

/* ---- Auto ---- */

static double seconds_for(const may_work_t *work, double set_up, double running)
{
    return set_up / (1 + work->repeats) + ROUND_TRIP + work->chain * CHAIN_STEP + running;
}

static double host_seconds(const may_work_t *work)
{
    return work->host_seconds / (double)may_thread_count();
}

/* A device is opened and measured only for work that would repay that twice over. */
static bool promises(const may_work_t *work, bool open, double rival_seconds)
{
    const double set_up = (open ? 0 : OPENING) + 2 * COMPILING;
    return BLIND_MARGIN * seconds_for(work, set_up, work->bytes / USUAL_BYTE_RATE) < rival_seconds;
}

static void measure(may_device_t *device)
{
    if (!atomic_exchange(&device->claimed, true)) {
        device->measured = may_device_measure(&device->rates, device, MEASURING);
        device->claimed = device->measured || may_stop_reason() == MAY_OK;
    }
}

static double seconds_on(may_device_t *device, const may_work_t *work)
{
    const double running =
        work->bytes / device->rates.bytes + work->operations / device->rates.operations;
    return seconds_for(work, may_device_has_program(device, work) ? 0 : COMPILING, running);
}

/* The fastest, if it beats the host. Those that are measured come first, so that another is opened
 * only for work that is long on them too. */
static may_device_t *winning_device(const may_work_t *work)
{
    size_t count;
    may_device_t *devices = may_devices(&count);
    may_device_t *best = NULL;
    double least = host_seconds(work);
    for (size_t turn = 0; turn < 2 * count; turn++) {
        may_device_t *device = &devices[turn < count ? turn : turn - count];
        if (device->info.kind == MAY_DEVICE_CPU || !device->info.doubles || device->shunned) {
            continue;
        }
        if (turn >= count && !device->measured && promises(work, device->open, least)) {
            measure(device);
        }
        const double seconds = device->measured ? seconds_on(device, work) : INFINITY;
        if (seconds < least && MARGIN * seconds < host_seconds(work)) {
            best = device;
            least = seconds;
        }
    }
    return best;
}

static bool offload_by_estimate(const may_work_t *work, may_on_device_t *on_device,
                                may_on_host_t *on_host, void *data)
{
    if (may_thread() == NULL) {
        return false;
    }
    const may_error_t earlier = may_error_aside();
    bool done = false;
    for (may_device_t *device; !done && (device = winning_device(work)) != NULL;) {
        may_error_clear();
        bool committed = false;
        done = may_device_run(device, work, on_device, data, &committed);
        if (!done && (committed || may_error_code() != MAY_ERROR_DEVICE)) {
            return false;
        }
        if (!done) {
            device->shunned = true;
        }
    }
    may_error_clear();
    may_error_back(&earlier, NULL);
    return done || on_host(data);
}

bool may_offload_possible(const may_work_t *work)
{
    const long target = chosen;
    if (target != AUTO) {
        return target != HOST;
    }
    return may_devices_listed() ? MARGIN * seconds_for(work, 0, 0) < host_seconds(work)
                                : promises(work, false, host_seconds(work));
}

bool may_offload(const may_work_t *work, may_on_device_t *on_device, may_on_host_t *on_host,
                 void *data)
{
    const long target = chosen;
    if (target < 0) {
        return target == AUTO && may_offload_possible(work)
                   ? offload_by_estimate(work, on_device, on_host, data)
                   : on_host(data);
    }
    may_device_t *device = device_at((size_t)target);
    if (device != NULL && work->doubles && !device->info.doubles) {
        return MAY_FAIL(MAY_ERROR_DEVICE, "%s needs double precision, which %s lacks", work->name,
                        device->info.name);
    }
    bool committed;
    return device != NULL && may_device_run(device, work, on_device, data, &committed);
}

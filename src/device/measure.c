/* Measures a device. What it reports of itself does not tell a double rate of 1/2 from one of 1/64
 * of its single rate. */
#include <string.h>
#include <time.h>

#include "device/driver.h"
#include "device/sources.h"

enum {
    CHAINS = 8,
    ITEMS_PER_UNIT = 4096,
    MOST_STEPS = 1 << 20,
    COPIED_BY_ITEM = 64,
    TRANSFERRED_BYTES = 32 << 20
};

_Thread_local may_profile_t *may_profile;

double may_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

typedef struct {
    may_rates_t *rates;
    size_t items;
    double seconds;
} measurement_t;

/* The second of two runs: the first may compile, allocate, or raise the clock. It is one launch,
 * whose length the caller bounds. */
static double time_kernel(may_job_t *job, const char *kernel, size_t items, may_parameter_t second)
{
    for (size_t run = 0; run < 2; run++) {
        may_profile->kernel = 0;
        MAY_LAUNCH(job, kernel, items, 0, MAY_BUFFER(0), second);
    }
    return may_profile->kernel;
}

static bool time_transfers(may_job_t *job, may_rates_t *rates)
{
    const size_t bytes = MAY_MIN(may_job_room(job), TRANSFERRED_BYTES);
    char *array = may_allocate(bytes, 1);
    bool going = array != NULL;
    for (size_t run = 0; going && run < 2; run++) {
        memset(array, 1, bytes);
        may_profile->upload = may_profile->download = 0;
        going = may_job_upload(job, 0, array, bytes) && may_job_download(job, 0, array, bytes);
        rates->bytes = 2 * (double)bytes / (may_profile->upload + may_profile->download);
    }
    may_free(array);
    return going;
}

static bool time_all(may_job_t *job, void *data)
{
    const measurement_t *measurement = data;
    may_rates_t *rates = measurement->rates;
    bool going = time_transfers(job, rates);
    double seconds = 0;
    for (size_t steps = 16; going && seconds < measurement->seconds && steps <= MOST_STEPS;
         steps *= 4) {
        seconds = time_kernel(job, "multiply_add", measurement->items, MAY_WORD(steps));
        rates->operations = (double)(measurement->items * CHAINS * steps) / seconds;
    }
    seconds = 0;
    for (size_t bytes = (size_t)MAY_GROUP * COPIED_BY_ITEM;
         going && seconds < measurement->seconds / 16 && bytes <= may_job_room(job); bytes *= 4) {
        going = may_job_reserve(job, 0, bytes) && may_job_reserve(job, 1, bytes);
        seconds = time_kernel(job, "copy", bytes / COPIED_BY_ITEM, MAY_BUFFER(1));
        rates->copied = 2 * (double)bytes / seconds;
    }
    return going;
}

bool may_device_measure(may_rates_t *rates, may_device_t *device, double seconds)
{
    const may_work_t work = {"a measurement", may_measure_source, .doubles = true};
    measurement_t measurement = {rates, (size_t)device->info.units * ITEMS_PER_UNIT, seconds};
    may_profile_t profile = {0};
    may_profile_t *const outer = may_profile;
    may_profile = &profile;
    bool committed;
    const bool done = may_device_run(device, &work, time_all, &measurement, &committed);
    may_profile = outer;
    return done;
}

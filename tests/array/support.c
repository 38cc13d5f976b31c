#include "array/support.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/isa.h"

/* PoCL never frees the LLVM passes that it makes when it compiles a kernel. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libpocl.so\nleak:libLLVM\n";
}

may_device_t *test_use_device(void)
{
    ck_assert_msg(may_kernel_device("opencl") == MAY_OK, "%s (Debian: pocl-opencl-icd)",
                  may_error_message());
    size_t count;
    may_device_t *device = may_devices(&count);
    while (!device->open) {
        device++;
    }
    return device;
}

typedef struct {
    test_kernel_t *kernel;
    const void *data;
    size_t bytes;
    const char *expected;
} trial_t;

/* A byte past the end shows an overrun. */
static char *run(const trial_t *trial)
{
    char *out = malloc(trial->bytes + 1);
    memset(out, 0x5a, trial->bytes + 1);
    ASSERT_OK(trial->kernel(out, trial->data));
    ck_assert_int_eq(out[trial->bytes], 0x5a);
    return out;
}

static void compare(const trial_t *trial, const char *setting)
{
    char *out = run(trial);
    ck_assert_msg(memcmp(out, trial->expected, trial->bytes) == 0, "%zu bytes differ with %s",
                  trial->bytes, setting);
    free(out);
}

void *test_everywhere(test_kernel_t *kernel, const void *data, size_t bytes, size_t room)
{
    ASSERT_OK(may_kernel_device("cpu"));
    may_kernel_worker(1, 0);
    trial_t trial = {kernel, data, bytes, NULL};
    char *expected = run(&trial);
    trial.expected = expected;
    for (size_t i = 0; i < TEST_WORKER_CASES; i++) {
        may_kernel_worker(test_worker_counts[i], 0);
        may_testing.lower_thresholds = i != 1;
        may_isa_force(i < MAY_ISA_COUNT ? (may_isa_t)i : MAY_ISA_COUNT);
        compare(&trial, i < MAY_ISA_COUNT ? may_isa_name((may_isa_t)i) : "8 workers");
    }
    may_isa_force(MAY_ISA_COUNT);
    may_kernel_worker(2, 0);
    may_testing.lower_thresholds = false;
#ifdef MAY_OPENCL
    may_device_t *device = test_use_device();
    const size_t own_room = device->room;
    const size_t jobs = may_device_counts.jobs;
    compare(&trial, "the device");
    device->room = room;
    may_testing.lower_thresholds = room == MAY_LEAST_ROOM;
    compare(&trial, "small buffers");
    may_testing.lower_thresholds = false;
    device->room = own_room;
    ck_assert_uint_ge(may_device_counts.jobs, jobs + 2);
#else
    (void)room;
#endif
    return expected;
}

double *test_random_doubles(uint64_t *seed, size_t count)
{
    double *values = malloc(count * sizeof *values + 1);
    for (size_t i = 0; i < count; i++) {
        values[i] = (double)(int64_t)test_random(seed) * 0x1p-63;
    }
    return values;
}

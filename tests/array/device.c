/* The device layer: choosing, jobs from several threads, reuse, errors, and the policy of auto. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "array/support.h"

enum {
    ROWS = 7,
    COLUMNS = 300,
    PITCH = 311,
    THREADS = 4
};

static const char source[] = "kernel void add(global ulong *words, ulong count, ulong step)\n"
                             "{\n"
                             "    if (get_global_id(0) < count) {\n"
                             "        words[get_global_id(0)] += step * get_global_id(0);\n"
                             "    }\n"
                             "}\n";

typedef struct {
    uint64_t words[ROWS][PITCH];
    uint64_t step;
    const char *kernel;
    bool commits;
    bool ran_on_host;
} addition_t;

static bool add_on_device(may_job_t *job, void *data)
{
    addition_t *addition = data;
    const may_region_t region = {2, 0, ROWS, COLUMNS * sizeof(uint64_t), sizeof *addition->words};
    const size_t count = (size_t)ROWS * COLUMNS;
    may_job_reserve(job, 2, count * sizeof(uint64_t));
    may_job_upload_rows(job, region, addition->words);
    if (addition->commits) {
        may_job_commit(job);
    }
    MAY_LAUNCH(job, addition->kernel, count, 1, MAY_BUFFER(2), MAY_WORD(count),
               MAY_WORD(addition->step));
    return may_job_download_rows(job, region, addition->words);
}

static bool add_on_host(void *data)
{
    addition_t *addition = data;
    for (size_t i = 0; i < (size_t)ROWS * COLUMNS; i++) {
        addition->words[i / COLUMNS][i % COLUMNS] += addition->step * i;
    }
    addition->ran_on_host = true;
    return true;
}

typedef enum {
    FAILED,
    ON_HOST,
    ON_DEVICE,
    WRONG
} outcome_t;

static outcome_t add_by(const may_work_t *work, uint64_t seed, const char *kernel, bool commits)
{
    addition_t addition = {.step = seed, .kernel = kernel, .commits = commits};
    for (size_t i = 0; i < (size_t)ROWS * PITCH; i++) {
        addition.words[i / PITCH][i % PITCH] = test_random(&seed);
    }
    addition_t expected = addition;
    add_on_host(&expected);
    if (!may_offload(work, add_on_device, add_on_host, &addition)) {
        return FAILED;
    }
    if (memcmp(addition.words, expected.words, sizeof expected.words) != 0) {
        return WRONG;
    }
    return addition.ran_on_host ? ON_HOST : ON_DEVICE;
}

static outcome_t add(may_work_t work)
{
    work.name = "a sum";
    work.source = work.source != NULL ? work.source : source;
    return add_by(&work, 5, "add", false);
}

static void expect_error(may_status_t code, const char *words)
{
    ck_assert_int_eq(may_error_code(), code);
    ck_assert_msg(strstr(may_error_message(), words) != NULL, "%s", may_error_message());
    may_error_clear();
}

START_TEST(devices_are_listed_and_chosen)
{
    test_use_device();
    may_device_info_t info;
    ASSERT_OK(may_device_info(&info, 0));
    ck_assert(strlen(info.name) > 0 && strlen(info.platform) > 0);
    ck_assert(info.units > 0 && info.memory_bytes > 0);
    ck_assert_int_eq(may_device_info(&info, may_device_count()), MAY_ERROR_DEVICE);

    static const char *const malformed[] = {"", "gpu", "opencl:", "opencl:-1", "opencl:0x", NULL};
    for (size_t i = 0; i < MAY_COUNT(malformed); i++) {
        ck_assert_int_eq(may_kernel_device(malformed[i]), MAY_ERROR_ARGUMENT);
    }
    may_kernel_device("opencl:99999999999999999999999");
    expect_error(MAY_ERROR_DEVICE, "the last is opencl:");
    ck_assert_int_eq(add((may_work_t){0}), ON_DEVICE);
    ASSERT_OK(may_kernel_device("cpu"));
    ck_assert_int_eq(add((may_work_t){.host_seconds = 1e6}), ON_HOST);
    ASSERT_OK(may_kernel_device("opencl:0"));
    ck_assert_int_eq(add((may_work_t){0}), ON_DEVICE);

    may_kernel_end();
    ck_assert_int_eq(add((may_work_t){.host_seconds = 1}), ON_HOST);
    ck_assert(!may_devices_listed());
    test_use_device();
    ck_assert_int_eq(add((may_work_t){0}), ON_DEVICE);
}
END_TEST

static bool add_in_task(size_t index, void *data)
{
    (void)data;
    const may_work_t work = {"a sum", source, .doubles = false};
    return add_by(&work, index, "add", false) == ON_DEVICE ||
           MAY_FAIL(MAY_ERROR_DEVICE, "sum %zu went wrong", index);
}

static void *add_in_thread(void *done)
{
    *(bool *)done = may_parallel_for(10, add_in_task, NULL);
    return NULL;
}

START_TEST(threads_share_a_program_and_jobs_reuse_buffers)
{
    test_use_device();
    may_kernel_worker(3, 0);
    may_testing.lower_thresholds = true;
    pthread_t threads[THREADS];
    bool done[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, add_in_thread, &done[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        ck_assert(done[i]);
    }
    const size_t buffers = may_device_counts.buffers;
    ck_assert_int_eq(add((may_work_t){0}), ON_DEVICE);
    ck_assert_uint_eq(may_device_counts.buffers, buffers);
    ck_assert_uint_eq(may_device_counts.programs, 1);
    ck_assert_uint_eq(may_device_counts.jobs, 10 * THREADS + 1);
}
END_TEST

START_TEST(a_named_device_says_why_it_cannot_serve)
{
    may_device_t *device = test_use_device();
    ck_assert_int_eq(add((may_work_t){.source = "kernel void add(void) { mistake; }"}), FAILED);
    expect_error(MAY_ERROR_DEVICE, "cannot compile a sum");

    device->info.doubles = false;
    ck_assert_int_eq(add((may_work_t){.doubles = true}), FAILED);
    expect_error(MAY_ERROR_DEVICE, "a sum needs double precision");
    ck_assert_int_eq(add((may_work_t){0}), ON_DEVICE);

    device->room = MAY_LEAST_ROOM;
    ck_assert_int_eq(add((may_work_t){0}), FAILED);
    expect_error(MAY_ERROR_DEVICE, "too little memory");
}
END_TEST

START_TEST(auto_offloads_only_where_that_wins)
{
    may_kernel_worker(1, 0);
    ck_assert_int_eq(add((may_work_t){.host_seconds = 1}), ON_HOST);
    ck_assert_int_eq(add((may_work_t){.host_seconds = 100, .bytes = 1e13}), ON_HOST);
    ck_assert(!may_devices_listed());

    size_t count;
    may_device_t *devices = may_devices(&count);
    for (size_t i = 0; i < count; i++) {
        devices[i].info.kind = MAY_DEVICE_CPU;
    }
    ck_assert_int_eq(add((may_work_t){.host_seconds = 1e6}), ON_HOST);
    devices->info.kind = MAY_DEVICE_GPU;
    ck_assert_int_eq(add((may_work_t){.host_seconds = 1}), ON_HOST);
    ck_assert(!devices->open);
    ck_assert_int_eq(add((may_work_t){.host_seconds = 1, .repeats = 100}), ON_DEVICE);
    ck_assert(devices->rates.operations > 0 && devices->rates.bytes > 0);

    devices->rates = (may_rates_t){1e12, 1e10, 1e12};
    ck_assert_int_eq(add((may_work_t){.host_seconds = 0.01, .operations = 1e9}), ON_DEVICE);
    ck_assert_int_eq(add((may_work_t){.host_seconds = 0.01, .doubles = true}), ON_HOST);
    ck_assert_int_eq(add((may_work_t){.host_seconds = 0.01, .operations = 1e10}), ON_HOST);
    ck_assert_int_eq(add((may_work_t){.host_seconds = 0.01, .bytes = 1e8}), ON_HOST);
    ck_assert_int_eq(add((may_work_t){.host_seconds = 0.01, .chain = 1e6}), ON_HOST);
    ck_assert_int_eq(add((may_work_t){.host_seconds = 1e-5}), ON_HOST);
    may_kernel_worker(16, 0);
    ck_assert_int_eq(add((may_work_t){.host_seconds = 0.01, .operations = 1e9}), ON_HOST);

    /* The host takes over from a failing device, unless an operand may be spoilt. */
    const may_work_t work = {"a sum", source, .host_seconds = 100};
    ck_assert_int_eq(add_by(&work, 1, "missing", true), FAILED);
    expect_error(MAY_ERROR_DEVICE, "cannot run a kernel");
    ck_assert_int_eq(add_by(&work, 1, "missing", false), ON_HOST);
    ck_assert_int_eq(may_error_code(), MAY_OK);
    ck_assert_int_eq(add(work), ON_HOST);
}
END_TEST

/* PoCL makes a device for each driver that this variable names. */
START_TEST(auto_takes_the_fastest_device_that_works)
{
    setenv("POCL_DEVICES", "pthread pthread", 1);
    may_kernel_worker(1, 0);
    size_t count;
    may_device_t *devices = may_devices(&count);
    if (count < 2) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        devices[i].info.kind = i < 2 ? MAY_DEVICE_GPU : MAY_DEVICE_CPU;
    }
    const may_work_t work = {"a sum", source, .host_seconds = 1e6, .operations = 1e12};
    devices[0].measured = true;
    devices[0].rates = (may_rates_t){1e13, 1e10, 1e12};
    ck_assert_int_eq(add(work), ON_DEVICE);
    ck_assert(devices[0].open && !devices[1].open);

    devices[0].rates.operations = 1e7;
    ck_assert_int_eq(add(work), ON_DEVICE);
    ck_assert(devices[1].measured && may_device_has_program(&devices[1], &work));

    devices[1].room = MAY_LEAST_ROOM;
    ck_assert_int_eq(add(work), ON_DEVICE);
    ck_assert(devices[1].shunned && !devices[0].shunned);
}
END_TEST

START_TEST(long_work_goes_in_slices)
{
    may_device_t *device = test_use_device();
    may_profile_t profile = {0};
    may_profile = &profile;
    ck_assert_int_eq(add((may_work_t){0}), ON_DEVICE);
    ck_assert_uint_eq(profile.launches, 1);
    device->info.units = 4;
    device->slice = 1;
    ck_assert_int_eq(add((may_work_t){0}), ON_DEVICE);
    ck_assert_uint_eq(profile.launches, 1 + (ROWS * COLUMNS - 1) / (4 * MAY_GROUP) + 1);

    /* A kernel that finds its place by its group, on more coefficients than one launch takes. */
    enum {
        LENGTH = MAY_ITEM_OPERATIONS / 8 + 3,
        POINTS = 8 * MAY_GROUP + 5
    };
    device->info.units = 1;
    profile.launches = 0;
    uint64_t seed = 3;
    double *numbers = test_random_doubles(&seed, LENGTH + POINTS);
    for (size_t i = LENGTH; i < LENGTH + POINTS; i++) {
        numbers[i] = 1 + numbers[i] / LENGTH;
    }
    static double values[2][POINTS];
    for (size_t i = 0; i < 2; i++) {
        ASSERT_OK(may_array_evaluate(values[i], numbers, LENGTH, numbers + LENGTH, POINTS));
        ASSERT_OK(may_kernel_device("cpu"));
    }
    ck_assert_uint_eq(profile.launches, 4);
    ck_assert_mem_eq(values[0], values[1], sizeof values[0]);
    may_profile = NULL;
    free(numbers);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, auto_takes_the_fastest_device_that_works);
    tcase_add_test(tests, long_work_goes_in_slices);
    tcase_add_test(tests, devices_are_listed_and_chosen);
    tcase_add_test(tests, threads_share_a_program_and_jobs_reuse_buffers);
    tcase_add_test(tests, a_named_device_says_why_it_cannot_serve);
    tcase_add_test(tests, auto_offloads_only_where_that_wins);
}

/* The limits that the system sets: cgroups, and those of `ulimit` on the address space. */
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/jobs.h"
#include "runtime/usage.h"

#define MB ((uint64_t)1 << 20)
#define NONE UINT64_MAX

/* ---- Control groups ---- */

/* A name with no text is a folder. */
static const char *const mounted[][2] = {{"a", NULL},
                                         {"a/memory.max", "5000\n"},
                                         {"a/cpu.max", "250000 100000\n"},
                                         {"a/b", NULL},
                                         {"a/b/memory.max", "max\n"},
                                         {"a/b/cpu.max", "max 100000\n"},
                                         {"a/small", NULL},
                                         {"a/small/cpu.max", "1000 100000\n"},
                                         {"a/large", NULL},
                                         {"a/large/cpu.max", "800000 100000\n"},
                                         {"broken", NULL},
                                         {"broken/cpu.max", "100000\n"},
                                         {"broken/memory.max", ""},
                                         {"zero", NULL},
                                         {"zero/cpu.max", "100000 0\n"},
                                         {"memory", NULL},
                                         {"memory/memory.limit_in_bytes", "7000\n"},
                                         {"cpu", NULL},
                                         {"cpu/cpu.cfs_quota_us", "-1\n"},
                                         {"cpu/cpu.cfs_period_us", "100000\n"},
                                         {"cpu/job", NULL},
                                         {"cpu/job/cpu.cfs_quota_us", "200000\n"},
                                         {"cpu/job/cpu.cfs_period_us", "50000\n"}};

static const struct {
    const char *membership;
    uint64_t memory;
    uint64_t cores;
} groups[] = {{"0::/a/b\n", 5000, 3},
              {"0::/a/small", 5000, 1},
              {"0::/a/large\n", 5000, 3},
              {"0::/broken\n", NONE, NONE},
              {"0::/zero\n", NONE, NONE},
              {"0::/\nnonsense\n", NONE, NONE},
              {"5:cpu:/\n4:memory:/not/mounted\n0::/\n", 7000, NONE},
              {"5:cpu,cpuacct:/job/not/mounted\n", NONE, 4},
              {"5:cpuacct,cpu:/job\n0::/a\n", 5000, 3},
              {"5:cpuset:/job\n4:cpuacct:/job\n", NONE, NONE}};

static void write_file(const char *name, const char *text)
{
    FILE *file = fopen(name, "we");
    ck_assert(file != NULL && fputs(text, file) >= 0 && fclose(file) == 0);
}

START_TEST(both_versions_of_cgroups_are_read)
{
    for (size_t i = 0; i < MAY_COUNT(mounted); i++) {
        if (mounted[i][1] != NULL) {
            write_file(mounted[i][0], mounted[i][1]);
        } else {
            ck_assert_int_eq(mkdir(mounted[i][0], 0700), 0);
        }
    }
    ck_assert(may_cgroup_memory("self", ".") == NONE && may_cgroup_cores("self", ".") == NONE);
    for (size_t i = 0; i < MAY_COUNT(groups); i++) {
        write_file("self", groups[i].membership);
        ck_assert_msg(may_cgroup_memory("self", ".") == groups[i].memory &&
                          may_cgroup_cores("self", ".") == groups[i].cores,
                      "%s", groups[i].membership);
    }
    for (size_t i = MAY_COUNT(mounted); i-- > 0;) {
        ck_assert_int_eq(remove(mounted[i][0]), 0);
    }
}
END_TEST

START_TEST(the_default_thread_count_is_within_the_cores_and_the_quota)
{
    cpu_set_t allowed;
    ck_assert_int_eq(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    const uint64_t quota = may_cgroup_cores("/proc/self/cgroup", "/sys/fs/cgroup");
    const uint64_t expected = MAY_MIN((uint64_t)CPU_COUNT(&allowed), quota);
    ck_assert_uint_eq(may_thread_count(), expected);
    ck_assert_int_eq(may_kernel_worker(100, 0), 100);
    ck_assert_int_eq(may_kernel_worker(0, 0), (int)expected);
}
END_TEST

/* ---- The address space ---- */

static const char factorings[] =
    "length(seq(factor(expand((x + k*y + z + 1)^4*(x^2 - k*y*z + 3)^2*(x + y^2))), k, 1, 100))";

static const struct {
    unsigned resource;
    int threads;
    uint64_t limit;
    uint64_t least_workers;
} confinements[] = {{RLIMIT_AS, 4, 150 * MB, 0},     {RLIMIT_AS, 32, 500 * MB, 1},
                    {RLIMIT_AS, 32, 1000 * MB, 2},   {RLIMIT_AS, 1024, 1000 * MB, 2},
                    {RLIMIT_AS, 4, 4000 * MB, 3},    {RLIMIT_DATA, 1024, 100 * MB, 0},
                    {RLIMIT_DATA, 1024, 400 * MB, 4}};

static void confine(unsigned resource, uint64_t bytes)
{
    ck_assert_int_eq(setrlimit(resource, &(struct rlimit){bytes, bytes}), 0);
}

/* A new pool finds the arenas of the last, and must not add as many again. */
START_TEST(workers_leave_room_for_gmp_and_flint)
{
    confine(confinements[_i].resource, confinements[_i].limit);
    const uint64_t room = may_machine_address_room();
    for (int round = 0; round < 4; round++) {
        may_kernel_worker(confinements[_i].threads, 0);
        assert_answer(factorings, "100;");
        ck_assert_uint_ge(may_kernel_stats().workers, confinements[_i].least_workers);
        ck_assert_uint_gt(may_machine_address_room(), room / 8 * 5);
    }
}
END_TEST

START_TEST(what_the_host_has_mapped_is_no_room)
{
    confine(RLIMIT_AS, 4000 * MB);
    const uint64_t taken = may_machine_address_room() - 100 * MB;
    ck_assert(mmap(NULL, taken, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
    may_kernel_worker(32, 0);
    assert_answer(factorings, "100;");
    ck_assert_uint_eq(may_kernel_stats().workers, 0);
    ck_assert_uint_le(may_kernel_memory(0), 80 * MB);
    ck_assert_uint_gt(may_kernel_memory(0), 50 * MB);
}
END_TEST

/* Each power is a block of just over 4 MB, whose mapping is nearly twice that. */
START_TEST(the_memory_limit_comes_before_the_end_of_the_addresses)
{
    confine(_i == 0 ? RLIMIT_AS : RLIMIT_DATA, 400 * MB);
    may_kernel_worker(1, 0);
    const uint64_t room = may_machine_address_room();
    for (long k = 0; may_pow_si(may_set_si(2), 34000000 + k) != NULL; k++) {
    }
    ck_assert_int_eq(may_error_code(), MAY_ERROR_MEMORY);
    ck_assert_uint_gt(may_machine_address_room(), room / 8);
    assert_ends_clean();
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_checked_fixture(tests, test_enter_folder, test_leave_folder);
    tcase_add_test(tests, both_versions_of_cgroups_are_read);
    tcase_add_test(tests, the_default_thread_count_is_within_the_cores_and_the_quota);
    /* A sanitizer's shadow memory is past any lowered limit. */
    tcase_add_loop_test(tests, workers_leave_room_for_gmp_and_flint, 0,
                        TEST_UNLESS_SANITIZED ? MAY_COUNT(confinements) : 0);
    tcase_add_loop_test(tests, what_the_host_has_mapped_is_no_room, 0, TEST_UNLESS_SANITIZED);
    tcase_add_loop_test(tests, the_memory_limit_comes_before_the_end_of_the_addresses, 0,
                        2 * TEST_UNLESS_SANITIZED);
}

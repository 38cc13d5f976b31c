/* Machine code against the interpreter, bit for bit; and systems that do not allow it. */
#include "numeric/program/native.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <math.h>
#include <pthread.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "numeric/compile/evaluator.h"
#include "support/expressions.h"

enum {
    INPUTS = 40,
    MOST_OUTPUTS = 700,
    MOST_STEPS = 600,
    POINTS = 77
};

static bool same(double a, double b)
{
    return (isnan(a) && isnan(b)) || (a == b && signbit(a) == signbit(b));
}

/* A step's operands are from the `reach` values before it: one chain, or more values than fit in
 * registers. Many outputs are zeros. */
static void random_program(may_code_t *code, uint64_t *seed, size_t reach, may_op_t last_op)
{
    uint32_t values[INPUTS + MOST_STEPS];
    may_code_init(code, 1);
    code->inputs = INPUTS;
    size_t count = 0;
    for (; count < INPUTS; count++) {
        values[count] = may_code_input(code, count);
    }
    const size_t end = INPUTS + 1 + test_random(seed) % MOST_STEPS;
    for (; count < end; count++) {
        uint32_t x[MAY_MOST_OPERANDS] = {0};
        const may_op_t kinds = test_random(seed) % 4 == 0 ? last_op : MAY_OP_MULTIPLY;
        const may_op_t op = MAY_OP_ADD + test_random(seed) % (kinds + 1 - MAY_OP_ADD);
        for (size_t i = 0; i < may_code_ops[op].arity; i++) {
            const uint64_t random = test_random(seed);
            x[i] = values[count - 1 - random / 8 % MAY_MIN(reach, count)];
            if (i > 0 && random % 8 < 3) {
                x[i] = random % 8 == 0 ? may_code_constant(code, (double)(random % 11) - 3.5)
                                       : values[random / 8 % INPUTS];
            }
        }
        values[count] = may_code_op_selects(op) ? may_code_select(code, op, x[0], x[1], x[2], x[3])
                                                : may_code_step(code, op, x[0], x[1]);
        if (test_random(seed) % 16 == 0 || count + 1 == end) {
            size_t zeros = test_random(seed) % 40 == 0 ? 300 : test_random(seed) % 9;
            for (; zeros > 0 && code->outputs < MOST_OUTPUTS / 2; zeros--) {
                may_code_output(code, code->outputs++, MAY_NOTHING);
            }
            may_code_output(code, code->outputs++, values[count]);
        }
    }
    ck_assert(may_code_finish(code));
}

static double arrays[INPUTS + 2 * MOST_OUTPUTS][POINTS];

static void compare_vectors(const may_code_t *code, may_isa_t isa)
{
    double *rows[MAY_COUNT(arrays)];
    for (size_t i = 0; i < MAY_COUNT(arrays); i++) {
        rows[i] = arrays[i];
    }
    may_native_t native;
    ck_assert(may_native_for_vectors(&native, code, isa));
    ck_assert(native.run != NULL || !code->exact);
    double **ours = rows + INPUTS;
    double **theirs = ours + MOST_OUTPUTS;
    if (native.run != NULL) {
        ck_assert(may_code_run(code, &native, POINTS, (const double *const *)rows, ours));
        ck_assert(may_code_run(code, NULL, POINTS, (const double *const *)rows, theirs));
        bool equal = true;
        for (size_t i = 0; i < code->outputs * POINTS; i++) {
            equal = equal && same(ours[i / POINTS][i % POINTS], theirs[i / POINTS][i % POINTS]);
        }
        ck_assert(equal);
    }
    may_native_clear(&native);
}

/* The outputs replace the inputs, and the double after them stays. */
static void compare_points(const may_code_t *code, may_isa_t isa)
{
    double out[2][MOST_OUTPUTS + 1];
    for (size_t side = 0; side < 2; side++) {
        struct may_evaluator evaluator = {*code, .spare_lock = PTHREAD_MUTEX_INITIALIZER};
        may_isa_force(side == 0 ? MAY_ISA_PORTABLE : isa);
        ck_assert(may_point_start(&evaluator));
        ck_assert(may_evaluator_info(&evaluator).native == (side == 1));
        for (size_t i = 0; i <= MOST_OUTPUTS; i++) {
            out[side][i] = arrays[i % INPUTS][0];
        }
        may_evaluator_function (&evaluator)(out[side], out[side]);
        may_point_end(&evaluator);
    }
    bool equal = true;
    for (size_t i = 0; i <= MOST_OUTPUTS; i++) {
        equal = equal && same(out[0][i], out[1][i]);
    }
    ck_assert(equal);
}

START_TEST(machine_code_has_the_bits_of_the_interpreter)
{
    static const may_op_t last_ops[] = {MAY_OP_NEGATE, MAY_OP_ceil, MAY_OP_hypot, MAY_OP_lgamma};
    static const double edges[] = {0, -0.0, 1, -1, INFINITY, NAN, 5e-324, 2.5};
    uint64_t seed = 120;
    for (size_t round = 0; may_isa_force((may_isa_t)_i) && round < test_rounds(240); round++) {
        for (size_t i = 0; i < (size_t)INPUTS * POINTS; i++) {
            const uint64_t random = test_random(&seed);
            arrays[i / POINTS][i % POINTS] = random % 200 < MAY_COUNT(edges)
                                                 ? edges[random % 200]
                                                 : (double)(int64_t)random * 0x1p-62;
        }
        may_testing.lower_thresholds = round % 5 == 0;
        may_code_t code;
        random_program(&code, &seed, ((const size_t[]){1, 4, 100})[round % 3], last_ops[round % 4]);
        compare_vectors(&code, (may_isa_t)_i);
        compare_points(&code, (may_isa_t)_i);
        may_code_clear(&code);
    }
}
END_TEST

static may_evaluator_t compile(const char *text)
{
    may_evaluator_t evaluator =
        may_evaluator_new(may_parse_str(text), may_set_str("x"), MAY_REAL_DOUBLES);
    ck_assert_msg(evaluator != NULL, "%s", may_error_message());
    return evaluator;
}

static int terms;

static void *call_often(void *evaluator)
{
    for (size_t i = 0; i < 20; i++) {
        double out[2];
        may_evaluator_function(evaluator)(out, (const double[]){(double)i});
        const double n = terms;
        ck_assert(out[0] == n * (double)i + n * (n + 1) / 2);
        ck_assert(out[1] == n * (n + 1) * (3 * (double)i + 2 * n + 1) / 6);
    }
    return NULL;
}

/* The terms stay alive from one output to the next: in several pages of stack, or on the heap. */
START_TEST(threads_share_a_large_frame)
{
    char text[100];
    terms = 750 + 1500 * _i;
    snprintf(text, sizeof text, "[sum(abs(x + k), k, 1, %d), sum(k*abs(x + k), k, 1, %d)]", terms,
             terms);
    may_evaluator_t evaluator = compile(text);
    pthread_t threads[3];
    for (size_t i = 0; i < MAY_COUNT(threads); i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, call_often, evaluator), 0);
    }
    for (size_t i = 0; i < MAY_COUNT(threads); i++) {
        pthread_join(threads[i], NULL);
    }
    ck_assert(evaluator->code.registers > 1024 && (evaluator->spare != NULL) == (_i == 1));
    may_evaluator_free(evaluator);
}
END_TEST

START_TEST(code_is_not_writable)
{
    may_evaluator_t evaluator = compile("x^2 + 1");
    const uintptr_t address = (uintptr_t)may_evaluator_function(evaluator);
    FILE *maps = fopen("/proc/self/maps", "r");
    bool found = maps == NULL;
    for (char line[4096]; !found && fgets(line, sizeof line, maps) != NULL;) {
        char *rest = NULL;
        if (strtoul(line, &rest, 16) <= address && address < strtoul(rest + 1, &rest, 16)) {
            ck_assert_mem_eq(rest, " r-x", 4);
            found = true;
        }
    }
    ck_assert(found && (maps == NULL || fclose(maps) == 0));
    may_evaluator_free(evaluator);
}
END_TEST

/* The filter holds for this thread alone, and is that of a service without executable memory. */
static void *run_confined(void *unused)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const struct sock_fprog filter = {MAY_COUNT(steps), steps};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0) {
        may_isa_force(MAY_ISA_PORTABLE);
    }
    may_evaluator_t evaluator = compile("x^2 + 1");
    ck_assert(!may_evaluator_info(evaluator).native);
    double x[1000] = {3};
    may_evaluator_function(evaluator)(x, x);
    ck_assert(may_evaluator_run(evaluator, (double *[]){x}, (const double *[]){x}, MAY_COUNT(x)) ==
              MAY_OK);
    ck_assert(x[0] == 101 && x[999] == 1 && may_error_code() == MAY_OK);
    may_evaluator_free(evaluator);
    return unused;
}

START_TEST(the_interpreter_serves_without_executable_memory)
{
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, run_confined, NULL), 0);
    pthread_join(thread, NULL);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, machine_code_has_the_bits_of_the_interpreter, MAY_ISA_AVX2,
                        MAY_ISA_COUNT);
    tcase_add_test(tests, code_is_not_writable);
    tcase_add_test(tests, the_interpreter_serves_without_executable_memory);
    if (!may_testing.collect_always) {
        tcase_add_loop_test(tests, threads_share_a_large_frame, 0, 2);
    }
}

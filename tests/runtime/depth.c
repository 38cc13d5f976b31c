/* Deeply nested expressions go through every operation, on a small C stack and on a worker. Each
 * gives a result or an error, and none overflows a stack. With MAY_TEST_LONG they are a million
 * deep. Some operations take the square of that, so each is cancelled after a count of polls. */
#include <sched.h>
#include <stdlib.h>

#include "runtime/jobs.h"
#include "script/command.h"

enum {
    SMALL_STACK = 64 << 10,
    QUICK_DEPTH = 400,
    QUICK_SHAPES = 2,
    LONG_DEPTH = 1000000,
    LEVELS_PER_POLL = 20
};

/* One level, around the symbol u. */
static const char *const shapes[] = {
    "f(u)",      "(u + 1)*x",  "sin(u + y)",  "x^u",        "1/(1 + u)",
    "[u]",       "[u = x, 1]", "sqrt(u + x)", "abs(u - x)", "exp(u)*y",
    "log(2*u)",  "u^y + 1.5",  "max(u, y)^2", "(u + y)^2",  "derivative(f(u), [1])",
    "sin(u) + 2"};

static size_t depth;
static may_budget_t budget;
static atomic_long polls_left;

static void count_poll(void)
{
    if (atomic_fetch_sub(&polls_left, 1) == 0) {
        may_cancel(budget);
    }
}

static void start_operation(void)
{
    may_error_clear();
    may_budget_start(budget, 0);
    polls_left = (long)(depth / LEVELS_PER_POLL);
}

/* The last shape is a constant. */
static may_t nest(size_t shape)
{
    const may_t u = test_parse("u");
    const may_t level = test_parse(shapes[shape]);
    may_t nested = test_parse(shape + 1 < MAY_COUNT(shapes) ? "x" : "1");
    may_mark_t mark;
    may_mark(mark);
    for (size_t i = 0; i < depth; i++) {
        nested = may_keep(mark, may_replace(level, u, nested));
    }
    ck_assert_msg(nested != NULL, "%s: %s", shapes[shape], may_error_message());
    return nested;
}

static void expect_outcome(const char *operation, bool done)
{
    ck_assert_msg(done || may_error_code() != MAY_OK, "%s failed with no error", operation);
    start_operation();
}

static void call_at(const char *name, size_t count, size_t place, may_t deep)
{
    may_mark_t mark;
    may_mark(mark);
    may_t arguments[] = {may_set_str("x"), may_set_str("x"), MAY_ZERO, MAY_TWO,
                         MAY_ONE,          MAY_ONE,          MAY_ZERO, MAY_ONE};
    ck_assert_uint_le(count, sizeof arguments / sizeof *arguments);
    arguments[place] = deep;
    expect_outcome(name, may_call(name, count, arguments) != NULL);
    may_release(mark);
}

static void call_everything(may_t deep, bool every_place)
{
    for (const may_command_t *const *table = may_script_command_tables; *table != NULL; table++) {
        for (const may_command_t *command = *table; command->name != NULL; command++) {
            const size_t most = every_place ? MAY_MIN(command->most, 4) : command->fewest;
            for (size_t count = MAY_MAX(command->fewest, 1); count <= most; count++) {
                for (size_t place = 0; place < (every_place ? count : 1); place++) {
                    call_at(command->name, count, place, deep);
                }
            }
        }
    }
    for (may_function_id_t id = 0; id < MAY_FUNCTION_COUNT; id++) {
        for (size_t place = 0; place < may_functions[id]->arity; place++) {
            call_at(may_functions[id]->name, may_functions[id]->arity, place, deep);
        }
    }
}

static may_t negate(may_t x, void *unused)
{
    (void)unused;
    return may_neg(x);
}

#define TRY(call) expect_outcome(#call, (call) != NULL)

/* What has no command of its own. */
static void use_interface(may_t deep)
{
    const may_t x = may_set_str("x");
    may_t other;
    TRY(other = may_replace(deep, x, may_assume(x, MAY_IS_POSITIVE)));
    ck_assert_int_eq(may_cmp(deep, other), -may_cmp(other, deep));
    other = other != NULL ? other : deep;
    TRY(may_sub(deep, other));
    TRY(may_div(deep, other));
    TRY(may_pow(other, deep));
    TRY(may_sqrt(other));
    TRY(may_real(other));
    TRY(may_map(deep, negate, NULL));
    TRY(may_replace(deep, x, may_set_d(0.25)));
    TRY(may_match(other, deep, NULL, NULL));
    TRY(may_matrix_pow(may_list(1, (const may_t[]){may_list(1, &deep)}), MAY_MINUS_ONE));
    may_test(other, MAY_IS_POSITIVE);
    start_operation();
    char *text;
    TRY(text = may_get_string(deep));
    TRY(may_parse_str(text != NULL ? text : "x"));
    free(text);
    may_evaluator_t evaluator;
    TRY(evaluator = may_evaluator_new(deep, may_parse_str("[x, y]"), MAY_COMPLEX_DOUBLES));
    may_evaluator_free(evaluator);
    may_kernel_collect();
}

static atomic_bool started;

static void operate(void *deep)
{
    started = true;
    may_testing.at_poll = count_poll;
    start_operation();
    use_interface(deep);
    call_everything(deep, depth == LONG_DEPTH);
    may_testing.at_poll = NULL;
    may_error_clear();
}

static void *operate_here(void *deep)
{
    may_kernel_budget(budget);
    operate(deep);
    return NULL;
}

static void operate_on_worker(may_t deep)
{
    may_mark_t mark;
    may_mark(mark);
    may_kernel_budget(budget);
    MAY_SPAWN_BLOCK(block, mark);
    may_spawn(block, operate, (void *)(uintptr_t)deep);
    while (!started) {
        sched_yield();
    }
    ck_assert_int_eq(may_spawn_sync(block), MAY_OK);
}

START_TEST(no_operation_overflows)
{
    depth = getenv("MAY_TEST_LONG") != NULL ? LONG_DEPTH
            : may_testing.collect_always    ? 8
                                            : QUICK_DEPTH;
    budget = may_budget_new();
    may_kernel_worker(2, 1);
    const may_t deep = nest((size_t)_i);
    if (_i % 2 == 0) {
        test_on_stack(SMALL_STACK, operate_here, (void *)(uintptr_t)deep);
    } else {
        operate_on_worker(deep);
    }
    may_budget_free(budget);
    assert_ends_clean();
}
END_TEST

/* GMP puts temporaries of up to 32 KB each on the stack, at several levels at once. */
static void *use_long_numbers(void *unused)
{
    (void)unused;
    assert_answer("a = 3^200000 + 1; b = 7^60000 - 1; (a*b^2)/(b*a) - b; mod(a*b + 5, b)", "0;5;");
    assert_answer("abs(evalf(gamma(1/3), 1500)/gamma(evalf(1/3, 1500)) - 1) < 10^-1490", "true;");
    assert_answer("p = expand((x^20 - y^20)*(x + y + 3^900)^3); expand(factor(p)) - p", "0;");
    return NULL;
}

START_TEST(gmp_and_flint_get_the_stack_that_they_need)
{
    test_on_stack(SMALL_STACK, use_long_numbers, NULL);
}
END_TEST

static void *replace_and_print(void *unused)
{
    (void)unused;
    const may_t x = may_set_str("x");
    may_t nested = x;
    may_t renamed = may_set_str("y");
    for (size_t i = 0; i < depth; i++) {
        nested = may_call("f", 1, &nested);
        renamed = may_call("f", 1, &renamed);
    }
    ck_assert_ptr_eq(may_replace(nested, x, may_set_str("y")), renamed);
    char *text = may_get_string(nested);
    ck_assert_uint_eq(strlen(text), 3 * depth + 1);
    free(text);
    return NULL;
}

START_TEST(results_are_right_across_many_stacks)
{
    depth = may_testing.collect_always ? 100 : 15000;
    test_on_stack(SMALL_STACK, replace_and_print, NULL);
    assert_ends_clean();
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, no_operation_overflows, 0,
                        getenv("MAY_TEST_LONG") != NULL ? MAY_COUNT(shapes) : QUICK_SHAPES);
    tcase_add_test(tests, gmp_and_flint_get_the_stack_that_they_need);
    tcase_add_test(tests, results_are_right_across_many_stacks);
}

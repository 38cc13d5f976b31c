/* Random expressions in all built-in functions, and an evaluator in C's complex arithmetic. Only
 * for a special function that it has no formula for does that ask the record's balls. */
#ifndef MAY_TESTS_EXPRESSIONS_H
#define MAY_TESTS_EXPRESSIONS_H

#include <complex.h>

#include "expr/function/function.h"
#include "support/support.h"

typedef long double complex test_value_t;

/* Values of x, y and z. Any other symbol has a value made from its name. The first points are
 * off the axes; the others lie on the branch cuts. */
enum {
    TEST_GENERIC_POINTS = 2,
    TEST_POINTS = 5
};
typedef struct {
    test_value_t xyz[3];
} test_point_t;
extern const test_point_t test_points[TEST_POINTS];

/* NaN where the value is undefined, or too large or small to trust. That of a condition is 1 or 0.
 */
test_value_t test_evaluate(may_t x, const test_point_t *point);
test_value_t test_function(const char *name, test_value_t z);
test_value_t test_call(const char *name, size_t count, const test_value_t *arguments);
test_value_t test_relation(test_value_t a, may_relation_t relation, test_value_t b);
test_value_t test_connect(bool conjunction, test_value_t a, test_value_t b);
test_value_t test_choose(test_value_t condition, test_value_t a, test_value_t b);
test_value_t test_power(test_value_t base, test_value_t exponent);
test_value_t test_tidy(test_value_t z);
bool test_defined(test_value_t z);
bool test_close(test_value_t a, test_value_t b);

/* An expression, with its values at the points, computed beside it from the same recipe and so
 * without simplification. It is NULL if the recipe divides by zero. Unless it is to be
 * holomorphic, it may have steps and cases. */
typedef struct {
    may_t expression;
    test_value_t values[TEST_POINTS];
    char recipe[256];
} test_sample_t;
test_sample_t test_random_sample(uint64_t *seed, int depth, bool holomorphic);
test_sample_t test_random_condition(uint64_t *seed, int depth);
may_t test_random_expression(uint64_t *seed, int depth, bool holomorphic);

/* A call with the variable, and with `other` for each other argument that may be any value. */
may_t test_call_of(may_function_id_t id, may_t variable, may_t other);

/* A sum of about so many terms in generators and coefficients of one family. */
enum {
    TEST_FAMILIES = 12,
    TEST_EXACT_FAMILIES = 11
};
may_t test_random_sum(uint64_t *seed, int family, size_t terms);

/* The step through a table of slow samples. */
#if defined(MAY_THREAD_SANITIZER)
#define TEST_STRIDE 3
#else
#define TEST_STRIDE 1
#endif

/* Fewer rounds under a sanitizer, and when every node starts a collection. */
size_t test_rounds(size_t rounds);

may_t test_parse(const char *text); /* never NULL */
may_t test_script(
    may_script_t script,
    const char *text); /* the last value shown; NULL after an error. The script may be NULL */
const char *test_text(may_t x); /* cut short, and valid for the next few calls */

#define assert_same(a, b) test_assert_same(a, b, __LINE__)
void test_assert_same(may_t a, may_t b, int line);

/* Both have the same value wherever both have one, and that is somewhere. */
void assert_same_values(may_t a, may_t b);

/* {input, the exact text of its value}; and {input, the status that it fails with}. */
typedef struct {
    const char *input;
    const char *output;
} test_case_t;
void assert_cases(const test_case_t *cases, size_t count);
void assert_fails(const char *input, may_status_t status);

/* The script, which is made as by printf, ends with a condition that is true. */
__attribute__((format(printf, 1, 2))) void assert_holds(const char *format, ...);

/* The same for the last value of scripts. An output that starts with ? is a part of the error. */
void assert_scripts(const test_case_t *cases, size_t count);

#endif

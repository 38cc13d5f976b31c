/* The zero test. A ball that excludes zero, at a point that the assumptions allow, proves that an
 * expression is not zero. It is proved zero if every coefficient of its numerator is: as it stands,
 * or with the circular and hyperbolic functions as exponentials, and the logarithms of rationals
 * over a coprime basis (Bach, Driscoll and Shallit, 1993). A swollen expression is multiplied out
 * from the top down, and no further than its proof needs. */
#include <math.h>

#include "basic/shield.h"
#include "expr/assume/facts.h"
#include "expr/ball/enclose.h"
#include "expr/form/binding.h"
#include "ratfun/ratfun.h"

#include <flint/fmpz_factor.h>
#include MAY_ARB(acb_poly.h)

enum {
    FIRST_BITS = 64,
    QUICK_BITS = 256,
    CONSTANT_BITS = 1024,
    POINT_BITS = 1 << 12,
    POINTS = 12,
    TINY_POINTS = 12, /* after those, for what overflows at all others */
    MOST_TRIED_TERMS = 20000,
    DEEPEST_TRIED = 16,
    GLANCED_POINTS = 8,
    FRACTION_BITS = 24, /* of a coordinate */
    INTEGER_BITS = 4,   /* of one that must be whole, at the first point */
    EXPONENTIALS = 3    /* in what stands for an undefined function */
};

/* ---- Values at points ---- */

typedef struct {
    may_question_t question;
    uint64_t point;
    may_truth_t answer;
} probe_t;

/* A number in (0, 2^scale) that is no integer. */
static void set_fraction(arb_ptr out, uint64_t random, slong scale)
{
    arb_set_ui(out, random % (UINT64_C(1) << FRACTION_BITS) | 1);
    arb_mul_2exp_si(out, out, scale - FRACTION_BITS);
}

/* Of each four points one is complex, one positive, one negative and one of mixed signs, as far as
 * the assumptions allow. Later ones lie farther out. */
static void sample_symbol(acb_ptr out, may_t symbol, uint64_t point, slong precision)
{
    const uint32_t facts = may_facts(symbol);
    const uint64_t random = may_hash_mix(may_hash(symbol), point);
    const slong reach = 1 + 2 * (slong)(point / 4);
    const slong scale = point < POINTS ? reach : -((slong)16 << (point - POINTS) / 4 * 3);
    const bool signed_real = (facts & (MAY_BE_NEGATIVE | MAY_BE_POSITIVE)) != 0;
    arb_ptr real = acb_realref(out);
    acb_zero(out);
    if (facts & MAY_BE_UNREAL && (point % 4 == 0 || !signed_real)) {
        set_fraction(acb_imagref(out), random >> FRACTION_BITS, scale);
        set_fraction(real, random, scale);
        if (random >> 62 & 1) {
            acb_conj(out, out);
        }
    } else if (!signed_real) {
        return;
    } else if (facts & MAY_BE_FRACTION) {
        set_fraction(real, random, scale);
    } else if (facts & (MAY_BE_EVEN | MAY_BE_ODD)) {
        const bool odd = !(facts & MAY_BE_EVEN) || (facts & MAY_BE_ODD && random >> 62 & 1);
        arb_set_ui(real, 2 * (random % (UINT64_C(1) << (INTEGER_BITS + reach - 1))) + 2 - odd);
    } else {
        arb_sqrt_ui(real, 4 * (random % (UINT64_C(1) << INTEGER_BITS)) + 2, precision);
    }
    const bool negative = point % 4 == 2 || (point % 4 != 1 && random >> 63);
    if (facts & MAY_BE_NEGATIVE && (negative || !(facts & MAY_BE_POSITIVE))) {
        arb_neg(real, real);
    }
}

/* A point inside the symbol's range, which is an integer if the symbol is. It is indeterminate if
 * none is found. */
static void sample_in_range(acb_ptr out, may_t symbol, uint64_t point)
{
    const may_assumed_range_t range = may_range_of(symbol);
    const uint64_t random = may_hash_mix(may_hash(symbol), point);
    const double share =
        (double)(random % (UINT64_C(1) << FRACTION_BITS) | 1) / (1 << FRACTION_BITS);
    const double reach = (double)(UINT64_C(1) << (INTEGER_BITS + point / 2));
    const double ends[] = {may_constant_estimate(range.ends[0]),
                           may_constant_estimate(range.ends[1])};
    const double lower = isnan(ends[0]) ? ends[1] - fmax(reach, fabs(ends[1])) : ends[0];
    const double upper = isnan(ends[1]) ? ends[0] + fmax(reach, fabs(ends[0])) : ends[1];
    double value = lower + share * (upper - lower);
    const bool whole = may_proved(symbol, MAY_IS_INTEGER);
    value = whole ? round(value) : value;
    acb_indeterminate(out);
    for (int step = 0; step <= whole && isfinite(value); step++) {
        if (may_admits(symbol, may_exact_number(may_set_d(value + step), MAY_AS_STORED)) ==
            MAY_YES) {
            acb_set_d(out, value + step);
        }
    }
}

/* An undefined function may be any function, and so a sum of exponentials of linear forms. */
static void sample_call(acb_ptr out, may_t x, acb_srcptr arguments, uint64_t point, slong precision)
{
    const may_t call = may_is(x, MAY_NODE_PARTIAL) ? x->child[0] : x;
    uint64_t random = may_hash_mix(may_hash(call->child[0]), point);
    acb_t exponent;
    arb_t weight;
    arb_t slope;
    acb_init(exponent);
    arb_init(weight);
    arb_init(slope);
    acb_zero(out);
    for (uint64_t term = 0; term < EXPONENTIALS; term++) {
        random = may_hash_mix(random, term);
        set_fraction(weight, random, 1);
        acb_zero(exponent);
        for (size_t i = 0; i + 1 < call->count; i++) {
            random = may_hash_mix(random, i);
            set_fraction(slope, random, 0);
            acb_addmul_arb(exponent, arguments + i, slope, precision);
            const int64_t order = call != x ? may_small_value(x->child[1]->child[i]) : 0;
            arb_pow_ui(slope, slope, (ulong)order, precision);
            arb_mul(weight, weight, slope, precision);
        }
        acb_exp(exponent, exponent, precision);
        acb_addmul_arb(out, exponent, weight, precision);
    }
    acb_clear(exponent);
    arb_clear(weight);
    arb_clear(slope);
}

void may_sample_symbol(acb_ptr out, may_t symbol, uint64_t point, slong precision)
{
    if (symbol->count > 0) {
        sample_in_range(out, symbol, point);
    } else {
        sample_symbol(out, symbol, point, precision);
    }
}

static void sample(const may_question_t *question, acb_ptr out, may_t x, acb_srcptr arguments,
                   slong precision)
{
    const uint64_t point = ((const probe_t *)question)->point;
    if (may_is(x, MAY_NODE_SYMBOL)) {
        may_sample_symbol(out, x, point, precision);
    } else {
        sample_call(out, x, arguments, point, precision);
    }
}

static may_verdict_t judge(may_question_t *question, acb_srcptr value)
{
    return may_judge_zero(&((probe_t *)question)->answer, question, value);
}

/* What one point proves, which for a constant is all. */
static may_truth_t test_at(may_t x, uint64_t point, slong bits)
{
    probe_t probe = {
        {judge, FIRST_BITS, bits, .every_root = true, .sample = sample}, point, MAY_UNKNOWN};
    return may_enclose(&probe.question, x) == MAY_SETTLED &&
                   (probe.answer == MAY_NO || may_symbols(x) == 0)
               ? probe.answer
               : MAY_UNKNOWN;
}

/* ---- Exact forms ---- */

/* Whether x is a symbol with infinitely many values. */
static bool is_free(may_t x)
{
    const bool finite = may_is(x, MAY_NODE_SYMBOL) && x->count > 0 &&
                        may_proved(x, MAY_IS_INTEGER) && may_is_number(x->child[0]) &&
                        may_is_number(x->child[1]);
    return may_is(x, MAY_NODE_SYMBOL) && !finite && (may_facts(x) & MAY_ANY_SIGN) != MAY_BE_ZERO;
}

/* Distinct calls of undefined functions at such arguments take any values, as symbols do. */
static bool is_independent(may_t x)
{
    bool plain = may_is_tagged(x, MAY_NODE_CALL, 0) && may_function_of(x) == NULL &&
                 !may_has(x, MAY_FLAG_OBJECT);
    for (size_t i = 1; plain && i < x->count; i++) {
        plain = may_is_rational(x->child[i]) || is_free(x->child[i]);
    }
    return plain || is_free(x);
}

static bool is_laurent_in(may_t x, bool (*is_variable)(may_t))
{
    if (may_is(x, MAY_NODE_PACKED) || may_is(x, MAY_NODE_MONOMIAL)) {
        const bool packed = may_is(x, MAY_NODE_PACKED);
        for (size_t i = 0; i + packed < x->count; i++) {
            if (packed || i % 2 == 0 ? !is_variable(x->child[i])
                                     : !may_is(x->child[i], MAY_NODE_INTEGER)) {
                return false;
            }
        }
        return true;
    }
    if (may_is(x, MAY_NODE_SUM)) {
        for (size_t i = 0; i < x->count; i += 2) {
            if (!is_laurent_in(x->child[i], is_variable) ||
                !is_laurent_in(x->child[i + 1], is_variable)) {
                return false;
            }
        }
        return true;
    }
    return may_is_number(x) ? !may_is_zero(x) : is_variable(x);
}

bool may_is_laurent_polynomial(may_t x)
{
    return is_laurent_in(x, is_free);
}

static may_t rewritten_by(may_rewrite_t *rewrite, may_t (*visit)(may_walk_t *, may_t), may_t x)
{
    may_rewrite_init(rewrite, visit, 0, 0);
    rewrite->everything = true;
    return may_walk_once(&rewrite->walk, x);
}

/* In the basic functions, with exponentials for the circular and hyperbolic ones. */
static may_t visit_basic(may_walk_t *walk, may_t x)
{
    x = may_is_held(x) ? x : may_rebuild((may_rewrite_t *)walk, x);
    if (x == NULL || !may_is(x, MAY_NODE_FUNCTION) || may_is_held(x)) {
        return x;
    }
    if (may_is_trigonometric(x)) {
        return may_as_exponentials(x->tag, may_expand(x->child[0]));
    }
    /* A definition may lack a value where the function jumps. */
    const may_function_t *function = may_functions[x->tag];
    const may_t definition =
        function->arity == 1 ? may_tried(may_formula_at(x, function->definition)) : MAY_STAYS;
    return definition != MAY_STAYS ? definition : x;
}

/* One walk lists the integers under logarithms, and a second writes these over the basis. */
typedef struct {
    may_rewrite_t rewrite;
    fmpz_factor_t integers;
    bool coprime;
} logarithms_t;

static may_t log_of_natural(logarithms_t *job, may_t natural)
{
    fmpz_t rest;
    fmpz_init(rest);
    may_to_fmpz(rest, natural);
    may_t sum = job->coprime ? MAY_ZERO : may_log(natural);
    if (!job->coprime && natural != MAY_ONE) {
        pthread_mutex_lock(&job->rewrite.walk.lock);
        _fmpz_factor_append(job->integers, rest, 1);
        pthread_mutex_unlock(&job->rewrite.walk.lock);
    }
    for (slong i = 0; job->coprime && i < job->integers->num && !fmpz_is_one(rest); i++) {
        const slong times = fmpz_remove(rest, rest, job->integers->p + i);
        if (times > 0) {
            sum = may_add(sum,
                          may_mul(MAY_SMALL(times), may_log(may_from_fmpz(job->integers->p + i))));
        }
    }
    sum = job->coprime ? may_add(sum, may_log(may_from_fmpz(rest))) : sum;
    fmpz_clear(rest);
    return sum;
}

/* Rational factors and their rational powers come out of the logarithm. */
static may_t split_logarithm(logarithms_t *job, may_t x)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(x), spare);
    may_t sum = MAY_ZERO;
    for (size_t i = 0; i <= 2 * factors.count; i += 2) {
        const bool last = i == 2 * factors.count;
        const may_t base = last ? may_abs(may_coefficient_of(x)) : factors.items[i];
        const may_t exponent = last ? MAY_ONE : factors.items[i + 1];
        if (may_rational_p(base) && may_number_sign(base) > 0 && may_is_rational(exponent)) {
            const may_t logarithm = may_sub(log_of_natural(job, may_numerator(base)),
                                            log_of_natural(job, may_denominator(base)));
            sum = may_add(sum, may_distributed(may_mul(exponent, logarithm)));
            x = may_div(x, may_pow(base, exponent));
        }
        if (x == NULL) {
            return NULL;
        }
    }
    return may_add(sum, may_log(x));
}

static may_t visit_logarithms(may_walk_t *walk, may_t x)
{
    logarithms_t *job = (logarithms_t *)walk;
    x = may_is_held(x) ? x : may_rebuild(&job->rewrite, x);
    if (x == NULL || !may_is(x, MAY_NODE_MONOMIAL)) {
        return x != NULL && may_is_call_of(x, MAY_FUNCTION_LOG) ? split_logarithm(job, x->child[0])
                                                                : x;
    }
    may_product_t product;
    may_product_init(&product);
    for (const may_t *pair = x->child; pair < x->child + x->count; pair += 2) {
        const bool exponential =
            may_is_rational(pair[0]) && may_number_sign(pair[0]) > 0 && !may_is_number(pair[1]);
        may_product_push(&product,
                         exponential
                             ? may_exp(may_expand(may_mul(pair[1], split_logarithm(job, pair[0]))))
                             : may_pow(pair[0], pair[1]));
    }
    return may_product_finish(&product);
}

static may_t in_basic_functions(may_t x)
{
    logarithms_t job = {.coprime = false};
    x = rewritten_by(&job.rewrite, visit_basic, x);
    fmpz_factor_t basis;
    may_use_caches();
    fmpz_factor_init(job.integers);
    fmpz_factor_init(basis);
    job.integers->sign = 1;
    const may_t split = rewritten_by(&job.rewrite, visit_logarithms, x);
    if (job.integers->num > 0) {
        fmpz_factor_refine(basis, job.integers);
        fmpz_factor_clear(job.integers);
        *job.integers = *basis;
        job.coprime = true;
        x = rewritten_by(&job.rewrite, visit_logarithms, split);
    }
    fmpz_factor_clear(job.integers);
    return x;
}

/* For an expanded x. Products of powers of symbols are independent; others may not be. */
static may_truth_t test_coefficients(may_t x)
{
    const may_t pairs = may_constant_coefficients(x);
    bool independent = true;
    for (size_t i = 0; pairs != NULL && i < pairs->count; i += 2) {
        independent = independent && may_is_laurent_polynomial(pairs->child[i]);
    }
    may_truth_t answer = pairs != NULL ? MAY_YES : MAY_UNKNOWN;
    for (size_t i = 0; pairs != NULL && i < pairs->count; i += 2) {
        const may_truth_t own = test_at(pairs->child[i + 1], 0, MAY_MOST_PROOF_BITS);
        if (own != MAY_YES && (own == MAY_NO || !independent)) {
            return independent ? MAY_NO : MAY_UNKNOWN;
        }
        answer = own == MAY_YES ? answer : own;
    }
    return answer;
}

/* Finding the numerator tests the divisors, which lie deeper than x. */
static may_truth_t test_exactly(may_t x)
{
    const may_t numerator = may_numer(x);
    const may_truth_t answer = test_coefficients(numerator != NULL ? numerator : may_expand(x));
    /* Only a polynomial is sure to leave enough points at which x is defined. */
    return answer != MAY_NO || numerator == NULL || test_coefficients(may_denom(x)) == MAY_NO
               ? answer
               : MAY_UNKNOWN;
}

/* Last, as it is costly: by one quadrature of each unevaluated part. */
static may_truth_t test_by_quadrature(may_t x)
{
    probe_t probe = {
        {judge, FIRST_BITS, FIRST_BITS, .integrates = true, .sample = sample}, 0, MAY_UNKNOWN};
    return may_holds_binder(x) && may_enclose(&probe.question, x) == MAY_SETTLED &&
                   probe.answer == MAY_NO
               ? MAY_NO
               : MAY_UNKNOWN;
}

static may_truth_t test_at_points(may_t x, uint64_t count)
{
    if (may_symbols(x) == 0) {
        return test_at(x, 0, MAY_MOST_PROOF_BITS);
    }
    may_truth_t answer = MAY_UNKNOWN;
    for (uint64_t point = 0; answer == MAY_UNKNOWN && point < count; point++) {
        answer = test_at(x, point, point < 2 || point >= POINTS ? POINT_BITS : QUICK_BITS);
    }
    return answer;
}

/* What is zero for any values of its deep parts is zero. */
static bool is_zero_near_top(may_t x)
{
    for (int sums = 1; sums >= 0; sums--) {
        may_t earlier = NULL;
        for (uint32_t depth = 1; depth <= DEEPEST_TRIED; depth += 1 + depth / 4) {
            const may_t top = may_shield_depths(x, depth, sums);
            if (may_could_pass(top, MOST_TRIED_TERMS)) {
                break;
            }
            if (top == earlier) {
                continue;
            }
            if (test_exactly(top) == MAY_YES) {
                return true;
            }
            const may_t basic = in_basic_functions(top);
            if (basic != top && !may_could_pass(basic, MAY_MANY_TERMS) &&
                test_exactly(basic) == MAY_YES) {
                return true;
            }
            earlier = top;
        }
    }
    return false;
}

static may_truth_t test_swollen(may_t x, may_t bare)
{
    const bool constant = may_symbols(x) == 0;
    const may_truth_t answer = constant ? MAY_UNKNOWN : test_at_points(x, POINTS + TINY_POINTS);
    if (answer != MAY_UNKNOWN || is_zero_near_top(bare)) {
        return answer != MAY_UNKNOWN ? answer : MAY_YES;
    }
    return constant ? test_at_points(x, 1) : MAY_UNKNOWN;
}

static may_truth_t test(may_t x)
{
    may_truth_t answer = test_at(x, 0, may_symbols(x) != 0 ? QUICK_BITS : CONSTANT_BITS);
    if (answer != MAY_UNKNOWN) {
        return answer;
    }
    const may_t exact = may_without_floats(x, MAY_AS_STORED, NULL);
    const may_t bare =
        exact != NULL && may_holds_part(exact, may_is_held) ? may_unhold(exact) : exact;
    const bool swollen = may_is_swollen(bare, MOST_TRIED_TERMS);
    answer = swollen ? test_swollen(x, bare) : answer;
    answer = answer == MAY_UNKNOWN ? test_exactly(exact) : answer;
    answer = answer == MAY_UNKNOWN && !swollen ? test_at_points(x, POINTS) : answer;
    const may_t exponentials = answer == MAY_UNKNOWN ? in_basic_functions(bare) : exact;
    answer = exponentials != exact ? test_exactly(exponentials) : answer;
    return answer == MAY_UNKNOWN ? test_by_quadrature(x) : answer;
}

may_truth_t may_test_zero(may_t x)
{
    if (!may_check_operand(x) || may_thread() == NULL) {
        return MAY_UNKNOWN;
    }
    if (may_is_number(x) || is_laurent_in(x, is_independent)) {
        return may_is_zero(x) ? MAY_YES : MAY_NO;
    }
    if (may_has(x, MAY_FLAG_INFINITE)) {
        return may_is(may_monomial_of(x), MAY_NODE_CONSTANT) ? MAY_NO : MAY_UNKNOWN;
    }
    may_mark_t mark;
    may_mark(mark);
    /* An operand past a limit of the algebra only leaves the question open. */
    const may_error_t earlier = may_error_aside();
    const uint32_t modulus = may_modulus_suspend();
    const may_truth_t answer = test(x);
    may_modulus_resume(modulus);
    may_error_back(&earlier, answer != MAY_UNKNOWN ? MAY_STAYS : may_tried(NULL));
    may_release(mark);
    return answer;
}

static may_verdict_t judge_glance(may_question_t *question, acb_srcptr value)
{
    (void)question;
    return acb_contains_zero(value) ? MAY_REJECTED : MAY_SETTLED;
}

/* Whether one ball, at one of a few points, gets this verdict. A quadrature is made only once. */
static bool glance(may_t x, may_verdict_t sought, slong bits, bool integrates)
{
    const may_error_t earlier = may_error_aside();
    bool seen = false;
    for (uint64_t point = 0; !seen && point < (integrates ? 1 : GLANCED_POINTS); point++) {
        probe_t probe = {
            {judge_glance, bits, bits, true, integrates, .sample = sample}, point, MAY_UNKNOWN};
        seen = may_enclose(&probe.question, x) == sought;
    }
    may_error_back(&earlier, may_tried(NULL));
    return seen;
}

bool may_seems_zero_somewhere(may_t x)
{
    const bool integrates = may_holds_binder(x);
    return glance(x, MAY_REJECTED, integrates ? FIRST_BITS : QUICK_BITS, integrates);
}

bool may_shows_nonzero_somewhere(may_t x)
{
    return glance(x, MAY_SETTLED, (slong)2 * FIRST_BITS, false);
}

typedef struct {
    probe_t probe;
    acb_ptr out;
} copy_t;

static may_verdict_t copy_value(may_question_t *question, acb_srcptr value)
{
    acb_set(((copy_t *)question)->out, value);
    return MAY_SETTLED;
}

static void drop_doubtful_terms(acb_poly_t poly)
{
    while (poly->length > 0 && acb_contains_zero(poly->coeffs + poly->length - 1)) {
        _acb_poly_set_length(poly, poly->length - 1);
    }
}

static bool sample_polynomial(acb_poly_t out, may_t x, may_t variable, slong bits)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    acb_t value;
    acb_init(value);
    copy_t copy = {{{copy_value, bits, bits, .sample = sample}, 0, MAY_UNKNOWN}, value};
    bool going = may_append_coefficients(&pairs, x, variable);
    for (size_t i = 0; going && i < pairs.count; i += 2) {
        going = may_enclose(&copy.probe.question, pairs.items[i + 1]) == MAY_SETTLED;
        acb_poly_set_coeff_acb(out, may_small_value(pairs.items[i]), value);
    }
    drop_doubtful_terms(out);
    acb_clear(value);
    may_vector_clear(&pairs);
    return going;
}

slong may_ratfun_guess_gcd_degree(may_t a, may_t b, may_t variable, slong degree)
{
    const slong bits = QUICK_BITS + FIRST_BITS * degree;
    acb_poly_t first, second, quotient;
    acb_poly_init(first);
    acb_poly_init(second);
    acb_poly_init(quotient);
    bool going =
        sample_polynomial(first, a, variable, bits) && sample_polynomial(second, b, variable, bits);
    while (going && second->length > 0) {
        going = acb_poly_divrem(quotient, first, first, second, bits);
        drop_doubtful_terms(first);
        acb_poly_swap(first, second);
    }
    const slong shared = going ? first->length - 1 : 0;
    acb_poly_clear(first);
    acb_poly_clear(second);
    acb_poly_clear(quotient);
    return shared;
}

may_truth_t may_test_leading(may_t x)
{
    const may_truth_t zero = may_test_zero(x);
    if (zero != MAY_UNKNOWN || x == NULL) {
        return zero;
    }
    if (!may_seems_zero_somewhere(x)) {
        return MAY_NO;
    }
    may_error_set(MAY_ERROR_LIMIT, "it cannot be decided whether a leading coefficient is zero");
    return MAY_UNKNOWN;
}

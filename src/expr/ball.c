/* Evaluation in balls, at a precision that doubles until the question is settled. */
#include "expr/ball.h"

#include <float.h>
#include <math.h>

#include "expr/function.h"
#include "expr/number.h"
#include "expr/sum.h"

enum {
    GUARD_BITS = 32,
    PATIENCE_BITS = 2048, /* tried beyond a multiple of the longest number in sight */
    MOST_CONSTANT_BITS = 1 << 18
};

static void free_caches(void)
{
    flint_cleanup();
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

void may_use_caches(void)
{
    may_thread();
    may_at_thread_end(free_caches);
}

may_t may_from_fmpz(const fmpz_t integer)
{
    mpz_t value;
    mpz_init(value);
    fmpz_get_mpz(value, integer);
    const may_t result = may_set_z(value);
    mpz_clear(value);
    return result;
}

static void set_real(arb_ptr out, may_t real, slong precision)
{
    if (may_is(real, MAY_NODE_FLOAT)) {
        mpfr_t view;
        arf_set_mpfr(arb_midref(out), may_view_float(view, real));
        mag_zero(arb_radref(out));
    } else if (may_is(real, MAY_NODE_INTEGER)) {
        may_integer_view_t view;
        arf_set_mpz(arb_midref(out), may_view_integer(&view, real));
        mag_zero(arb_radref(out));
    } else {
        arb_t denominator;
        arb_init(denominator);
        set_real(out, real->child[0], precision);
        set_real(denominator, real->child[1], precision);
        arb_div(out, out, denominator, precision);
        arb_clear(denominator);
    }
}

static void set_number(acb_ptr out, may_t number, slong precision)
{
    set_real(acb_realref(out), may_real_part(number), precision);
    set_real(acb_imagref(out), may_imaginary_part(number), precision);
}

/* The bits before the point, within what is ever worth trying. */
static slong magnitude_bits(acb_srcptr ball)
{
    const slong real = arf_abs_bound_lt_2exp_si(arb_midref(acb_realref(ball)));
    const slong imaginary = arf_abs_bound_lt_2exp_si(arb_midref(acb_imagref(ball)));
    return acb_is_finite(ball) ? MAY_MIN(MAY_MAX(MAY_MAX(real, imaginary), 0), MOST_CONSTANT_BITS)
                               : 0;
}

/* ---- Floats ---- */

static may_t round_part(arb_srcptr part, mpfr_prec_t precision)
{
    mpfr_t value;
    mpfr_init2(value, precision);
    mpfr_set_zero(value, 1);
    const bool nonzero = !arb_contains_zero(part);
    if (nonzero && arf_cmpabs_2exp_si(arb_midref(part), mpfr_get_emax() - 1) >= 0) {
        mpfr_set_inf(value, 1);
    } else if (nonzero && arf_cmpabs_2exp_si(arb_midref(part), mpfr_get_emin()) >= 0) {
        const mpfr_exp_t range[] = {mpfr_get_emin(), mpfr_get_emax()};
        arf_get_mpfr(value, arb_midref(part), MPFR_RNDN);
        mpfr_set_emin(range[0]); /* which Arb may have widened */
        mpfr_set_emax(range[1]);
    }
    const may_t result = may_float_result(value, nonzero);
    mpfr_clear(value);
    return result;
}

static bool is_settled(arb_srcptr part, mpfr_prec_t precision, bool last_try)
{
    return arb_is_finite(part) && (arb_rel_accuracy_bits(part) >= precision + GUARD_BITS / 2 ||
                                   (last_try && arb_contains_zero(part)));
}

may_t may_float_call(may_ball_function_t *function, size_t count, const may_t *arguments)
{
    may_use_caches();
    acb_ptr balls = _acb_vec_init(3);
    acb_ptr value = balls + 2;
    mpfr_prec_t precision = 0;
    slong most = PATIENCE_BITS;
    for (size_t i = 0; i < count; i++) {
        set_number(balls + i, arguments[i], GUARD_BITS);
        precision = MAY_MAX(precision, may_precision_of(arguments[i]));
        most += 4 * (magnitude_bits(balls + i) + (slong)may_number_bits(arguments[i]));
    }
    bool settled = false;
    for (slong bits = precision + GUARD_BITS; !settled && bits < 2 * most; bits *= 2) {
        for (size_t i = 0; i < count; i++) {
            set_number(balls + i, arguments[i], bits);
        }
        function(value, balls, bits);
        /* A part may be exactly zero, which no ball shows; the other one gives it a scale. */
        const bool last_try = bits >= most && !acb_contains_zero(value);
        settled = is_settled(acb_realref(value), precision, last_try) &&
                  is_settled(acb_imagref(value), precision, last_try);
    }
    may_t result = NULL;
    if (settled) {
        result = may_complex(round_part(acb_realref(value), precision),
                             round_part(acb_imagref(value), precision));
    } else {
        may_error_set(acb_is_finite(value) ? MAY_ERROR_LIMIT : MAY_ERROR_DIVISION,
                      "a function of a float is at a pole, or out of range");
    }
    _acb_vec_clear(balls, 3);
    return result;
}

static void ball_power(acb_ptr out, acb_srcptr arguments, slong precision)
{
    acb_pow(out, arguments, arguments + 1, precision);
}

may_t may_float_power(may_t base, may_t exponent)
{
    return may_float_call(ball_power, 2, (const may_t[]){base, exponent});
}

/* ---- Constants ---- */

typedef struct {
    may_map_t values; /* to balls */
    slong precision;
    slong longest; /* bits of the longest number or intermediate value */
} evaluation_t;

typedef struct {
    evaluation_t *evaluation;
    acb_ptr out;
    may_t x;
} step_t;

static void evaluate(evaluation_t *evaluation, acb_ptr out, may_t x);

static may_t evaluate_again(void *data)
{
    const step_t *step = data;
    evaluate(step->evaluation, step->out, step->x);
    return MAY_ONE;
}

/* Combines pairs: terms as (monomial, coefficient), or factors as (base, exponent). */
static void evaluate_pairs(evaluation_t *evaluation, acb_ptr out, may_t x, acb_ptr pair)
{
    const slong precision = evaluation->precision;
    const bool product = may_is(x, MAY_NODE_MONOMIAL);
    acb_set_ui(out, product);
    for (size_t i = 0; i < (product ? x->count / 2 : may_nterms(x)) && acb_is_finite(out); i++) {
        may_t parts[2];
        if (product) {
            memcpy(parts, x->child + 2 * i, sizeof parts);
        } else if (!may_term_at(parts, x, i)) {
            acb_indeterminate(out);
            return;
        }
        evaluate(evaluation, pair, parts[0]);
        evaluate(evaluation, pair + 1, parts[1]);
        if (product) {
            acb_pow(pair, pair, pair + 1, precision);
            acb_mul(out, out, pair, precision);
        } else {
            acb_addmul(out, pair, pair + 1, precision);
        }
    }
}

static void evaluate_node(evaluation_t *evaluation, acb_ptr out, may_t x)
{
    acb_ptr parts = _acb_vec_init(2);
    acb_zero(out);
    if (may_is_sum(x) || may_is_product(x)) {
        evaluate_pairs(evaluation, out, x, parts);
    } else if (may_is(x, MAY_NODE_FUNCTION)) {
        for (size_t i = 0; i < x->count; i++) {
            evaluate(evaluation, parts + i, x->child[i]);
        }
        may_functions[x->tag].ball(out, parts, evaluation->precision);
    } else if (may_is(x, MAY_NODE_CONSTANT) && x->tag != MAY_TAG_INF) {
        (x->tag == MAY_TAG_PI ? arb_const_pi : arb_const_e)(acb_realref(out),
                                                            evaluation->precision);
    } else {
        acb_indeterminate(out);
    }
    _acb_vec_clear(parts, 2);
}

/* Whatever goes wrong, a lack of memory included, gives an indeterminate ball. */
static void evaluate(evaluation_t *evaluation, acb_ptr out, may_t x)
{
    if (may_is_number(x)) {
        set_number(out, x, evaluation->precision);
        evaluation->longest = MAY_MAX(evaluation->longest, (slong)may_number_bits(x));
        return;
    }
    may_entry_t *entry = may_map_find(&evaluation->values, x);
    if (entry != NULL) {
        acb_set(out, (acb_srcptr)entry->value);
    } else if (may_c_stack_low()) {
        acb_indeterminate(out);
        may_on_fresh_stack(evaluate_again, &(step_t){evaluation, out, x});
    } else {
        evaluate_node(evaluation, out, x);
        evaluation->longest = MAY_MAX(evaluation->longest, magnitude_bits(out));
        entry = may_map_enter(&evaluation->values, x);
        if (entry != NULL) {
            entry->value = (uintptr_t)_acb_vec_init(1);
            acb_set((acb_ptr)entry->value, out);
        }
    }
}

/* Evaluates a constant, which may have to be real, until settle() accepts the ball; says whether it
 * did. */
static bool refine(may_t x, bool real, bool (*settle)(acb_srcptr value, void *answer), void *answer)
{
    if (x == NULL || may_symbols(x) != 0) {
        return false;
    }
    may_use_caches();
    may_mark_t mark;
    may_mark(mark);
    acb_t value;
    acb_init(value);
    evaluation_t evaluation = {.precision = 64};
    bool settled = false;
    do {
        may_map_init(&evaluation.values);
        evaluate(&evaluation, value, x);
        for (size_t i = 0; i < evaluation.values.capacity; i++) {
            if (evaluation.values.entries[i].key != NULL) {
                _acb_vec_clear((acb_ptr)evaluation.values.entries[i].value, 1);
            }
        }
        may_map_clear(&evaluation.values);
        settled = acb_is_finite(value) && (!real || acb_is_real(value)) && settle(value, answer);
        evaluation.precision *= 4;
    } while (!settled && (!real || arb_contains_zero(acb_imagref(value))) &&
             evaluation.precision <=
                 MAY_MIN(2L * PATIENCE_BITS + 16 * evaluation.longest, MOST_CONSTANT_BITS));
    acb_clear(value);
    may_release(mark);
    return settled;
}

static bool settle_sign(acb_srcptr value, void *answer)
{
    *(int *)answer = arf_sgn(arb_midref(acb_realref(value)));
    return !acb_contains_zero(value);
}

may_sign_t may_constant_sign(may_t x)
{
    if (x != NULL && may_is_number(x)) {
        return may_is_real_number(x) ? (may_sign_t)may_number_sign(x) : MAY_SIGN_UNKNOWN;
    }
    if (x != NULL && may_is(x, MAY_NODE_CONSTANT)) {
        return x->tag != MAY_TAG_INF ? MAY_SIGN_POSITIVE : MAY_SIGN_UNKNOWN;
    }
    int sign = 0;
    return refine(x, true, settle_sign, &sign) ? (may_sign_t)sign : MAY_SIGN_UNKNOWN;
}

static bool settle_floor(acb_srcptr ball, void *answer)
{
    arb_srcptr value = acb_realref(ball);
    if (arf_cmpabs_2exp_si(arb_midref(value), MOST_CONSTANT_BITS) >= 0 ||
        mag_cmp_2exp_si(arb_radref(value), 0) >= 0) {
        return false;
    }
    arb_t floor;
    arb_init(floor);
    arb_floor(floor, value, 2 * (slong)MOST_CONSTANT_BITS);
    const bool unique = arb_is_exact(floor) && arb_get_unique_fmpz(answer, floor);
    arb_clear(floor);
    return unique;
}

may_t may_constant_floor(may_t x)
{
    fmpz_t floor;
    fmpz_init(floor);
    const may_t result = refine(x, true, settle_floor, floor) ? may_from_fmpz(floor) : MAY_STAYS;
    fmpz_clear(floor);
    return result;
}

static bool settle_estimate(acb_srcptr value, void *answer)
{
    *(double *)answer = arf_get_d(arb_midref(acb_realref(value)), ARF_RND_NEAR);
    return true;
}

double may_constant_estimate(may_t x)
{
    double estimate = NAN;
    refine(x, true, settle_estimate, &estimate);
    return estimate;
}

/* A radius far below the least double settles a part that is zero too. */
static bool settle_part(double *out, arb_srcptr part)
{
    *out = arb_contains_zero(part) ? 0 : arf_get_d(arb_midref(part), ARF_RND_NEAR);
    return arb_rel_accuracy_bits(part) >= DBL_MANT_DIG + GUARD_BITS / 4 ||
           mag_cmp_2exp_si(arb_radref(part), DBL_MIN_EXP - 2 * DBL_MANT_DIG) < 0;
}

static bool settle_value(acb_srcptr value, void *answer)
{
    may_complex_t *parts = answer;
    return settle_part(&parts->real, acb_realref(value)) &&
           settle_part(&parts->imag, acb_imagref(value));
}

bool may_constant_value(may_complex_t *out, may_t x)
{
    if (may_is_number(x)) {
        out->real = may_number_to_double(may_real_part(x));
        out->imag = may_number_to_double(may_imaginary_part(x));
        return true;
    }
    return refine(x, false, settle_value, out);
}

/* Sums of products of numbers, over the least common multiple of their denominators. */
#include "expr/number/accumulator.h"

#include "expr/form/batched.h"
#include "runtime/long_gmp.h"

enum {
    UNCHECKED_LIMBS = 256
};

/* A real number as 2^exponent * numerator / denominator; the denominator is NULL for 1. */
typedef struct {
    mpz_srcptr numerator;
    mpz_srcptr denominator;
    long exponent;
    may_integer_view_t views[2];
} real_t;

void may_accumulator_init(may_accumulator_t *sum)
{
    for (may_real_sum_t *part = sum->parts; part < sum->parts + 2; part++) {
        part->small = 0;
        part->used = false;
        mpz_inits(part->numerator, part->denominator, NULL);
    }
    sum->precision = 0;
    mpz_inits(sum->scratch[0], sum->scratch[1], sum->scratch[2], NULL);
}

void may_accumulator_clear(may_accumulator_t *sum)
{
    for (may_real_sum_t *part = sum->parts; part < sum->parts + 2; part++) {
        mpz_clears(part->numerator, part->denominator, NULL);
    }
    mpz_clears(sum->scratch[0], sum->scratch[1], sum->scratch[2], NULL);
}

/* ---- Adding ---- */

static void read_real(real_t *out, may_t x)
{
    out->denominator = NULL;
    out->exponent = 0;
    if (may_is(x, MAY_NODE_FLOAT)) {
        mpfr_t view;
        may_view_float(view, x);
        const int size = (int)((mpfr_get_prec(view) + 63) / 64);
        *out->views[0].integer =
            (__mpz_struct){0, mpfr_signbit(view) ? -size : size, mpfr_custom_get_significand(view)};
        out->numerator = out->views[0].integer;
        out->exponent = mpfr_get_exp(view) - 64L * size;
        return;
    }
    out->numerator = may_view_integer(&out->views[0], may_numerator(x));
    if (may_is(x, MAY_NODE_RATIONAL)) {
        out->denominator = may_view_integer(&out->views[1], may_denominator(x));
    }
}

static bool is_one(mpz_srcptr x)
{
    return x->_mp_size == 1 && x->_mp_d[0] == 1;
}

static bool multiply(mpz_ptr out, mpz_srcptr a, mpz_srcptr b)
{
    const size_t limbs = mpz_size(a) + mpz_size(b);
    if (limbs < UNCHECKED_LIMBS) {
        mpz_mul(out, a, b);
        return true;
    }
    return may_spend(limbs) && may_check_integer_bits(64 * (double)(limbs - 2)) &&
           may_long_mul(out, a, b);
}

/* Adds 2^exponent * top / bottom, where top is the first scratch and bottom may be NULL. */
static bool add_fraction(may_accumulator_t *sum, may_real_sum_t *part, mpz_srcptr bottom,
                         long exponent)
{
    mpz_ptr top = sum->scratch[0];
    if (!part->used) {
        part->used = true;
        part->exponent = exponent;
        mpz_swap(part->numerator, top);
        bottom != NULL ? mpz_set(part->denominator, bottom) : mpz_set_ui(part->denominator, 1);
        return true;
    }
    if (exponent > part->exponent) {
        mpz_mul_2exp(top, top, (mp_bitcnt_t)(exponent - part->exponent));
    } else if (exponent < part->exponent) {
        mpz_mul_2exp(part->numerator, part->numerator, (mp_bitcnt_t)(part->exponent - exponent));
        part->exponent = exponent;
    }
    bool going = true;
    if (bottom == NULL) {
        going = is_one(part->denominator) || multiply(top, top, part->denominator);
    } else if (mpz_cmp(bottom, part->denominator) != 0) {
        mpz_ptr missing = sum->scratch[1];
        mpz_ptr gcd = sum->scratch[2];
        going = may_long_gcd(gcd, bottom, part->denominator) &&
                may_long_divide(mpz_divexact, missing, bottom, gcd) &&
                may_long_divide(mpz_divexact, gcd, part->denominator, gcd) &&
                multiply(top, top, gcd) && multiply(part->numerator, part->numerator, missing) &&
                multiply(part->denominator, part->denominator, missing);
    }
    mpz_add(part->numerator, part->numerator, top);
    return going;
}

static bool add_product(may_accumulator_t *sum, may_real_sum_t *part, const real_t *a,
                        const real_t *b, bool negate)
{
    mpz_srcptr bottom = a->denominator != NULL ? a->denominator : b->denominator;
    if (a->denominator != NULL && b->denominator != NULL) {
        bottom = sum->scratch[1];
        if (!multiply(sum->scratch[1], a->denominator, b->denominator)) {
            return false;
        }
    }
    if (!multiply(sum->scratch[0], a->numerator, b->numerator)) {
        return false;
    }
    if (negate) {
        mpz_neg(sum->scratch[0], sum->scratch[0]);
    }
    return add_fraction(sum, part, bottom, a->exponent + b->exponent);
}

static inline bool add_small(may_real_sum_t *part, int64_t a, int64_t b)
{
    may_i128 total;
    if (__builtin_add_overflow(part->small, (may_i128)a * b, &total)) {
        return false;
    }
    part->small = total;
    return true;
}

static bool add_large(may_accumulator_t *sum, may_real_sum_t *part, may_t a, may_t b, bool negate)
{
    if (may_is_zero(a) || may_is_zero(b)) {
        return true;
    }
    real_t reals[2];
    read_real(&reals[0], a);
    read_real(&reals[1], b);
    sum->precision = MAY_MAX(sum->precision, MAY_MAX(may_precision_of(a), may_precision_of(b)));
    return add_product(sum, part, &reals[0], &reals[1], negate);
}

static inline bool add_reals(may_accumulator_t *sum, may_real_sum_t *part, may_t a, may_t b,
                             bool negate)
{
    return (may_is_small(a) && may_is_small(b) &&
            add_small(part, negate ? -may_small_value(a) : may_small_value(a),
                      may_small_value(b))) ||
           add_large(sum, part, a, b, negate);
}

bool may_accumulate(may_accumulator_t *sum, may_t a, may_t b)
{
    if (!may_is(a, MAY_NODE_COMPLEX) && !may_is(b, MAY_NODE_COMPLEX)) {
        return add_reals(sum, &sum->parts[0], a, b, false);
    }
    return add_reals(sum, &sum->parts[0], may_real_part(a), may_real_part(b), false) &&
           add_reals(sum, &sum->parts[0], may_imaginary_part(a), may_imaginary_part(b), true) &&
           add_reals(sum, &sum->parts[1], may_real_part(a), may_imaginary_part(b), false) &&
           add_reals(sum, &sum->parts[1], may_imaginary_part(a), may_real_part(b), false);
}

bool may_accumulate_integer(may_accumulator_t *sum, may_t a, mpz_srcptr b)
{
    const bool word = mpz_size(b) == 1 && b->_mp_d[0] <= INT64_MAX;
    if (may_has(a, MAY_FLAG_INEXACT)) {
        sum->precision = MAY_MAX(sum->precision, may_precision_of(a));
    }
    for (size_t i = 0; i < 2; i++) {
        const may_t x = i == 0 ? may_real_part(a) : may_imaginary_part(a);
        if (may_is_zero(x) ||
            (may_is_small(x) && word &&
             add_small(&sum->parts[i], may_small_value(x), (int64_t)b->_mp_d[0] * b->_mp_size))) {
            continue;
        }
        real_t real;
        read_real(&real, x);
        if (!add_product(sum, &sum->parts[i], &real, &(real_t){.numerator = b}, false)) {
            return false;
        }
    }
    return true;
}

/* ---- The result ---- */

/* Moves the small part to the rest. */
static bool gather(may_accumulator_t *sum, may_real_sum_t *part)
{
    if (part->used && part->small == 0) {
        return true;
    }
    const may_u128 size = part->small < 0 ? -(may_u128)part->small : (may_u128)part->small;
    mp_limb_t *limbs = mpz_limbs_write(sum->scratch[0], 2);
    limbs[0] = (mp_limb_t)size;
    limbs[1] = (mp_limb_t)(size >> 64);
    mpz_limbs_finish(sum->scratch[0], part->small < 0 ? -2 : 2);
    part->small = 0;
    return add_fraction(sum, part, NULL, 0);
}

static void run_division(const may_argument_t *x)
{
    mpfr_div_z(x[0].value, x[1].value, x[2].value, MPFR_RNDN);
}

static bool round_fraction(mpfr_ptr out, const may_real_sum_t *part)
{
    if (mpz_popcount(part->denominator) == 1) {
        const long exponent = part->exponent - (long)mpz_scan1(part->denominator, 0);
        mpfr_set_z_2exp(out, part->numerator, exponent, MPFR_RNDN);
        return true;
    }
    mpfr_t top;
    mpfr_init2(top, 64 * (mpfr_prec_t)mpz_size(part->numerator));
    mpfr_set_z_2exp(top, part->numerator, part->exponent, MPFR_RNDN);
    const may_estimate_t cost =
        may_cost_of_products(3, (size_t)mpfr_get_prec(out) / 64, mpz_size(part->denominator));
    const bool done = MAY_LONG_CALL(run_division, cost, MAY_OUT(mpfr, out), MAY_IN(mpfr, top),
                                    MAY_IN(mpz, part->denominator));
    mpfr_clear(top);
    return done;
}

static may_t as_float(may_accumulator_t *sum, may_batch_t *batch, const may_real_sum_t *part)
{
    may_use_caches();
    mp_limb_t *limbs = mpz_limbs_write(sum->scratch[0], (sum->precision + 63) / 64);
    mpfr_t value;
    mpfr_custom_init_set(value, MPFR_ZERO_KIND, 0, sum->precision, limbs);
    const may_t result =
        round_fraction(value, part) ? may_float_result_in(batch, value, true) : NULL;
    mpz_limbs_finish(sum->scratch[0], 0);
    return result;
}

static may_t take_part(may_accumulator_t *sum, may_batch_t *batch, may_real_sum_t *part,
                       mpq_srcptr scale)
{
    if (!part->used && (part->small == 0 || (scale == NULL && sum->precision == 0))) {
        const may_i128 value = part->small;
        part->small = 0;
        return may_wide_integer_in(batch, value);
    }
    if (!gather(sum, part) ||
        (scale != NULL && !(multiply(part->numerator, part->numerator, mpq_numref(scale)) &&
                            multiply(part->denominator, part->denominator, mpq_denref(scale))))) {
        return NULL;
    }
    part->used = false;
    if (mpz_sgn(part->numerator) == 0) {
        return MAY_ZERO;
    }
    return sum->precision != 0 ? as_float(sum, batch, part)
                               : may_fraction_in(batch, part->numerator, part->denominator);
}

may_t may_accumulator_take(may_accumulator_t *sum, may_batch_t *batch, mpq_srcptr scale)
{
    may_t result = take_part(sum, NULL, &sum->parts[1], scale);
    if (result == MAY_ZERO) {
        result = take_part(sum, batch, &sum->parts[0], scale);
    } else if (result != NULL) {
        result = may_complex_in(batch, take_part(sum, NULL, &sum->parts[0], scale), result);
    }
    sum->precision = 0;
    return result;
}

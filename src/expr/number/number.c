/* Exact arithmetic, and complex arithmetic by parts. Rationals of two words skip GMP. */
#include "expr/number/number.h"

#include "expr/number/doubles.h"

#include <math.h>
#include <stdlib.h>

#include "expr/ball/ball.h"
#include "expr/form/batched.h"
#include "runtime/long_gmp.h"

enum {
    UNCHECKED_LIMBS = 64
};

/* ---- Making ---- */

static may_t from_limbs(may_batch_t *batch, const mp_limb_t *limbs, size_t size, bool negative)
{
    if (size == 0) {
        return MAY_ZERO;
    }
    if (size == 1 && limbs[0] < (uint64_t)MAY_SMALL_LIMIT + negative) {
        return MAY_SMALL(negative ? -(int64_t)limbs[0] : (int64_t)limbs[0]);
    }
    if (size > MAY_MAX_INTEGER_BITS / 64 && !may_check_integer_bits(64.0 * (double)size)) {
        return NULL;
    }
    return may_intern_in(batch, &(may_sketch_t){MAY_NODE_INTEGER, negative, MAY_FLAG_REAL,
                                                .words = size, .data = limbs});
}

may_t may_wide_integer_in(may_batch_t *batch, may_i128 value)
{
    const may_u128 magnitude = value < 0 ? -(may_u128)value : (may_u128)value;
    const mp_limb_t limbs[2] = {(mp_limb_t)magnitude, (mp_limb_t)(magnitude >> 64)};
    return from_limbs(batch, limbs, limbs[1] != 0 ? 2 : limbs[0] != 0, value < 0);
}

static may_t from_wide(may_i128 value)
{
    return may_wide_integer_in(NULL, value);
}

static may_t from_mpz(may_batch_t *batch, mpz_srcptr value)
{
    return from_limbs(batch, mpz_limbs_read(value), mpz_size(value), mpz_sgn(value) < 0);
}

may_t may_set_si(long value)
{
    return from_wide(value);
}

may_t may_set_ui(unsigned long value)
{
    return from_wide(value);
}

may_t may_set_z(mpz_srcptr value)
{
    return from_mpz(NULL, value);
}

static may_t from_coprime(may_batch_t *batch, may_t numerator, may_t denominator)
{
    const may_t parts[] = {numerator, denominator};
    if (denominator == MAY_ONE) {
        return numerator;
    }
    return may_intern_in(batch,
                         &(may_sketch_t){MAY_NODE_RATIONAL, 0, MAY_FLAG_REAL, 2, parts, 0, NULL});
}

may_t may_coprime_fraction(may_t numerator, may_t denominator)
{
    return from_coprime(NULL, numerator, denominator);
}

may_t may_take_mpz(mpz_ptr value, bool made)
{
    const may_t result = made ? may_set_z(value) : NULL;
    mpz_clear(value);
    return result;
}

static may_t take_mpq(mpq_ptr value, bool made)
{
    const may_t result =
        made ? may_coprime_fraction(may_set_z(mpq_numref(value)), may_set_z(mpq_denref(value)))
             : NULL;
    mpq_clear(value);
    return result;
}

static may_t from_words(may_batch_t *batch, int64_t numerator, uint64_t denominator)
{
    const mp_limb_t magnitude = numerator < 0 ? -(uint64_t)numerator : (uint64_t)numerator;
    if (magnitude == 0) {
        return MAY_ZERO;
    }
    const uint64_t gcd = may_word_gcd(magnitude % denominator, denominator);
    const may_i128 reduced = magnitude / gcd;
    return from_coprime(batch, from_wide(numerator < 0 ? -reduced : reduced),
                        from_wide(denominator / gcd));
}

static may_t division_by_zero(void)
{
    return may_error_set(MAY_ERROR_DIVISION, "division by zero");
}

static void run_canonicalize(const may_argument_t *x)
{
    mpq_canonicalize(x[0].value);
}

may_t may_fraction_in(may_batch_t *batch, mpz_srcptr numerator, mpz_srcptr denominator)
{
    if (mpz_cmp_ui(denominator, 1) == 0) {
        return from_mpz(batch, numerator);
    }
    if (mpz_fits_slong_p(numerator) && mpz_fits_ulong_p(denominator)) {
        return from_words(batch, mpz_get_si(numerator), mpz_get_ui(denominator));
    }
    mpq_t value;
    mpq_init(value);
    mpq_set_num(value, numerator);
    mpq_set_den(value, denominator);
    const may_estimate_t cost = may_cost_of_gcd(mpz_size(numerator), mpz_size(denominator));
    return take_mpq(value, MAY_LONG_CALL(run_canonicalize, cost, MAY_OUT(mpq, value)));
}

may_t may_fraction(mpz_srcptr numerator, mpz_srcptr denominator)
{
    return may_fraction_in(NULL, numerator, denominator);
}

may_t may_set_si_ui(long numerator, unsigned long denominator)
{
    return denominator != 0 ? from_words(NULL, numerator, denominator) : division_by_zero();
}

may_t may_set_q(mpq_srcptr value)
{
    return mpz_sgn(mpq_denref(value)) != 0 ? may_fraction(mpq_numref(value), mpq_denref(value))
                                           : division_by_zero();
}

may_t may_complex_in(may_batch_t *batch, may_t real, may_t imaginary)
{
    if (real == NULL || imaginary == NULL) {
        return NULL;
    }
    const mpfr_prec_t precision = MAY_MAX(may_precision_of(real), may_precision_of(imaginary));
    const may_t parts[] = {precision != 0 ? may_to_float(real, precision) : real,
                           precision != 0 ? may_to_float(imaginary, precision) : imaginary};
    return may_is_zero(imaginary)
               ? parts[0]
               : may_intern_in(batch,
                               &(may_sketch_t){MAY_NODE_COMPLEX, .count = 2, .children = parts});
}

may_t may_complex(may_t real, may_t imaginary)
{
    return may_complex_in(NULL, real, imaginary);
}

may_t may_set_cx(may_t real, may_t imaginary)
{
    if (real != NULL && imaginary != NULL &&
        !(may_is_real_number(real) && may_is_real_number(imaginary))) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the parts of a complex number are real numbers");
    }
    return may_push_root(may_complex(real, imaginary));
}

/* ---- Reading ---- */

mpq_srcptr may_view_rational(may_rational_view_t *view, may_t x)
{
    *mpq_numref(view->rational) = *may_view_integer(&view->parts[0], may_numerator(x));
    *mpq_denref(view->rational) = *may_view_integer(&view->parts[1], may_denominator(x));
    return view->rational;
}

size_t may_number_bits(may_t number)
{
    may_integer_view_t view;
    if (may_is(number, MAY_NODE_INTEGER)) {
        return mpz_sizeinbase(may_view_integer(&view, number), 2);
    }
    if (may_is(number, MAY_NODE_FLOAT)) {
        return (size_t)may_precision_of(number);
    }
    const size_t first = may_number_bits(number->child[0]);
    const size_t second = may_number_bits(number->child[1]);
    return MAY_MAX(first, second);
}

int may_number_sign(may_t real)
{
    const may_t x = may_numerator(real);
    if (may_is_small(x)) {
        return (may_small_value(x) > 0) - (may_small_value(x) < 0);
    }
    return x->kind == MAY_NODE_FLOAT ? (int)(int64_t)may_words(x)[1] : x->tag ? -1 : 1;
}

int may_number_compare(may_t a, may_t b)
{
    if (may_is_small(a) && may_is_small(b)) {
        return ((intptr_t)a > (intptr_t)b) - ((intptr_t)a < (intptr_t)b);
    }
    may_rational_view_t views[2];
    const int order =
        may_is_rational(a) && may_is_rational(b)
            ? mpq_cmp(may_view_rational(&views[0], a), may_view_rational(&views[1], b))
            : may_float_compare(a, b);
    return (order > 0) - (order < 0);
}

static may_status_t mismatch(may_t x, const char *wanted)
{
    if (x != NULL) {
        may_error_set(MAY_ERROR_ARGUMENT, "the value is not %s", wanted);
    }
    return MAY_ERROR_ARGUMENT;
}

may_status_t may_get_si(long *out, may_t x)
{
    may_integer_view_t view;
    if (!may_integer_p(x) || !mpz_fits_slong_p(may_view_integer(&view, x))) {
        return mismatch(x, "an integer that fits a long");
    }
    *out = mpz_get_si(view.integer);
    return MAY_OK;
}

may_status_t may_get_z(mpz_ptr out, may_t x)
{
    may_integer_view_t view;
    if (!may_integer_p(x)) {
        return mismatch(x, "an integer");
    }
    mpz_set(out, may_view_integer(&view, x));
    return MAY_OK;
}

may_status_t may_get_q(mpq_ptr out, may_t x)
{
    may_rational_view_t view;
    if (!may_rational_p(x)) {
        return mismatch(x, "a rational number");
    }
    mpq_set(out, may_view_rational(&view, x));
    return MAY_OK;
}

void may_round_real(mpfr_ptr out, may_t real)
{
    may_rational_view_t view;
    mpfr_t value;
    may_use_caches();
    if (may_is_rational(real)) {
        mpfr_set_q(out, may_view_rational(&view, real), MPFR_RNDN);
    } else {
        mpfr_set(out, may_view_float(value, real), MPFR_RNDN);
    }
}

/* The output must lie in the caller's exponent range, which need not be the library's. */
may_status_t may_get_fr(mpfr_ptr out, may_t x)
{
    if (x == NULL || !may_is_real_number(x)) {
        return mismatch(x, "a real number");
    }
    const mpfr_exp_t range[] = {mpfr_get_emin(), mpfr_get_emax()};
    mpfr_t value;
    mpfr_init2(value, mpfr_get_prec(out));
    may_round_real(value, x);
    const bool fits = mpfr_regular_p(value)
                          ? mpfr_get_exp(value) >= range[0] && mpfr_get_exp(value) <= range[1]
                          : may_is_zero(x);
    if (fits) {
        mpfr_set(out, value, MPFR_RNDN);
    }
    mpfr_clear(value);
    return fits ? MAY_OK : mismatch(x, "a number in MPFR's exponent range");
}

double may_number_to_double(may_t real)
{
    if (real == NULL) {
        return 0;
    }
    if (may_is_small(real)) {
        return (double)may_small_value(real);
    }
    MPFR_DECL_INIT(value, 53);
    may_round_real(value, real);
    return mpfr_get_d(value, MPFR_RNDN);
}

may_status_t may_get_d(double *out, may_t x)
{
    const double value = x != NULL && may_is_real_number(x) ? may_number_to_double(x) : INFINITY;
    if (isinf(value)) {
        return mismatch(x, "a real number that fits a double");
    }
    *out = value;
    return MAY_OK;
}

/* ---- Arithmetic ---- */

static bool is_half_word(may_t integer)
{
    return may_is_small(integer) && may_small_value(integer) == (int32_t)may_small_value(integer);
}

static size_t limbs_of(may_t integer)
{
    return may_is_small(integer) ? 1 : integer->words;
}

/* Whatever cancels, GMP first has room for the whole. */
static bool check_exact(bool multiply, may_t a, may_t b)
{
    const size_t above[] = {limbs_of(may_numerator(a)), limbs_of(may_numerator(b))};
    const size_t below[] = {limbs_of(may_denominator(a)), limbs_of(may_denominator(b))};
    const size_t top =
        multiply ? above[0] + above[1] : MAY_MAX(above[0] + below[1], above[1] + below[0]);
    const size_t limbs = MAY_MAX(top, below[0] + below[1]);
    if (!multiply && may_is(a, MAY_NODE_INTEGER) && may_is(b, MAY_NODE_INTEGER)) {
        return may_check_scratch(8 * (double)limbs);
    }
    return limbs < UNCHECKED_LIMBS ||
           (may_poll() && may_check_integer_bits(64 * (double)(limbs - 2)));
}

static may_t exact_operate(bool multiply, may_t a, may_t b)
{
    if (may_is_small(a) && may_is_small(b)) {
        const may_i128 left = may_small_value(a);
        return from_wide(multiply ? left * may_small_value(b) : left + may_small_value(b));
    }
    if (is_half_word(may_numerator(a)) && is_half_word(may_denominator(a)) &&
        is_half_word(may_numerator(b)) && is_half_word(may_denominator(b))) {
        const int64_t p = may_small_value(may_numerator(a));
        const int64_t q = may_small_value(may_denominator(a));
        const int64_t r = may_small_value(may_numerator(b));
        const int64_t s = may_small_value(may_denominator(b));
        return from_words(NULL, multiply ? p * r : p * s + q * r, (uint64_t)(q * s));
    }
    if (!check_exact(multiply, a, b)) {
        return NULL;
    }
    may_rational_view_t views[2];
    mpq_srcptr left = may_view_rational(&views[0], a);
    mpq_srcptr right = a == b ? left : may_view_rational(&views[1], b);
    if (may_is(a, MAY_NODE_INTEGER) && may_is(b, MAY_NODE_INTEGER)) {
        mpz_t value;
        mpz_init(value);
        if (multiply) {
            return may_take_mpz(value, may_long_mul(value, mpq_numref(left), mpq_numref(right)));
        }
        mpz_add(value, mpq_numref(left), mpq_numref(right));
        return may_take_mpz(value, true);
    }
    mpq_t value;
    mpq_init(value);
    return take_mpq(value, may_long_rational(multiply ? mpq_mul : mpq_add, value, left, right));
}

may_t may_number_add_slowly(may_t a, may_t b)
{
    if (a == NULL || b == NULL) {
        return NULL;
    }
    if (a == MAY_ZERO || b == MAY_ZERO) {
        return a == MAY_ZERO ? b : a;
    }
    if (may_is(a, MAY_NODE_COMPLEX) || may_is(b, MAY_NODE_COMPLEX)) {
        return may_complex(may_number_add(may_real_part(a), may_real_part(b)),
                           may_number_add(may_imaginary_part(a), may_imaginary_part(b)));
    }
    return may_is_rational(a) && may_is_rational(b) ? exact_operate(false, a, b)
                                                    : may_float_operate(MAY_FLOAT_ADD, a, b);
}

may_t may_number_mul_slowly(may_t a, may_t b)
{
    if (a == NULL || b == NULL) {
        return NULL;
    }
    if (a == MAY_ZERO || b == MAY_ONE) {
        return a;
    }
    if (b == MAY_ZERO || a == MAY_ONE) {
        return b;
    }
    if (may_is(a, MAY_NODE_COMPLEX) || may_is(b, MAY_NODE_COMPLEX)) {
        const may_t p = may_real_part(a);
        const may_t q = may_imaginary_part(a);
        const may_t r = may_real_part(b);
        const may_t s = may_imaginary_part(b);
        return may_complex(may_number_sub(may_number_mul(p, r), may_number_mul(q, s)),
                           may_number_add(may_number_mul(p, s), may_number_mul(q, r)));
    }
    return may_is_rational(a) && may_is_rational(b) ? exact_operate(true, a, b)
                                                    : may_float_operate(MAY_FLOAT_MUL, a, b);
}

may_t may_number_div(may_t a, may_t b)
{
    if (a == NULL || b == NULL) {
        return NULL;
    }
    if (may_is_zero(b)) {
        return division_by_zero();
    }
    if (may_is(b, MAY_NODE_COMPLEX)) {
        const may_t conjugate = may_complex(b->child[0], may_number_neg(b->child[1]));
        return may_number_div(may_number_mul(a, conjugate), may_number_mul(b, conjugate));
    }
    if (may_is(a, MAY_NODE_COMPLEX)) {
        return may_complex(may_number_div(a->child[0], b), may_number_div(a->child[1], b));
    }
    if (!may_is_rational(a) || !may_is_rational(b)) {
        return a == MAY_ZERO ? a : may_float_operate(MAY_FLOAT_DIV, a, b);
    }
    if (may_is_small(a) && may_is_small(b)) {
        const int64_t divisor = may_small_value(b);
        return from_words(NULL, divisor < 0 ? -may_small_value(a) : may_small_value(a),
                          (uint64_t)labs(divisor));
    }
    const may_t sign = MAY_SMALL(may_number_sign(b));
    return may_number_mul(a, may_coprime_fraction(may_number_mul(may_denominator(b), sign),
                                                  may_number_mul(may_numerator(b), sign)));
}

static double log2_of(may_t integer)
{
    may_integer_view_t view;
    long exponent = 0;
    const double mantissa = mpz_get_d_2exp(&exponent, may_view_integer(&view, integer));
    return mantissa == 0 ? 0 : (double)exponent + log2(fabs(mantissa));
}

static may_t integer_power(may_t base, uint64_t exponent)
{
    if (base == MAY_ONE) {
        return base;
    }
    may_integer_view_t view;
    mpz_t value;
    mpz_init(value);
    mpz_srcptr z = may_view_integer(&view, base);
    const double bits = (double)mpz_sizeinbase(z, 2) * (double)exponent;
    return may_take_mpz(value, may_long_with_word(mpz_pow_ui, value, z, exponent, bits));
}

/* The bits that one more power of an exact number adds; at least half a bit but for 0 and units. */
static double growth(may_t number)
{
    if (may_is(number, MAY_NODE_COMPLEX)) {
        return fmax(0.5, fmax(growth(number->child[0]), growth(number->child[1])));
    }
    return fmax(log2_of(may_numerator(number)), log2_of(may_denominator(number)));
}

may_t may_number_pow(may_t base, may_t integer)
{
    if (base == NULL || integer == NULL) {
        return NULL;
    }
    if (integer == MAY_ZERO || integer == MAY_ONE) {
        return integer == MAY_ZERO ? MAY_ONE : base;
    }
    if (may_number_sign(integer) < 0 &&
        (integer == MAY_MINUS_ONE || may_is_zero(base) || may_precision_of(base) == 0)) {
        return may_number_pow(may_number_div(MAY_ONE, base), may_number_neg(integer));
    }
    if (may_is_zero(base)) {
        return base;
    }
    if (may_precision_of(base) != 0) {
        return may_float_power(base, integer);
    }
    may_integer_view_t view;
    const may_t real = may_real_part(base);
    const may_t part = real == MAY_ZERO ? may_imaginary_part(base) : base;
    const bool unit = part == MAY_ONE || part == MAY_MINUS_ONE;
    if (!unit && !may_check_integer_bits(growth(base) * may_number_to_double(integer))) {
        return NULL;
    }
    mpz_srcptr wanted = may_view_integer(&view, integer);
    const uint64_t exponent = unit ? mpz_fdiv_ui(wanted, 4) : mpz_get_ui(wanted);
    if (may_is_rational(base)) {
        return may_coprime_fraction(integer_power(may_numerator(base), exponent),
                                    integer_power(may_denominator(base), exponent));
    }
    may_mark_t mark;
    may_mark(mark);
    may_t power = MAY_ONE;
    for (int bit = 63 - __builtin_clzll(exponent | 1); bit >= 0; bit--) {
        power = may_number_mul(power, power);
        power = may_keep(mark, exponent >> bit & 1 ? may_number_mul(power, base) : power);
    }
    return power;
}

may_t may_number_floor(may_t real)
{
    if (real != NULL && may_is(real, MAY_NODE_RATIONAL) && may_is_small(real->child[0]) &&
        may_is_small(real->child[1])) {
        const int64_t top = may_small_value(real->child[0]);
        return MAY_SMALL(top / may_small_value(real->child[1]) - (top < 0));
    }
    if (real != NULL && may_is_double(real) && fabs(may_double_of(real)) < 0x1p53) {
        return MAY_SMALL((int64_t)floor(may_double_of(real)));
    }
    const may_t exact = may_exact_number(real, MAY_AS_STORED);
    if (exact == NULL || may_is(exact, MAY_NODE_INTEGER)) {
        return exact;
    }
    may_rational_view_t view;
    mpq_srcptr value = may_view_rational(&view, exact);
    mpz_t whole;
    mpz_init(whole);
    return may_take_mpz(whole,
                        may_long_divide(mpz_fdiv_q, whole, mpq_numref(value), mpq_denref(value)));
}

may_t may_number_fold(const may_t *numbers, size_t count, size_t stride, bool multiply)
{
    if (count <= MAY_FOLD_IN_ORDER) {
        may_t total = numbers[0];
        for (size_t i = 1; i < count; i++) {
            const may_t next = numbers[i * stride];
            total = multiply ? may_number_mul(total, next) : may_number_add(total, next);
        }
        return total;
    }
    may_mark_t mark;
    may_mark(mark);
    const size_t half = count / 2;
    const may_t halves[] = {
        may_number_fold(numbers, half, stride, multiply),
        may_number_fold(numbers + half * stride, count - half, stride, multiply)};
    return may_keep(mark, may_number_fold(halves, 2, 1, multiply));
}

may_t may_number_gcd(may_t a, may_t b)
{
    if (a == NULL || b == NULL) {
        return NULL;
    }
    may_rational_view_t views[2];
    mpq_srcptr left = may_view_rational(&views[0], a);
    mpq_srcptr right = may_view_rational(&views[1], b);
    mpq_t unit;
    mpq_init(unit);
    return take_mpq(unit, may_long_gcd(mpq_numref(unit), mpq_numref(left), mpq_numref(right)) &&
                              may_long_lcm(mpq_denref(unit), mpq_denref(left), mpq_denref(right)));
}

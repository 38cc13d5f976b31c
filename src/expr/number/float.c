/* Floats. A node holds an MPFR number with its precision; there is one zero for each precision,
 * and no infinity or NaN. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "expr/form/batched.h"
#include "expr/number/doubles.h"
#include "runtime/long_gmp.h"

enum {
    HEADER_WORDS = 3,
    SPARE_DIGITS = 3, /* that a float leaves unused if it does not look rounded */
    SPARE_BITS = 12
};

mpfr_srcptr may_view_float(mpfr_ptr view, may_t x)
{
    may_use_caches();
    const uint64_t *words = may_words(x);
    const int sign = (int)(int64_t)words[1];
    mpfr_custom_init_set(view, sign == 0 ? MPFR_ZERO_KIND : sign * MPFR_REGULAR_KIND,
                         (mpfr_exp_t)words[2], (mpfr_prec_t)words[0],
                         (void *)(uintptr_t)(words + HEADER_WORDS));
    return view;
}

mpfr_prec_t may_precision_of(may_t number)
{
    const may_t real = may_real_part(number);
    return may_is(real, MAY_NODE_FLOAT) ? (mpfr_prec_t)may_words(real)[0] : 0;
}

may_t may_float_result_in(may_batch_t *batch, mpfr_srcptr value, bool nonzero)
{
    const bool zero = mpfr_zero_p(value);
    const bool small =
        zero ? nonzero : mpfr_regular_p(value) && mpfr_get_exp(value) < MPFR_EMIN_DEFAULT;
    if (small || !mpfr_number_p(value) || (!zero && mpfr_get_exp(value) > MPFR_EMAX_DEFAULT)) {
        return may_error_set(MAY_ERROR_LIMIT, "a float is too %s", small ? "small" : "large");
    }
    const size_t limb_bytes = zero ? 0 : mpfr_custom_get_size(mpfr_get_prec(value));
    const size_t count = HEADER_WORDS + limb_bytes / sizeof(uint64_t);
    uint64_t local[16];
    uint64_t *words = count <= MAY_COUNT(local) ? local : may_allocate(count, sizeof *words);
    if (words == NULL) {
        return NULL;
    }
    words[0] = (uint64_t)mpfr_get_prec(value);
    words[1] = zero ? 0 : mpfr_signbit(value) ? UINT64_MAX : 1;
    words[2] = zero ? 0 : (uint64_t)mpfr_get_exp(value);
    memcpy(words + HEADER_WORDS, mpfr_custom_get_significand(value), limb_bytes);
    const may_t result =
        may_intern_in(batch, &(may_sketch_t){MAY_NODE_FLOAT, 0, MAY_FLAG_REAL | MAY_FLAG_INEXACT,
                                             .words = count, .data = words});
    if (words != local) {
        may_free(words);
    }
    return result;
}

may_t may_float_result(mpfr_srcptr value, bool nonzero)
{
    return may_float_result_in(NULL, value, nonzero);
}

static may_t result_clearing(mpfr_ptr value, int ternary)
{
    const may_t result = may_float_result(value, ternary != 0);
    mpfr_clear(value);
    return result;
}

may_t may_set_fr(mpfr_srcptr value)
{
    if (mpfr_nan_p(value)) {
        return may_error_set(MAY_ERROR_INDETERMINATE, "NaN is not a value");
    }
    if (mpfr_inf_p(value)) {
        return mpfr_signbit(value) ? may_neg(may_inf()) : may_inf();
    }
    return may_float_result(value, false);
}

may_t may_set_d(double value)
{
    const mpfr_prec_t precision = may_kernel_prec(0);
    if (precision == 0 || !may_check_integer_bits((double)precision)) {
        return NULL;
    }
    may_use_caches();
    mpfr_t rounded;
    mpfr_init2(rounded, precision);
    mpfr_set_d(rounded, value, MPFR_RNDN);
    const may_t result = may_set_fr(rounded);
    mpfr_clear(rounded);
    return result;
}

may_t may_to_float(may_t real, mpfr_prec_t precision)
{
    if (real == NULL || may_precision_of(real) == precision) {
        return real;
    }
    if (!may_check_integer_bits((double)precision)) {
        return NULL;
    }
    mpfr_t value;
    mpfr_init2(value, precision);
    may_round_real(value, real);
    return result_clearing(value, may_number_sign(real));
}

static may_t stored_value(may_t real)
{
    if (may_is_rational(real)) {
        return real;
    }
    mpfr_t view;
    if (!may_is_zero(real) &&
        !may_check_integer_bits(fabs((double)mpfr_get_exp(may_view_float(view, real))))) {
        return NULL;
    }
    mpq_t value;
    mpq_init(value);
    mpfr_get_q(value, may_view_float(view, real));
    const may_t result = may_set_q(value);
    mpq_clear(value);
    return result;
}

static void run_on_floats(const may_argument_t *x)
{
    static int (*const on_floats[])(mpfr_ptr, mpfr_srcptr, mpfr_srcptr,
                                    mpfr_rnd_t) = {mpfr_add, mpfr_mul, mpfr_div};
    const may_float_operation_t *operation = x[4].value;
    *(int *)x[1].value = on_floats[*operation](x[0].value, x[2].value, x[3].value, MPFR_RNDN);
}

static bool operate_on_floats(mpfr_ptr out, int *ternary, may_float_operation_t operation,
                              mpfr_srcptr a, mpfr_srcptr b)
{
    const size_t limbs = operation == MAY_FLOAT_ADD ? 0 : (size_t)mpfr_get_prec(out) / 64;
    return MAY_LONG_CALL(run_on_floats, may_cost_of_products(2, limbs, limbs), MAY_OUT(mpfr, out),
                         MAY_OUT_BYTES(ternary, sizeof *ternary), MAY_IN(mpfr, a), MAY_IN(mpfr, b),
                         MAY_IN_PLAIN(operation));
}

/* An exact numerator over a float is n / (d * b), where the product is held exactly. */
static bool divide_exact(mpfr_ptr out, int *ternary, mpq_srcptr a, mpfr_srcptr b)
{
    mpfr_t top;
    mpfr_t bottom;
    mpfr_init2(top, (mpfr_prec_t)mpz_sizeinbase(mpq_numref(a), 2));
    mpfr_init2(bottom, (mpfr_prec_t)mpz_sizeinbase(mpq_denref(a), 2) + mpfr_get_prec(b));
    mpfr_set_z(top, mpq_numref(a), MPFR_RNDN);
    mpfr_mul_z(bottom, b, mpq_denref(a), MPFR_RNDN);
    const bool done = operate_on_floats(out, ternary, MAY_FLOAT_DIV, top, bottom);
    mpfr_clears(top, bottom, (mpfr_ptr)NULL);
    *ternary |= mpfr_zero_p(out);
    return done;
}

may_t may_float_operate(may_float_operation_t operation, may_t a, may_t b)
{
    static int (*const on_rational[])(mpfr_ptr, mpfr_srcptr, mpq_srcptr,
                                      mpfr_rnd_t) = {mpfr_add_q, mpfr_mul_q, mpfr_div_q};
    double x = 0;
    double y = 0;
    if (may_read_double(&x, a) && may_read_double(&y, b) &&
        may_double_operate(&x, operation, x, y)) {
        return may_from_double(x);
    }
    if (may_is_rational(a) && operation != MAY_FLOAT_DIV) {
        return may_float_operate(operation, b, a);
    }
    may_use_caches();
    may_rational_view_t exact;
    mpfr_t left;
    mpfr_t right;
    mpfr_t value;
    mpfr_init2(value, MAY_MAX(may_precision_of(a), may_precision_of(b)));
    int ternary = 0;
    bool done = true;
    if (may_is_rational(a)) {
        done =
            divide_exact(value, &ternary, may_view_rational(&exact, a), may_view_float(right, b));
    } else if (may_is_rational(b)) {
        ternary = on_rational[operation](value, may_view_float(left, a),
                                         may_view_rational(&exact, b), MPFR_RNDN);
    } else {
        done = operate_on_floats(value, &ternary, operation, may_view_float(left, a),
                                 may_view_float(right, b));
    }
    if (!done) {
        mpfr_clear(value);
        return NULL;
    }
    return result_clearing(value, ternary);
}

int may_float_compare(may_t a, may_t b)
{
    double x = 0;
    double y = 0;
    if (may_read_double(&x, a) && may_read_double(&y, b)) {
        return (x > y) - (x < y);
    }
    if (may_is_rational(a)) {
        return -may_float_compare(b, a);
    }
    may_rational_view_t exact;
    mpfr_t left;
    mpfr_t right;
    may_view_float(left, a);
    return may_is_rational(b) ? mpfr_cmp_q(left, may_view_rational(&exact, b))
                              : mpfr_cmp(left, may_view_float(right, b));
}

/* Any decimal of so few digits comes back from its float. */
static size_t held_digits(may_t real)
{
    return (size_t)((may_precision_of(real) - 1) * 30102 / 100000);
}

/* The decimal of so many digits that rounds to the nonzero float, or MAY_STAYS. */
static may_t decimal_of(may_t real, size_t count)
{
    mpfr_t view;
    mpfr_exp_t point = 0;
    count = MAY_MAX(count, 2);
    char *digits = may_allocate(count + 8, 1);
    if (digits == NULL) {
        return NULL;
    }
    mpz_t integer;
    mpz_init(integer);
    const bool read =
        may_long_get_float_digits(digits, &point, count, may_view_float(view, real)) &&
        may_long_set_digits(integer, digits);
    const may_t decimal =
        may_number_mul(may_take_mpz(integer, read),
                       may_number_pow(MAY_SMALL(10), may_set_si(point - (long)count)));
    may_free(digits);
    return decimal == NULL || may_to_float(decimal, may_precision_of(real)) == real ? decimal
                                                                                    : MAY_STAYS;
}

/* Powers of ten up to 10^22 are exact doubles, so the one decimal in question is rounded once. */
bool may_is_meant_as_stored(may_t x)
{
    if (!may_is(x, MAY_NODE_FLOAT) || may_precision_of(x) != 53) {
        return false;
    }
    const double value = fabs(may_number_to_double(x));
    double power = 1;
    while (power < 1e22 && value * power < 1e14) {
        power *= 10;
    }
    const double digits = rint(value * power);
    return digits > 1e14 + 2 && digits < 1e15 - 2 && digits / power != value;
}

static may_t meant_value(may_t real)
{
    const may_t exact = stored_value(real);
    if (exact == NULL || exact == real || exact == MAY_ZERO || may_is_meant_as_stored(real)) {
        return exact;
    }
    const may_t decimal = decimal_of(real, held_digits(real));
    return decimal != MAY_STAYS ? decimal : exact;
}

bool may_looks_rounded(may_t real)
{
    mpfr_t view;
    if (!may_is(real, MAY_NODE_FLOAT) || may_is_zero(real) ||
        mpfr_min_prec(may_view_float(view, real)) + SPARE_BITS <= may_precision_of(real)) {
        return false;
    }
    return labs(mpfr_get_exp(view)) > MAY_MOST_MEANT_EXPONENT ||
           !may_found(decimal_of(real, MAY_MAX(held_digits(real), SPARE_DIGITS) - SPARE_DIGITS));
}

may_t may_exact_number(may_t number, may_float_reading_t reading)
{
    if (number == NULL || !may_has(number, MAY_FLAG_INEXACT)) {
        return number;
    }
    may_t (*const read)(may_t) = reading == MAY_AS_MEANT ? meant_value : stored_value;
    return may_complex(read(may_real_part(number)), read(may_imaginary_part(number)));
}

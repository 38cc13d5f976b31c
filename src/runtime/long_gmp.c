/* The long calls of GMP and MPFR that several modules make. */
#include "runtime/long_gmp.h"

#include <string.h>

#define BITS_OF_DIGIT 3.33

/* ---- Types ---- */

MAY_ARGUMENT_TYPE(mpz)
MAY_ARGUMENT_TYPE(mpq)

static void copy_mpfr(void *to, const void *from)
{
    mpfr_ptr copy = to;
    mpfr_srcptr value = from;
    mpfr_init2(copy, mpfr_get_prec(value));
    mpfr_set(copy, value, MPFR_RNDN);
}

static void clear_mpfr(void *value)
{
    mpfr_clear(value);
}

const may_argument_type_t may_mpfr_argument = {sizeof(mpfr_t), copy_mpfr, clear_mpfr};

/* ---- Arithmetic ---- */

static void run_binary(const may_argument_t *x)
{
    (*(may_mpz_binary_t **)x[3].value)(x[0].value, x[1].value, x[2].value);
}

MAY_SPECIALISED bool binary(may_mpz_binary_t *operate, may_estimate_t cost, mpz_ptr out,
                            mpz_srcptr a, mpz_srcptr b)
{
    return MAY_LONG_CALL(run_binary, cost, MAY_OUT(mpz, out), MAY_IN(mpz, a), MAY_IN(mpz, b),
                         MAY_IN_PLAIN(operate));
}

bool may_long_mul(mpz_ptr out, mpz_srcptr a, mpz_srcptr b)
{
    return binary(mpz_mul, may_cost_of_products(1, mpz_size(a), mpz_size(b)), out, a, b);
}

bool may_long_divide(may_mpz_binary_t *divide, mpz_ptr out, mpz_srcptr a, mpz_srcptr b)
{
    const size_t quotient = mpz_size(a) - MAY_MIN(mpz_size(a), mpz_size(b));
    return binary(divide, may_cost_of_products(3, quotient, mpz_size(b)), out, a, b);
}

bool may_long_gcd(mpz_ptr out, mpz_srcptr a, mpz_srcptr b)
{
    return binary(mpz_gcd, may_cost_of_gcd(mpz_size(a), mpz_size(b)), out, a, b);
}

bool may_long_lcm(mpz_ptr out, mpz_srcptr a, mpz_srcptr b)
{
    return binary(mpz_lcm, may_cost_of_gcd(mpz_size(a), mpz_size(b)), out, a, b);
}

static void run_invert(const may_argument_t *x)
{
    *(bool *)x[1].value = mpz_invert(x[0].value, x[2].value, x[3].value);
}

bool may_long_invert(mpz_ptr out, bool *exists, mpz_srcptr a, mpz_srcptr modulus)
{
    return MAY_LONG_CALL(run_invert, may_cost_of_gcd(mpz_size(a), mpz_size(modulus)),
                         MAY_OUT(mpz, out), MAY_OUT_BYTES(exists, sizeof *exists), MAY_IN(mpz, a),
                         MAY_IN(mpz, modulus));
}

static void run_rational(const may_argument_t *x)
{
    (*(may_mpq_binary_t **)x[3].value)(x[0].value, x[1].value, x[2].value);
}

bool may_long_rational(may_mpq_binary_t *operate, mpq_ptr out, mpq_srcptr a, mpq_srcptr b)
{
    return MAY_LONG_CALL(run_rational, may_cost_of_gcd(may_mpq_size(a), may_mpq_size(b)),
                         MAY_OUT(mpq, out), MAY_IN(mpq, a), MAY_IN(mpq, b), MAY_IN_PLAIN(operate));
}

static void run_of_word(const may_argument_t *x)
{
    (*(void (**)(mpz_ptr, unsigned long))x[2].value)(x[0].value, *(unsigned long *)x[1].value);
}

bool may_long_of_word(void (*make)(mpz_ptr, unsigned long), mpz_ptr out, unsigned long n,
                      double bits)
{
    return MAY_LONG_CALL(run_of_word, may_cost_of_halving(bits), MAY_OUT(mpz, out), MAY_IN_PLAIN(n),
                         MAY_IN_PLAIN(make));
}

static void run_with_word(const may_argument_t *x)
{
    (*(void (**)(mpz_ptr, mpz_srcptr, unsigned long))x[3].value)(x[0].value, x[1].value,
                                                                 *(unsigned long *)x[2].value);
}

bool may_long_with_word(void (*make)(mpz_ptr, mpz_srcptr, unsigned long), mpz_ptr out, mpz_srcptr a,
                        unsigned long n, double bits)
{
    return MAY_LONG_CALL(run_with_word, may_cost_of_halving(bits), MAY_OUT(mpz, out),
                         MAY_IN(mpz, a), MAY_IN_PLAIN(n), MAY_IN_PLAIN(make));
}

/* ---- Digits ---- */

static void run_get_digits(const may_argument_t *x)
{
    mpz_get_str(x[0].value, 10, x[1].value);
}

bool may_long_get_digits(char *digits, mpz_srcptr value)
{
    return MAY_LONG_CALL(run_get_digits, may_cost_of_halving(64 * (double)mpz_size(value)),
                         MAY_OUT_BYTES(digits, mpz_sizeinbase(value, 10) + 2), MAY_IN(mpz, value));
}

static void run_set_digits(const may_argument_t *x)
{
    mpz_set_str(x[0].value, x[1].value, 10);
}

bool may_long_set_digits(mpz_ptr out, const char *digits)
{
    const size_t size = strlen(digits) + 1;
    return MAY_LONG_CALL(run_set_digits, may_cost_of_halving(BITS_OF_DIGIT * (double)size),
                         MAY_OUT(mpz, out), MAY_IN_BYTES(digits, size));
}

static void run_get_float_digits(const may_argument_t *x)
{
    mpfr_get_str(x[0].value, x[1].value, 10, *(size_t *)x[2].value, x[3].value, MPFR_RNDN);
}

bool may_long_get_float_digits(char *digits, mpfr_exp_t *point, size_t count, mpfr_srcptr value)
{
    return MAY_LONG_CALL(run_get_float_digits, may_cost_of_halving(BITS_OF_DIGIT * (double)count),
                         MAY_OUT_BYTES(digits, MAY_MAX(count + 2, 7)),
                         MAY_OUT_BYTES(point, sizeof *point), MAY_IN_PLAIN(count),
                         MAY_IN(mpfr, value));
}

static void run_set_float_digits(const may_argument_t *x)
{
    mpfr_set_str(x[0].value, x[1].value, 10, MPFR_RNDN);
}

bool may_long_set_float_digits(mpfr_ptr out, const char *text)
{
    return MAY_LONG_CALL(run_set_float_digits, may_cost_of_halving((double)mpfr_get_prec(out)),
                         MAY_OUT(mpfr, out), MAY_IN_BYTES(text, strlen(text) + 1));
}

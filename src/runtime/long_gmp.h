/* GMP's and MPFR's numbers as operands of long calls (long_call.h), and what their routines cost.
 * An output may be an input. */
#ifndef MAY_RUNTIME_LONG_GMP_H
#define MAY_RUNTIME_LONG_GMP_H

#include "runtime/long_call.h"

extern const may_argument_type_t may_mpz_argument, may_mpq_argument, may_mpfr_argument;

/* So many products of numbers with these counts of limbs. Past the schoolbook's sizes, the time for
 * a limb hardly grows. With a short factor, a product takes no longer than the copies would. */
static inline may_estimate_t may_cost_of_products(double products, size_t a, size_t b)
{
    const size_t shorter = MAY_MIN(a, b);
    const size_t each = shorter < 4 ? 0 : MAY_MIN(shorter, 150);
    return (may_estimate_t){products * (double)(each * (a + b)), 48 * (double)(a + b)};
}

/* Of making a number of so many bits by halves, as a factorial or a change of base does. */
static inline may_estimate_t may_cost_of_halving(double bits)
{
    const size_t half = (size_t)(bits / 128);
    return may_cost_of_products(8, half, half);
}

static inline may_estimate_t may_cost_of_gcd(size_t a, size_t b)
{
    const size_t shorter = MAY_MIN(a, b);
    may_estimate_t cost = may_cost_of_products(2, a, b);
    cost.nanoseconds += may_cost_of_products(10, shorter, shorter).nanoseconds;
    return cost;
}

static inline size_t may_mpq_size(mpq_srcptr x)
{
    return MAY_MAX(mpz_size(mpq_numref(x)), mpz_size(mpq_denref(x)));
}

typedef void may_mpz_binary_t(mpz_ptr out, mpz_srcptr a, mpz_srcptr b);
typedef void may_mpq_binary_t(mpq_ptr out, mpq_srcptr a, mpq_srcptr b);

bool may_long_mul(mpz_ptr out, mpz_srcptr a, mpz_srcptr b);

/* For mpz_mod, mpz_divexact and the like. */
bool may_long_divide(may_mpz_binary_t *divide, mpz_ptr out, mpz_srcptr a, mpz_srcptr b);

bool may_long_gcd(mpz_ptr out, mpz_srcptr a, mpz_srcptr b);
bool may_long_lcm(mpz_ptr out, mpz_srcptr a, mpz_srcptr b);

/* As mpz_invert, whose result goes to *exists. */
bool may_long_invert(mpz_ptr out, bool *exists, mpz_srcptr a, mpz_srcptr modulus);

/* For mpq_add, mpq_mul and the like. */
bool may_long_rational(may_mpq_binary_t *operate, mpq_ptr out, mpq_srcptr a, mpq_srcptr b);

/* For mpz_fac_ui and the like, and for mpz_pow_ui and the like, with about so many bits. */
bool may_long_of_word(void (*make)(mpz_ptr, unsigned long), mpz_ptr out, unsigned long n,
                      double bits);
bool may_long_with_word(void (*make)(mpz_ptr, mpz_srcptr, unsigned long), mpz_ptr out, mpz_srcptr a,
                        unsigned long n, double bits);

/* As mpz_get_str, mpz_set_str and their like in MPFR, in decimal and to the nearest. */
bool may_long_get_digits(char *digits, mpz_srcptr value);
bool may_long_set_digits(mpz_ptr out, const char *digits);
bool may_long_get_float_digits(char *digits, mpfr_exp_t *point, size_t count, mpfr_srcptr value);
bool may_long_set_float_digits(mpfr_ptr out, const char *text);

#endif

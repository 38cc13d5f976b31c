/* Arithmetic on integers, by GMP: residues, roots and digits. */
#include <math.h>
#include <stdlib.h>

#include "ntheory/ntheory.h"

enum {
    POWER_WORK_BITS = 30, /* of the exponent's length times the modulus's */
    MOST_DIGITS = 100000000
};

bool may_ntheory_check(may_t x, int64_t least, const char *role)
{
    if (may_integer_p(x) &&
        (least == MAY_ANY_INTEGER ||
         (may_is_small(x) ? may_small_value(x) >= least : may_number_sign(x) > 0))) {
        return true;
    }
    char wanted[128];
    snprintf(wanted, sizeof wanted, "%s is an integer", role);
    if (least != MAY_ANY_INTEGER) {
        snprintf(wanted, sizeof wanted, "%s is an integer from %ld up", role, (long)least);
    }
    may_refuse(wanted, x);
    return false;
}

bool may_ntheory_read(int64_t *out, may_t x, int64_t least, int64_t most, const char *role)
{
    if (!may_ntheory_check(x, least, role)) {
        return false;
    }
    *out = may_is_small(x) ? may_small_value(x) : INT64_MAX;
    return labs(*out) <= most ||
           MAY_FAIL(MAY_ERROR_LIMIT, "%s is at most 10^%.0f", role, log10((double)most));
}

may_t may_ntheory_take_fmpz(fmpz_t value, bool made)
{
    const may_t result = made ? may_from_fmpz(value) : NULL;
    fmpz_clear(value);
    return result;
}

/* ---- Residues ---- */

static void run_powm(const may_argument_t *x)
{
    mpz_powm(x[0].value, x[0].value, x[1].value, x[2].value);
}

may_t may_powermod(may_t base, may_t exponent, may_t modulus)
{
    if (!may_ntheory_check(base, MAY_ANY_INTEGER, "the base of powermod") ||
        !may_ntheory_check(exponent, MAY_ANY_INTEGER, "the exponent of powermod") ||
        !may_ntheory_check(modulus, 1, "a modulus")) {
        return NULL;
    }
    if (may_is_small(base) && may_is_small(exponent) && may_is_small(modulus) &&
        may_small_value(base) >= 0 && may_small_value(exponent) >= 0) {
        const ulong word = (ulong)may_small_value(modulus);
        return MAY_SMALL(
            n_powmod2((ulong)may_small_value(base) % word, may_small_value(exponent), word));
    }
    if ((double)may_number_bits(exponent) * (double)may_number_bits(modulus) >
        ldexp(1, POWER_WORK_BITS)) {
        return may_error_set(
            MAY_ERROR_LIMIT,
            "in powermod, the exponent's bits times the modulus's are at most 2^%d",
            POWER_WORK_BITS);
    }
    may_integer_view_t views[3];
    mpz_srcptr n = may_view_integer(&views[0], modulus);
    mpz_srcptr times = may_view_integer(&views[1], exponent);
    mpz_t power, natural;
    mpz_init(power);
    bool unit = true;
    if (!may_long_divide(mpz_mod, power, may_view_integer(&views[2], base), n) ||
        (mpz_sgn(times) < 0 && modulus != MAY_ONE && !may_long_invert(power, &unit, power, n))) {
        return may_take_mpz(power, false);
    }
    if (!unit) {
        mpz_clear(power);
        return may_error_set(MAY_ERROR_DIVISION,
                             "the number shares a factor with the modulus, so it has no inverse");
    }
    mpz_roinit_n(natural, mpz_limbs_read(times), (mp_size_t)mpz_size(times));
    const size_t limbs = mpz_size(n) + 4; /* the steps are many, so short ones count too */
    const may_estimate_t cost =
        may_cost_of_products(2 * (double)may_number_bits(exponent), limbs, limbs);
    return may_take_mpz(power, MAY_LONG_CALL(run_powm, cost, MAY_OUT(mpz, power),
                                             MAY_IN(mpz, natural), MAY_IN(mpz, n)));
}

may_t may_invmod(may_t a, may_t modulus)
{
    return may_ntheory_check(a, MAY_ANY_INTEGER, "the argument of invmod")
               ? may_powermod(a, MAY_MINUS_ONE, modulus)
               : NULL;
}

static void run_jacobi(const may_argument_t *x)
{
    *(int *)x[0].value = mpz_jacobi(x[1].value, x[2].value);
}

may_t may_jacobi(may_t a, may_t n)
{
    if (!may_ntheory_check(a, MAY_ANY_INTEGER, "the first argument of jacobi") ||
        !may_ntheory_check(n, 1, "the second argument of jacobi")) {
        return NULL;
    }
    may_integer_view_t views[2];
    mpz_srcptr below = may_view_integer(&views[0], n);
    if (!mpz_odd_p(below)) {
        return may_refuse("the second argument of jacobi is odd", n);
    }
    mpz_srcptr above = may_view_integer(&views[1], a);
    int symbol = 0;
    const bool found = MAY_LONG_CALL(run_jacobi, may_cost_of_gcd(mpz_size(above), mpz_size(below)),
                                     MAY_OUT_PLAIN(symbol), MAY_IN(mpz, above), MAY_IN(mpz, below));
    return found ? MAY_SMALL(symbol) : NULL;
}

/* Joins the second congruence to the first, and spends it. The last output says whether they agree.
 */
static void run_join(const may_argument_t *x)
{
    mpz_ptr residue = x[0].value;
    mpz_ptr modulus = x[1].value;
    mpz_ptr other = x[2].value;
    mpz_ptr step = x[3].value;
    bool *agree = x[4].value;
    mpz_t gcd, inverse;
    mpz_inits(gcd, inverse, NULL);
    mpz_gcdext(gcd, inverse, NULL, modulus, step);
    mpz_sub(other, other, residue);
    *agree = mpz_divisible_p(other, gcd);
    if (*agree) {
        mpz_divexact(other, other, gcd);
        mpz_divexact(step, step, gcd);
        mpz_mul(other, other, inverse);
        mpz_mod(other, other, step);
        mpz_addmul(residue, other, modulus);
        mpz_mul(modulus, modulus, step);
    }
    mpz_clears(gcd, inverse, NULL);
}

/* Sets a residue and a modulus that say what the congruences do. Halves keep the numbers balanced.
 */
static bool join_congruences(mpz_t residue, mpz_t modulus, const may_t *residues,
                             const may_t *moduli, size_t count)
{
    if (count == 1) {
        may_integer_view_t view;
        mpz_set(modulus, may_view_integer(&view, *moduli));
        return may_long_divide(mpz_mod, residue, may_view_integer(&view, *residues), modulus) &&
               may_spend(100 + mpz_size(modulus));
    }
    const size_t half = count / 2;
    mpz_t other, step;
    mpz_inits(other, step, NULL);
    bool agree = false;
    const bool joined =
        join_congruences(residue, modulus, residues, moduli, half) &&
        join_congruences(other, step, residues + half, moduli + half, count - half) &&
        may_check_integer_bits((double)(mpz_sizeinbase(modulus, 2) + mpz_sizeinbase(step, 2))) &&
        may_spend(1000 * mpz_size(step)) &&
        MAY_LONG_CALL(run_join, may_cost_of_gcd(mpz_size(modulus), mpz_size(step)),
                      MAY_OUT(mpz, residue), MAY_OUT(mpz, modulus), MAY_OUT(mpz, other),
                      MAY_OUT(mpz, step), MAY_OUT_PLAIN(agree));
    mpz_clears(other, step, NULL);
    return joined && (agree || MAY_FAIL(MAY_ERROR_ARGUMENT, "no integer has all these residues"));
}

may_t may_crt(may_t residues, may_t moduli)
{
    if (residues == NULL || moduli == NULL) {
        return NULL;
    }
    if (!may_list_p(residues) || !may_list_p(moduli) || residues->count != moduli->count) {
        return may_refuse("crt takes a list of residues and a list of as many moduli",
                          may_list_p(residues) ? moduli : residues);
    }
    for (size_t i = 0; i < moduli->count; i++) {
        if (!may_ntheory_check(residues->child[i], MAY_ANY_INTEGER, "a residue") ||
            !may_ntheory_check(moduli->child[i], 1, "a modulus")) {
            return NULL;
        }
    }
    mpz_t residue, modulus;
    mpz_inits(residue, modulus, NULL);
    const bool joined = moduli->count == 0 || join_congruences(residue, modulus, residues->child,
                                                               moduli->child, moduli->count);
    const may_t result = joined ? may_set_z(residue) : NULL;
    mpz_clears(residue, modulus, NULL);
    return result;
}

/* ---- Roots ---- */

static void take_root(mpz_ptr out, mpz_srcptr n, unsigned long order)
{
    mpz_root(out, n, order);
}

may_t may_iroot(may_t n, may_t order)
{
    if (!may_ntheory_check(order, 1, "the order of iroot")) {
        return NULL;
    }
    may_integer_view_t view;
    const bool odd = mpz_odd_p(may_view_integer(&view, order));
    if (!may_ntheory_check(n, odd ? MAY_ANY_INTEGER : 0,
                           odd ? "the argument of iroot" : "the argument of an even root")) {
        return NULL;
    }
    if (may_number_compare(order, MAY_SMALL(may_number_bits(n))) > 0) {
        return MAY_SMALL(may_number_sign(n));
    }
    mpz_t root;
    mpz_init(root);
    return may_take_mpz(root, may_long_with_word(take_root, root, may_view_integer(&view, n),
                                                 (unsigned long)may_small_value(order),
                                                 (double)may_number_bits(n)));
}

may_t may_isqrt(may_t n)
{
    return may_ntheory_check(n, 0, "the argument of isqrt") ? may_iroot(n, MAY_TWO) : NULL;
}

/* ---- Digits ---- */

static void run_split(const may_argument_t *x)
{
    mpz_tdiv_qr(x[0].value, x[1].value, x[1].value, x[2].value);
}

/* Appends the 2^level digits of n, but no leading zeros of the whole. It spends n. Power i is the
 * base to the 2^i. */
static bool append_digits(may_vector_t *digits, mpz_t n, mpz_t *powers, size_t level)
{
    if (digits->count == 0 && mpz_sgn(n) == 0) {
        return true;
    }
    if (level == 0) {
        return may_vector_push(digits, may_set_z(n));
    }
    mpz_t high;
    mpz_init(high);
    const size_t limbs = mpz_size(powers[level - 1]);
    const bool appended =
        MAY_LONG_CALL(run_split, may_cost_of_products(3, limbs, limbs), MAY_OUT(mpz, high),
                      MAY_OUT(mpz, n), MAY_IN(mpz, powers[level - 1])) &&
        may_spend(50 * (1 + mpz_size(n))) && append_digits(digits, high, powers, level - 1) &&
        append_digits(digits, n, powers, level - 1);
    mpz_clear(high);
    return appended;
}

may_t may_digits(may_t n, may_t base)
{
    if (!may_ntheory_check(n, MAY_ANY_INTEGER, "the argument of digits") ||
        !may_ntheory_check(base, 2, "the base of digits")) {
        return NULL;
    }
    const double length = may_is_small(base) ? log2((double)may_small_value(base))
                                             : (double)may_number_bits(base) - 1;
    if ((double)may_number_bits(n) / length > MOST_DIGITS) {
        return may_error_set(MAY_ERROR_LIMIT, "digits gives at most 10^8 of them");
    }
    may_mark_t mark;
    may_mark(mark);
    may_integer_view_t view;
    mpz_t rest, powers[64];
    mpz_init(rest);
    mpz_abs(rest, may_view_integer(&view, n));
    mpz_init_set(powers[0], may_view_integer(&view, base));
    size_t levels = 1;
    bool going = true;
    for (; going && 2 * (mpz_sizeinbase(powers[levels - 1], 2) - 1) < mpz_sizeinbase(rest, 2);
         levels++) {
        mpz_init(powers[levels]);
        going = may_long_mul(powers[levels], powers[levels - 1], powers[levels - 1]);
    }
    may_vector_t digits;
    may_vector_init(&digits);
    const bool found = going && (n == MAY_ZERO ? may_vector_push(&digits, n)
                                               : append_digits(&digits, rest, powers, levels));
    const may_t list = found ? may_list(digits.count, digits.items) : NULL;
    may_vector_clear(&digits);
    mpz_clear(rest);
    while (levels > 0) {
        mpz_clear(powers[--levels]);
    }
    return may_keep(mark, list);
}

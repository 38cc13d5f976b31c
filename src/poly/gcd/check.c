/* A test of divisibility that costs one pass over the terms.
 *
 * The divisor's top coefficient in t is a monomial times an integer, so the pseudo-remainder R is a
 * polynomial in t and the variables, which is 0 just if it divides. With n steps of the division, R
 * has degree at most (n + 1) D, and a coefficient other than 0 of at most H = (n + 1) (h + log2 T +
 * 1) bits, where D, h and T bound the degrees, heights and lengths. There are over 2^43 primes of
 * 50 bits, of which at most H / 49 divide that coefficient. Modulo any other, R vanishes at a share
 * of at most (n + 1) D / (2^49 - 1) of the points (Schwartz 1980, Zippel 1979). */
#include <math.h>

#include "poly/gcd/images.h"

static void draw_prime(may_prime_t *prime, uint64_t *seed)
{
    may_integer_view_t view;
    do {
        prime->modulus = may_next_random(seed) >> 14 | UINT64_C(1) << 49 | 1;
    } while (mpz_probab_prime_p(may_view_small(&view, (int64_t)prime->modulus), 25) == 0);
    may_prime_init(prime, prime->modulus);
}

static bool leaves_no_remainder(uint64_t *a, size_t a_length, const uint64_t *b, size_t b_length,
                                const may_prime_t *prime)
{
    const uint64_t inverse = may_mod_inverse(b[0], prime);
    for (size_t i = 0; i < a_length; i++) {
        const uint64_t factor = may_mod_mul(a[i], inverse, prime);
        if (factor != 0 && i + b_length > a_length) {
            return false;
        }
        for (size_t j = 1; factor != 0 && j < b_length; j++) {
            a[i + j] = may_mod_sub(a[i + j], may_mod_mul(factor, b[j], prime), prime);
        }
    }
    return true;
}

/* A bound, which needs no pass over the terms if all are words. */
static uint64_t rough_height_bits(const may_graded_t *a)
{
    return a->shared == NULL && a->poly->limb_count == 0 ? 62 : may_graded_height_bits(a);
}

/* The bits of certainty that one trial gives. The divisor's top coefficient may also vanish, and
 * such a trial is not counted; that at most doubles the chance for the others. */
static double bits_of_trial(const may_graded_t *dividend, const may_graded_t *divisor,
                            const may_prime_t *field)
{
    const may_poly_t *b = divisor->poly;
    const double steps = (double)dividend->length + 1;
    const double degree = (double)MAY_MAX(dividend->degree, divisor->degree);
    if (field != NULL) {
        return -log2(steps * degree / (double)(field->modulus - 1));
    }
    const double height = (double)MAY_MAX(rough_height_bits(dividend), may_poly_height_bits(b)) +
                          log2((double)(dividend->terms + b->length)) + 1;
    return -log2(steps * (height / 49 * 0x1p-43 + degree * 0x1p-48)) - 1;
}

bool may_gcd_check(bool *divides, const may_graded_t *dividend, const may_graded_t *divisor,
                   const may_prime_t *field, uint64_t *seed)
{
    const uint32_t variables = dividend->poly->layout.variables;
    const double bits = bits_of_trial(dividend, divisor, field);
    may_prime_t *drawn = may_allocate(1, sizeof *drawn);
    const may_prime_t *prime = field != NULL ? field : drawn;
    uint64_t *a = may_allocate(dividend->length + divisor->length + variables, sizeof *a);
    bool going = drawn != NULL && a != NULL;
    *divides = bits >= 1;
    for (double certainty = 0; going && *divides && certainty <= 64;) {
        uint64_t *b = a + dividend->length;
        uint64_t *point = b + divisor->length;
        if (field == NULL) {
            draw_prime(drawn, seed);
        }
        may_random_point(point, variables, seed, prime);
        going = may_graded_image(a, dividend, point, prime) &&
                may_graded_image(b, divisor, point, prime) &&
                may_spend(2 * dividend->length * divisor->length);
        if (going && b[0] != 0) {
            *divides = leaves_no_remainder(a, dividend->length, b, divisor->length, prime);
            certainty += bits;
        }
    }
    may_free(drawn);
    may_free(a);
    return going;
}

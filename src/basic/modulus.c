/* The thread's modulus, and expanding modulo it.
 *
 * A thread holds it as a 32-bit code beside its precision. A small modulus is its own code. A large
 * one is pinned in a table until the engine ends, so that no task has to keep it alive. */
#include <math.h>

#include "basic/basic.h"
#include "expr/number/number.h"
#include "expr/packed/listing.h"
#include "poly/core/fmpz.h"
#include "runtime/long_gmp.h"

#define FIRST_LARGE (UINT32_C(1) << 31)

enum {
    MOST_TERMS_BITS = 32,   /* of the number of terms that a power is heading for */
    TELLING_TERMS = 1 << 14 /* from here on, its growth so far tells that */
};

static bool table_ready;
static may_vector_t large_moduli;
static may_map_t codes;

static void end_table(void)
{
    if (table_ready) {
        may_vector_clear(&large_moduli);
        may_map_clear(&codes);
    }
    table_ready = false;
}

/* 0 means failure. */
static uint32_t encode_large(may_t modulus)
{
    may_at_kernel_end(end_table);
    if (may_pin(modulus) == NULL) {
        return 0;
    }
    may_lock_tables();
    if (!table_ready) {
        may_vector_init(&large_moduli);
        may_map_init(&codes);
        table_ready = true;
    }
    may_entry_t *entry =
        may_vector_reserve(&large_moduli, 1) ? may_map_enter(&codes, modulus) : NULL;
    const bool first = entry != NULL && entry->value == 0;
    if (first) {
        entry->value = FIRST_LARGE + large_moduli.count;
        may_vector_push(&large_moduli, modulus);
    }
    const uint32_t code = entry != NULL ? (uint32_t)entry->value : 0;
    may_unlock_tables();
    if (!first) {
        may_unpin(modulus);
    }
    return code;
}

may_t may_modulus(void)
{
    const uint32_t code = may_current != NULL ? may_current->modulus : 0;
    if (code < FIRST_LARGE) {
        return MAY_SMALL(code);
    }
    may_lock_tables();
    const may_t modulus = large_moduli.items[code - FIRST_LARGE];
    may_unlock_tables();
    return modulus;
}

may_t may_kernel_intmod(may_t modulus)
{
    if (modulus == NULL || may_thread() == NULL) {
        return NULL;
    }
    if (!may_integer_p(modulus) || may_number_sign(modulus) < 0 || modulus == MAY_ONE) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "a modulus is an integer from 2 up, or 0 for none");
    }
    const may_t previous = may_modulus();
    const bool small = may_is_small(modulus) && may_small_value(modulus) < FIRST_LARGE;
    const uint32_t code = small ? (uint32_t)may_small_value(modulus) : encode_large(modulus);
    if (!small && code == 0) {
        return NULL;
    }
    may_current->modulus = code;
    return previous;
}

uint32_t may_modulus_suspend(void)
{
    const uint32_t code = may_current != NULL ? may_current->modulus : 0;
    if (code != 0) {
        may_current->modulus = 0;
    }
    return code;
}

void may_modulus_resume(uint32_t suspended)
{
    if (suspended != 0) {
        may_current->modulus = suspended;
    }
}

/* ---- What each public function and command does under it ---- */

/* These compute with residues, or run code of the user's that may. */
static const char *const honouring[] = {
    "expand",      "degree",        "ldegree",       "coeff",
    "collect",     "normal",        "numer",         "denom",
    "rationalize", "partfrac",      "gcd",           "lcm",
    "divexact",    "icontent",      "content",       "quo",
    "rem",         "gcdex",         "resultant",     "discriminant",
    "factor",      "factor_over",   "sqrfree",       "det",
    "charpoly",    "matrix_pow",    "kernel_intmod", "parse_str",
    "script_run",  "matrix_div",    "coeffs",        "monomials",
    "parse_in",    "script_run_in", "parse",         "inverse",
    "rank",        "nullspace",     "solve",         "groebner",
    "reduce",      "eliminate",     "rref",          "matrix_function",
    NULL};

/* These would give complex numbers, and no residues. All others ignore the modulus. */
static const char *const refusing[] = {
    "nroots",      "nsolve",       "nsolve_all", "solutions", "solve_in_radicals", "minpoly",
    "eigenvalues", "eigenvectors", "jordan",     "matfun",    "cpartfrac",         NULL};

static bool is_among(const char *name, const char *const *names)
{
    while (*names != NULL && strcmp(*names, name) != 0) {
        names++;
    }
    return *names != NULL;
}

bool may_modulus_enter(uint32_t *suspended, const char *name)
{
    *suspended = 0;
    if (may_current == NULL || may_current->modulus == 0 || is_among(name, honouring)) {
        return true;
    }
    if (is_among(name, refusing)) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "%s cannot be used under a modulus", name);
    }
    *suspended = may_modulus_suspend();
    return true;
}

/* ---- Expanding ---- */

typedef struct {
    may_walk_t walk;
    may_t modulus;
} reduction_t;

/* The residue nearest to zero, in one of the two integers. */
static mpz_srcptr symmetric(mpz_t value, mpz_t other, mpz_srcptr modulus)
{
    mpz_mod(value, value, modulus);
    mpz_sub(other, value, modulus);
    return mpz_cmpabs(value, other) <= 0 ? value : other;
}

static may_t residue(may_t number, may_t modulus)
{
    if (may_has(number, MAY_FLAG_INEXACT)) {
        return may_error_set(MAY_ERROR_ARGUMENT, "a float has no residue");
    }
    if (may_is(number, MAY_NODE_COMPLEX)) {
        const may_t real = residue(number->child[0], modulus);
        const may_t imaginary = real != NULL ? residue(number->child[1], modulus) : NULL;
        return imaginary != NULL ? may_complex(real, imaginary) : NULL;
    }
    may_integer_view_t views[2];
    mpz_srcptr n = may_view_integer(&views[0], modulus);
    mpz_t value, other;
    mpz_inits(value, other, NULL);
    bool unit = false;
    const bool found =
        may_long_invert(value, &unit, may_view_integer(&views[1], may_denominator(number)), n) &&
        (unit || MAY_FAIL(MAY_ERROR_DIVISION, "a denominator has no inverse modulo that number")) &&
        may_long_mul(value, value, may_view_integer(&views[1], may_numerator(number))) &&
        may_long_divide(mpz_mod, value, value, n);
    const may_t result = found ? may_set_z(symmetric(value, other, n)) : NULL;
    mpz_clears(value, other, NULL);
    return result;
}

static may_t reduce_term(may_t *number, size_t index, void *data)
{
    const may_t *operands = data;
    may_t term[2];
    return may_term_at(term, operands[0], index) &&
                   (*number = residue(term[1], operands[1])) != NULL
               ? term[0]
               : NULL;
}

static bool is_reduced(may_t packed, may_t modulus)
{
    const may_poly_t *poly = may_packed_poly(packed);
    if (!may_is_small(modulus) || poly->limb_count > 0 ||
        packed->child[packed->count - 1] != MAY_ONE) {
        return false;
    }
    const uint64_t n = (uint64_t)may_small_value(modulus);
    size_t index = 0;
    while (index < poly->length &&
           (uint64_t)((int64_t)may_poly_word(poly, index) >> 1) + (n - 1) / 2 < n) {
        index++;
    }
    return index == poly->length;
}

static may_t reduce_packed(may_t x, may_t modulus)
{
    if (is_reduced(x, modulus)) {
        return may_push_root(x);
    }
    const may_t inverse = residue(may_number_div(MAY_ONE, x->child[x->count - 1]), modulus);
    may_integer_view_t views[2];
    may_frame_t frame;
    may_poly_t reduced;
    may_frame_init(&frame);
    may_t sum = NULL;
    if (inverse != NULL && may_frame_borrow(&frame, x) &&
        may_poly_residues(&reduced, may_packed_poly(x), may_view_integer(&views[0], inverse),
                          may_view_integer(&views[1], modulus))) {
        may_frame_take(&frame, &reduced);
        mpq_set_ui(frame.scale, 1, 1);
        sum = may_from_frame(x->child, &frame);
    }
    may_frame_clear(&frame);
    return sum;
}

/* Of an expanded expression. */
static may_t reduce(may_t x, may_t modulus)
{
    if (x == NULL || may_is(x, MAY_NODE_PACKED)) {
        return x != NULL ? reduce_packed(x, modulus) : NULL;
    }
    return x == MAY_ZERO ? x
                         : may_fold_operands(may_nterms(x), MAY_TERM_GRAIN, false, reduce_term,
                                             (may_t[]){x, modulus});
}

/* Whether a power that has grown from `first` to `terms` in so many steps may take the rest. */
static bool check_growth(may_t first, may_t power, size_t steps, size_t steps_left)
{
    const double terms = (double)may_nterms(power);
    const double growth = log2(terms / (double)may_nterms(first)) / (double)steps;
    return terms <= TELLING_TERMS || log2(terms) + growth * (double)steps_left <= MOST_TERMS_BITS ||
           MAY_FAIL(MAY_ERROR_LIMIT, "a power under a modulus is heading for over 2^32 terms");
}

static may_t power_by_squaring(may_t base, may_t natural, may_t modulus)
{
    may_integer_view_t view;
    mpz_srcptr exponent = may_view_integer(&view, natural);
    may_mark_t mark;
    may_mark(mark);
    may_t result = base;
    const size_t squarings = mpz_sizeinbase(exponent, 2) - 1;
    for (size_t bit = squarings; bit-- > 0 && result != NULL;) {
        if (!check_growth(base, result, squarings - bit, bit + 1)) {
            return NULL;
        }
        result = reduce(may_expanded_product(result, result), modulus);
        if (mpz_tstbit(exponent, bit)) {
            result = reduce(may_expanded_product(result, base), modulus);
        }
        result = may_keep(mark, result);
    }
    return result;
}

/* ---- Frobenius: modulo a prime p, the p-th power of a sum is the sum of its terms' ---- */

static may_t raise_term(may_t *number, size_t index, void *data)
{
    const may_t *operands = data;
    may_t term[2];
    if (!may_term_at(term, operands[0], index)) {
        return NULL;
    }
    const may_t imaginary =
        may_number_mul(may_imaginary_part(term[1]), may_number_pow(may_i(), operands[1]));
    *number = may_number_add(may_real_part(term[1]), imaginary);
    return *number != NULL ? may_pow(term[0], operands[1]) : NULL;
}

/* MAY_STAYS if the exponents would not stay packed. */
static may_t raise_packed(may_t x, int64_t prime)
{
    const uint32_t variables = may_packed_variables(x);
    const may_poly_t *poly = may_packed_poly(x);
    double degree = (double)may_poly_degree(poly);
    for (uint32_t v = 0; v < variables; v++) {
        degree -= (double)may_packed_offsets(x)[v];
    }
    if (degree * (double)prime >= (double)MAY_PACKED_EXPONENT) {
        return MAY_STAYS;
    }
    int64_t *rows = may_allocate_zeroed(variables + 1, variables * sizeof *rows);
    may_frame_t frame;
    may_frame_init(&frame);
    const bool ready = rows != NULL && may_frame_borrow(&frame, x);
    for (uint32_t v = 0; ready && v < variables; v++) {
        rows[v * variables + v] = prime;
        frame.offsets[v] *= prime;
    }
    may_poly_t raised;
    may_t sum = NULL;
    if (ready && may_poly_substitute(&raised, poly, variables, rows,
                                     may_poly_degree(poly) * (uint64_t)prime)) {
        may_frame_take(&frame, &raised);
        sum = may_from_frame(x->child, &frame);
    }
    may_frame_clear(&frame);
    may_free(rows);
    return sum;
}

/* x is reduced, and its generators are free. */
static may_t frobenius(may_t x, may_t prime)
{
    const may_t sum =
        may_is(x, MAY_NODE_PACKED) ? raise_packed(x, may_small_value(prime)) : MAY_STAYS;
    return sum != MAY_STAYS ? sum
                            : reduce(may_fold_operands(may_nterms(x), MAY_TERM_GRAIN, false,
                                                       raise_term, (may_t[]){x, prime}),
                                     prime);
}

/* By Horner's rule on the exponent's digits to the base p. */
static may_t power_by_digits(may_t base, may_t natural, may_t prime)
{
    may_integer_view_t view;
    mpz_t rest;
    mpz_init_set(rest, may_view_integer(&view, natural));
    may_vector_t digits;
    may_vector_init(&digits);
    size_t nonzero = 0;
    bool going = true;
    while (going && mpz_sgn(rest) > 0) {
        const unsigned long digit =
            mpz_fdiv_q_ui(rest, rest, (unsigned long)may_small_value(prime));
        nonzero += digit != 0;
        going = may_spend(mpz_size(rest)) && may_vector_push(&digits, MAY_SMALL(digit));
    }
    mpz_clear(rest);
    may_mark_t mark;
    may_mark(mark);
    may_t result = going ? MAY_ONE : NULL;
    for (size_t done = 0; result != NULL && digits.count > 0;) {
        const may_t digit = digits.items[--digits.count];
        result = done == 0 || check_growth(base, result, done, nonzero - done)
                     ? frobenius(result, prime)
                     : NULL;
        if (result != NULL && digit != MAY_ZERO) {
            result =
                reduce(may_expanded_product(result, power_by_squaring(base, digit, prime)), prime);
            done++;
        }
        result = may_keep(mark, result);
    }
    may_vector_clear(&digits);
    return result;
}

static may_t power(may_t base, may_t natural, may_t modulus)
{
    if (base == NULL || !may_is_small(modulus) || may_number_compare(natural, modulus) < 0) {
        return power_by_squaring(base, natural, modulus);
    }
    may_use_caches();
    may_ring_t ring;
    may_ring_init(&ring, MAY_RING_WIDE);
    const bool gathered = may_ring_gather(&ring, base);
    const bool by_digits = ring.fits && may_only_numbers_interact(&ring) &&
                           n_is_prime((ulong)may_small_value(modulus));
    may_ring_clear(&ring);
    return gathered ? (by_digits ? power_by_digits : power_by_squaring)(base, natural, modulus)
                    : NULL;
}

/* ---- The walk ---- */

/* Arguments, exponents and denominators are not coefficients, and are expanded exactly. */
static may_t expand_term(may_walk_t *walk, may_t x)
{
    const may_t modulus = ((reduction_t *)walk)->modulus;
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(x), spare);
    may_mark_t mark;
    may_mark(mark);
    may_t product = residue(may_coefficient_of(x), modulus);
    for (size_t i = 0; product != NULL && i < 2 * factors.count; i += 2) {
        const may_t base = factors.items[i];
        const may_t exponent = factors.items[i + 1];
        const bool raised =
            may_is_sum(base) && may_integer_p(exponent) && may_number_sign(exponent) > 0;
        const may_t factor = raised ? power(may_walk(walk, base), exponent, modulus)
                                    : may_expand_exactly(may_pow(base, exponent));
        product = may_keep(mark, raised && product == MAY_ONE
                                     ? factor
                                     : reduce(may_expanded_product(product, factor), modulus));
    }
    return product;
}

static may_t expand_operand(may_t *number, size_t index, void *data)
{
    const may_step_t *step = data;
    may_t term[2];
    if (!may_term_at(term, step->x, index)) {
        return NULL;
    }
    *number = term[1];
    return may_walk(step->walk, term[0]);
}

static may_t expand_item(may_t x, void *walk)
{
    return may_walk(walk, x);
}

static may_t visit(may_walk_t *walk, may_t x)
{
    const may_t modulus = ((reduction_t *)walk)->modulus;
    if (!may_is_operand(x)) {
        return may_map(x, expand_item, walk);
    }
    if (may_has(x, MAY_FLAG_INFINITE)) {
        return may_error_set(MAY_ERROR_ARGUMENT, "inf has no residue");
    }
    if (!may_has(x, MAY_FLAG_UNEXPANDED)) {
        return reduce(x, modulus);
    }
    return may_is_sum(x) ? reduce(may_fold_operands(may_nterms(x), MAY_TERM_GRAIN, false,
                                                    expand_operand, &(may_step_t){walk, x}),
                                  modulus)
                         : expand_term(walk, x);
}

may_t may_smod(may_t x, may_t n)
{
    if (!may_integer_p(n) || may_number_sign(n) <= 0) {
        return n != NULL ? may_error_set(MAY_ERROR_ARGUMENT, "smod needs a positive integer")
                         : NULL;
    }
    reduction_t reduction = {.modulus = n};
    may_walk_init(&reduction.walk, visit);
    return may_walk_once(&reduction.walk, x);
}

may_t may_expand(may_t x)
{
    const may_t modulus = may_modulus();
    return modulus == MAY_ZERO ? may_expand_exactly(x) : may_smod(x, modulus);
}

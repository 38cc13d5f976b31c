/* Powers: the cheapest, by estimate, of the multinomial theorem, the recurrence, and a power of
 * half the exponent that is then squared, or multiplied by the base again and again. */
#include "poly/pow/pow.h"

#include <math.h>

#include "kernel/ntt/cost.h"
#include "poly/core/linear.h"
#include "poly/mul/mul.h"

enum {
    MOST_REDUNDANCY = 4, /* multinomial terms for each of the result, since all are held at once */
    TINY_LENGTH = 6,     /* a square is a plain product up to here, */
    SHORT_LIMBS = 4      /* and past this many limbs for each term */
};

typedef enum {
    BY_MULTINOMIAL,
    BY_RECURRENCE,
    BY_SQUARING,
    BY_STEPS,
    METHOD_COUNT
} method_t;

typedef struct {
    const may_poly_t *a;
    may_product_shape_t square; /* of a * a */
    may_product_shape_t scaled; /* room for the shape of the square of a power */
    double bits;                /* that the coefficients gain with each factor */
    double words;
} base_t;

/* ---- Costs ---- */

static double count_ways(const base_t *base, double n)
{
    return may_choices(n + (double)base->a->length - 1, n);
}

static double count_terms(const base_t *base, double n)
{
    return fmin(count_ways(base, n), may_power_room(&base->square, n));
}

static double sparse_cost(const base_t *base, double pairs, double terms, double a_bits,
                          double b_bits)
{
    const bool in_arrays = fmax(a_bits, b_bits) <= 63;
    const double pair = in_arrays ? may_price(MAY_COST_CELL_3)
                                  : may_price(MAY_COST_HASH_PAIR) + may_dot_cost(a_bits, b_bits);
    const double words = base->words + 1 + (a_bits + b_bits) / 64;
    return 2 * may_price(MAY_COST_ARRAY_JOB) + pairs * pair +
           terms * (may_price(MAY_COST_HASH_TERM) + words * may_price(MAY_COST_RESULT_WORD));
}

static double squaring_cost(base_t *base, uint64_t half)
{
    const double terms = count_terms(base, (double)half);
    const double bits = (double)half * base->bits + 1;
    const double sparse =
        sparse_cost(base, terms * terms / 2, count_terms(base, 2 * (double)half), bits, bits);
    if (terms > 1e12 || bits > 1e9) {
        return sparse;
    }
    const may_operand_shape_t *own = &base->square.a;
    may_operand_shape_t *power = &base->scaled.a;
    for (uint32_t v = 0; v < base->square.variables; v++) {
        power->lowest[v] = own->lowest[v] * half;
        power->highest[v] = own->highest[v] * half;
    }
    *power = (may_operand_shape_t){.length = (size_t)terms,
                                   .lowest_degree = own->lowest_degree * half,
                                   .highest_degree = own->highest_degree * half,
                                   .lowest = power->lowest,
                                   .highest = power->highest,
                                   .largest_bits = (uint64_t)bits,
                                   .total_bits = (uint64_t)fmin(0.75 * bits * terms, 1e18),
                                   .norm_bits = bits};
    base->scaled.b = *power;
    base->scaled.product_bits = 2 * (uint64_t)bits + 1;
    return fmin(sparse, may_dense_cost(&base->scaled));
}

static double cheapest(method_t *method, base_t *base, uint64_t exponent)
{
    const double n = (double)exponent;
    const double length = (double)base->a->length;
    const double own_bits = (double)base->square.a.total_bits / length;
    const double bits = 0.75 * n * base->bits;
    const double ways = count_ways(base, n);
    const double terms = count_terms(base, n);
    const double threads = (double)may_thread_count();
    const double short_product = may_dot_cost(bits, own_bits);
    const double step = sparse_cost(base, length * count_terms(base, 0.75 * n),
                                    count_terms(base, 0.75 * n), 0.75 * bits, own_bits);
    const uint64_t half = exponent / 2;
    const double half_cost = half > 1 ? cheapest(method, base, half) : 0;
    double costs[METHOD_COUNT];
    costs[BY_MULTINOMIAL] = ways <= MOST_REDUNDANCY * terms && exponent > 2
                                ? 2000 + ways * (100 + 10 * base->words + 5 * short_product)
                                : INFINITY;
    costs[BY_RECURRENCE] = INFINITY;
    if (exponent > 2 && may_recurrence_applies(base->a, exponent)) {
        const double pair = 8 + 4 * log2(length) + 2 * base->words + short_product;
        /* A long job could have had all the threads. */
        costs[BY_RECURRENCE] = terms * ((length - 1) * pair + 40 + 2 * short_product);
        costs[BY_RECURRENCE] *= fmax(1, fmin(0.7 * threads, costs[BY_RECURRENCE] / 1e6));
    }
    costs[BY_SQUARING] = half_cost + squaring_cost(base, half) + (exponent % 2 == 1 ? step : 0);
    costs[BY_STEPS] = half > 1 ? half_cost + (double)(exponent - half) * step : INFINITY;
    *method = BY_SQUARING;
    for (method_t other = 0; other < METHOD_COUNT; other++) {
        *method = costs[other] < costs[*method] ? other : *method;
    }
    return costs[*method];
}

/* ---- Powering ---- */

/* Replaces the power, even on failure, by its product with a factor, which may be itself. */
static bool multiply_into(may_poly_t *power, const may_poly_t *factor)
{
    may_poly_t product;
    const bool done = may_poly_mul(&product, power, factor);
    may_poly_replace(power, &product);
    return done;
}

static bool raise_base(may_poly_t *out, base_t *base, uint64_t exponent)
{
    if (exponent == 1) {
        return may_poly_copy(out, base->a);
    }
    method_t method;
    cheapest(&method, base, exponent);
    if (method == BY_MULTINOMIAL) {
        return may_poly_pow_multinomial(out, base->a, exponent);
    }
    if (method == BY_RECURRENCE) {
        return may_poly_pow_recurrence(out, base->a, exponent);
    }
    const bool squares = method == BY_SQUARING;
    bool done = raise_base(out, base, exponent / 2) && (!squares || multiply_into(out, out));
    for (uint64_t reached = exponent / 2 << squares; done && reached < exponent; reached++) {
        done = multiply_into(out, base->a);
    }
    return done;
}

static bool raise_term(may_poly_t *out, const may_poly_t *a, uint64_t exponent)
{
    may_poly_t term;
    may_integer_view_t view;
    mpz_t coefficient;
    mpz_init(coefficient);
    bool done = may_poly_repack(&term, a, out->layout) &&
                may_integer_power(coefficient, may_poly_coefficient(&view, a, 0), exponent);
    for (size_t word = 0; done && word < out->layout.words; word++) {
        term.terms[word] *= exponent;
    }
    done = done && may_poly_push(out, term.terms, coefficient);
    may_poly_clear(&term);
    mpz_clear(coefficient);
    return may_poly_keep_if(out, done);
}

static bool raise_measured(may_poly_t *out, base_t *base, uint64_t exponent)
{
    const may_poly_t *a = base->a;
    if (!may_check_power(a, exponent, &base->square)) {
        return false;
    }
    if (may_multinomial_is_ordered(a)) {
        return may_poly_pow_multinomial(out, a, exponent);
    }
    if (!may_product_shape_init(&base->scaled, a, a)) {
        return false;
    }
    /* The sum of the magnitudes is at most the norm times the root of the length. */
    base->bits = base->square.a.norm_bits + log2((double)a->length) / 2;
    const bool done = raise_base(out, base, exponent);
    may_product_shape_clear(&base->scaled);
    return done;
}

bool may_poly_pow(may_poly_t *out, const may_poly_t *a, uint64_t exponent)
{
    may_poly_init(out, a->layout.variables, 0);
    if (!may_check_degree((may_u128)may_poly_degree(a) * exponent)) {
        return false;
    }
    if (exponent == 0) {
        if (!may_poly_reserve(out, 1, 0)) {
            return false;
        }
        memset(out->terms, 0, out->layout.words * sizeof *out->terms);
        may_emit_word(out, may_small_word(1));
        return true;
    }
    if (exponent == 1 || a->length == 0) {
        return may_poly_copy(out, a);
    }
    may_poly_init(out, a->layout.variables, may_poly_degree(a) * exponent);
    if (a->length == 1) {
        return raise_term(out, a, exponent);
    }
    if (exponent == 2 && (a->length <= TINY_LENGTH || a->limb_count > SHORT_LIMBS * a->length ||
                          !may_multinomial_is_ordered(a))) {
        return may_poly_mul(out, a, a);
    }
    base_t base = {.a = a, .words = out->layout.words};
    if (!may_product_shape_init(&base.square, a, a)) {
        return false;
    }
    const bool done = raise_measured(out, &base, exponent);
    may_product_shape_clear(&base.square);
    return done;
}

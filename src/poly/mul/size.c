/* The sizes of products and powers: bounds from above, which choose kernels, and estimates from
 * below, which refuse a result that cannot fit. */
#include <math.h>

#include "poly/core/linear.h"
#include "poly/mul/mul.h"

enum {
    SAMPLES = 24,
    DISCARDED_SAMPLES = 6, /* the highest, so that luck does not raise the estimate */
    PRIME = 2147483647
};

double may_choices(double n, double k)
{
    const double fewer = MAY_MIN(k, n - k);
    double value = 1;
    /* Each factor is at least 2, so this ends soon. */
    for (uint32_t step = 1; step <= fewer && value < INFINITY; step++) {
        value *= (n - fewer + step) / step;
    }
    return value;
}

double may_power_room(const may_product_shape_t *shape, double factors)
{
    const double scale = factors / 2;
    double box = 1;
    double widest = 1;
    double axes = 0;
    uint64_t free_degree = shape->a.highest_degree + shape->b.highest_degree;
    uint64_t least_stride = UINT64_MAX;
    for (uint32_t v = 0; v < shape->variables; v++) {
        free_degree -= shape->a.lowest[v] + shape->b.lowest[v];
        if (shape->a.highest[v] > shape->a.lowest[v] || shape->b.highest[v] > shape->b.lowest[v]) {
            const double extent = (double)(may_product_extent(shape, v) - 1) * scale + 1;
            box *= extent;
            widest = MAY_MAX(widest, extent);
            least_stride = MAY_MIN(least_stride, shape->stride[v]);
            axes++;
        }
    }
    const double degrees = (double)(may_product_degree_extent(shape) - 1) * scale + 1;
    const double top = (double)free_degree * scale / (double)least_stride;
    const double simplex = may_choices(top + axes, axes);
    const double layers = degrees * may_choices(top + axes - 1, axes - 1);
    return fmin(fmin(box, box / widest * degrees), fmin(simplex, layers));
}

/* ---- Products ----
 *
 * A random pair lands on a monomial that m pairs reach with chance m / pairs. So pairs / m times
 * the size of that term, which is 0 if it cancels, is an unbiased estimate of the result's size. */

typedef struct {
    const may_band_t *band;
    const may_stretches_t *rows;
    double words[SAMPLES];
} sampling_t;

static uint64_t residue(const may_poly_t *a, size_t index)
{
    may_integer_view_t view;
    return mpz_fdiv_ui(may_poly_coefficient(&view, a, index), PRIME);
}

static bool sample_term(size_t sample, void *data)
{
    sampling_t *sampling = data;
    const may_band_t *band = sampling->band;
    const size_t words = band->a->layout.words;
    uint64_t *monomial = may_allocate(2 * words, sizeof *monomial);
    if (monomial == NULL) {
        return false;
    }
    size_t pair = may_hash_mix(SAMPLES, may_hash_mix(0, sample)) % sampling->rows->pairs;
    const may_stretch_t *stretch = sampling->rows->at;
    for (; pair >= stretch->end - stretch->begin; stretch++) {
        pair -= stretch->end - stretch->begin;
    }
    may_monomial_add(monomial, may_poly_term(band->a, stretch->row),
                     may_poly_term(band->b, stretch->begin + pair), words);
    uint64_t sum = 0;
    size_t reached = 0;
    size_t limbs = 0;
    for (size_t row = 0, edge = band->b->length; row < band->a->length; row++) {
        edge = may_band_edge(may_poly_term(band->a, row), band->b, edge, monomial);
        if (edge == 0) {
            break;
        }
        may_monomial_add(monomial + words, may_poly_term(band->a, row),
                         may_poly_term(band->b, edge - 1), words);
        if (may_monomial_compare(monomial, monomial + words, words) == 0) {
            sum = (sum + residue(band->a, row) * residue(band->b, edge - 1)) % PRIME;
            limbs = may_word_size(may_poly_word(band->a, row)) +
                    may_word_size(may_poly_word(band->b, edge - 1));
            reached++;
        }
    }
    /* A sum may be much shorter than its products. */
    limbs = (limbs - (limbs > 0)) / (reached > 1 ? 4 : 1);
    sampling->words[sample] = sum == 0 ? 0 : (double)(words + 1 + limbs) / (double)reached;
    may_free(monomial);
    return true;
}

static double trimmed_mean(double *values)
{
    for (size_t discarded = 0; discarded < DISCARDED_SAMPLES; discarded++) {
        double *highest = values;
        for (double *value = values; value < values + SAMPLES; value++) {
            highest = *value > *highest ? value : highest;
        }
        *highest = 0;
    }
    double sum = 0;
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        sum += values[sample];
    }
    return sum / SAMPLES;
}

bool may_product_bytes(double *bytes, const may_mul_job_t *product)
{
    may_stretches_t rows;
    sampling_t sampling = {&product->band, &rows, {0}};
    const bool sampled = may_stretches_init(&rows, &product->band) &&
                         may_parallel_for(SAMPLES, sample_term, &sampling);
    may_stretches_clear(&rows);
    *bytes = sampled ? trimmed_mean(sampling.words) * (double)rows.pairs * sizeof(uint64_t) : 0;
    return sampled;
}

bool may_check_product(const may_mul_job_t *product)
{
    const may_product_shape_t *shape = product->shape;
    if (!may_check_integer_bits((double)(shape->a.largest_bits + shape->b.largest_bits - 1))) {
        return false;
    }
    double bytes = product->terms * (double)(may_term_words(product) + 1) * sizeof(uint64_t);
    return may_bytes_fit(bytes) || (may_product_bytes(&bytes, product) && may_check_bytes(bytes));
}

/* ---- Powers ----
 *
 * If r + 1 of a's monomials are affinely independent, their products alone are C(n + r, r)
 * monomials of the n-th power. Other terms could cancel some of those, but add more. */

static uint64_t subtract_multiple(uint64_t value, uint64_t keep, uint64_t other, uint64_t factor)
{
    return (value * keep + other * (PRIME - factor)) % PRIME;
}

/* The rank modulo a prime of the differences of a's exponents, which is at most the true rank.
 * It stops at `most`. The rows have room for most + 2 vectors, each with its pivot after it. */
static size_t eliminate(uint64_t *rows, const may_poly_t *a, size_t most)
{
    const size_t count = a->layout.variables;
    uint64_t *origin = rows + (most + 1) * (count + 1);
    may_layout_unpack(a->layout, origin, a->terms);
    size_t rank = 0;
    for (size_t index = 1; index < a->length && rank < most; index++) {
        uint64_t *row = rows + rank * (count + 1);
        may_layout_unpack(a->layout, row, may_poly_term(a, index));
        for (size_t v = 0; v < count; v++) {
            row[v] = subtract_multiple(row[v] % PRIME, 1, origin[v] % PRIME, 1);
        }
        for (const uint64_t *known = rows; known < row; known += count + 1) {
            const uint64_t factor = row[known[count]];
            for (size_t v = 0; factor != 0 && v < count; v++) {
                row[v] = subtract_multiple(row[v], known[known[count]], known[v], factor);
            }
        }
        row[count] = 0;
        while (row[count] < count && row[row[count]] == 0) {
            row[count]++;
        }
        rank += row[count] < count;
    }
    return rank;
}

/* About the mean size of a coefficient of (a sum of rank + 1 terms)^n, in bits, and not more. A
 * multinomial coefficient has n times the entropy of its shares, whose mean over a simplex is
 * 1/2 + ... + 1/(rank + 1), less about half the logarithm of n for each share. */
static double mean_bits(const may_poly_t *a, double n, size_t rank)
{
    double entropy = 0;
    for (size_t share = 2; share <= rank + 1; share++) {
        entropy += 1 / (double)share;
    }
    double least = INFINITY;
    double total = 0;
    may_integer_view_t view;
    for (size_t index = 0; index < a->length; index++) {
        const double bits = may_integer_log2(may_poly_coefficient(&view, a, index));
        least = fmin(least, bits);
        total += bits;
    }
    const double multinomial = fmax(0, n * entropy / log(2) - (double)rank * log2(2 * n));
    return a->length == rank + 1 ? multinomial + n * total / (double)a->length
                                 : (multinomial + n * least) / 2;
}

static double power_terms(const may_poly_t *a, double n, const may_product_shape_t *square)
{
    return fmin(may_choices(n + (double)a->length - 1, n), may_power_room(square, n));
}

static double power_words(const may_poly_t *a, uint64_t exponent)
{
    return may_layout_for(a->layout.variables, may_poly_degree(a) * exponent).words + 1;
}

double may_power_bytes(const may_poly_t *a, uint64_t exponent, const may_product_shape_t *square)
{
    const double n = (double)exponent;
    const double bits = n * ((double)square->a.largest_bits + log2((double)a->length));
    return power_terms(a, n, square) * (power_words(a, exponent) + 1 + bits / 64) *
           sizeof(uint64_t);
}

bool may_check_power(const may_poly_t *a, uint64_t exponent, const may_product_shape_t *square)
{
    const double n = (double)exponent;
    const double terms = power_terms(a, n, square);
    /* The Euclidean norm of a power is at least that power of the norm, by Jensen's inequality. */
    const double largest = (double)square->a.largest_bits;
    if (!may_check_integer_bits(n * (largest - 1) - log2(fmin(terms, 1e300)) / 2)) {
        return false;
    }
    const double words = power_words(a, exponent);
    if (may_bytes_fit(may_power_bytes(a, exponent, square))) {
        return true;
    }
    size_t most = 1;
    while (most < MAY_MIN(a->layout.variables, a->length - 1) &&
           may_bytes_fit(may_choices(n + (double)most, n) * words * sizeof(uint64_t))) {
        most++;
    }
    uint64_t *rows = may_allocate(most + 2, (a->layout.variables + 1) * sizeof *rows);
    if (rows == NULL) {
        return false;
    }
    const size_t rank = MAY_MAX(eliminate(rows, a, most), 1);
    may_free(rows);
    const double limbs = floor(mean_bits(a, n, rank) / 64);
    return may_check_bytes(may_choices(n + (double)rank, n) * (words + limbs) * sizeof(uint64_t));
}

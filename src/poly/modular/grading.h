/* Gradings under which a polynomial has one term on top.
 *
 * With x_v = a_v t^(w_v), a polynomial becomes one in t. If one term alone has the highest weight,
 * the same holds for each of its divisors, which can then be made monic in t by a monomial. So
 * images in t fit together with no content and no leading coefficient to share out (Huang and
 * Monagan 2024). A term's LEVEL is how far its weight is below the top. */
#ifndef MAY_POLY_MODULAR_GRADING_H
#define MAY_POLY_MODULAR_GRADING_H

#include "poly/modular/values.h"

enum {
    MAY_SHORT_LEVELS = 1 << 13 /* up to which quadratic methods in t will do */
};

typedef struct {
    const may_poly_t *poly;
    uint64_t *lowest; /* the ranges of its exponents */
    uint64_t *highest;
    uint64_t *levels; /* of its terms */
    size_t length;    /* in t: 1 more than the greatest level */
    int64_t top;      /* the highest weight */
    size_t summit;    /* the only term that has it, or SIZE_MAX */
    uint64_t *peak;   /* the exponents of that term */
    size_t terms;
    uint64_t degree;
    const struct may_shared *shared; /* or NULL */
} may_graded_t;

/* The terms of a SHARED polynomial lie on the ranks of a cluster, and `poly` has this rank's, if
 * any. All ranks make the same calls in step, from one thread. The other fields, the gradings and
 * the images are those of the whole, but the summit is no index (shared.c). */
typedef struct may_shared {
    mpz_srcptr leading; /* coefficient */
    uint64_t height_bits;
    uint64_t hash;
} may_shared_t;

/* After may_graded_init; the leading coefficient is set. */
bool may_graded_share(may_graded_t *graded, may_shared_t *shared);

/* Each takes what a pass has found on this rank, and gives that of the whole. The first adds
 * residues, the second numbers, and the third takes the words that end in the greatest one. */
bool may_shared_residues(uint64_t *words, size_t count, const may_prime_t *prime);
bool may_shared_counts(size_t counts[2]);
bool may_shared_greatest(uint64_t *words, size_t count);

/* Takes the weighing of this rank's terms, with the numbers of those at the lowest and the highest
 * weight. */
bool may_shared_weighing(may_graded_t *graded, size_t counts[2]);

uint64_t may_graded_height_bits(const may_graded_t *graded);

/* It finds the ranges. The polynomial is not 0. It is cleared after failure too. */
bool may_graded_init(may_graded_t *graded, const may_poly_t *poly);
void may_graded_clear(may_graded_t *graded);
bool may_graded_weigh(may_graded_t *graded, const uint64_t *weights);

/* Finds small weights under which one of one or two polynomials has a summit, and weighs them all.
 * *found is false if that takes more levels than `most`. */
bool may_find_grading(uint64_t *weights, bool *found, may_graded_t *graded, size_t count,
                      size_t most);

/* The coefficients in t at a point, from the top. */
bool may_graded_image(uint64_t *out, const may_graded_t *graded, const uint64_t *point,
                      const may_prime_t *prime);

/* By Gelfond's inequality, a bound on the bits of a divisor that is scaled to the polynomial's
 * leading coefficient. */
double may_graded_divisor_bits(const may_graded_t *graded);

/* Reduces each stride, of which 0 is the start, to divide the exponents less the lowest one. */
void may_graded_strides(uint64_t *strides, const may_graded_t *graded);

/* Multiplies each exponent by its stride; or divides it, less the lowest. A stride may be 0. */
bool may_poly_inflate(may_poly_t *out, const may_poly_t *a, const uint64_t *strides);
bool may_graded_deflate(may_poly_t *out, const may_graded_t *graded, const uint64_t *strides);

/* ---- Exponents as codes ----
 *
 * Within a box, and given their weight, exponents are the digits of a few numbers. */
typedef struct {
    uint32_t variables;
    const uint64_t *weights;
    const uint64_t *spans; /* each exponent is below its own */
    uint32_t pivot;        /* the variable that the weight gives */
    size_t count;          /* of codes; SIZE_MAX if a span is too wide */
    uint64_t *radixes;     /* a row of weights for each code */
} may_coding_t;

/* Each code is below 2^bits. */
bool may_coding_init(may_coding_t *coding, uint32_t variables, const uint64_t *weights,
                     const uint64_t *spans, uint32_t bits);
void may_coding_clear(may_coding_t *coding);

/* Says whether there are such exponents. */
bool may_coding_read(uint64_t *exponents, const may_coding_t *coding, const uint64_t *codes,
                     int64_t weight);

static inline uint64_t may_form_of(const uint64_t *weights, const uint64_t *exponents,
                                   uint32_t variables)
{
    uint64_t total = 0;
    for (uint32_t v = 0; v < variables; v++) {
        total += weights[v] * exponents[v];
    }
    return total;
}

#endif

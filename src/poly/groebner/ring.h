/* Monomials in a block order, and polynomials modulo a prime.
 *
 * A monomial has a field for the degree of each block, followed by the block's exponents from the
 * last. So words are added to multiply, and compared with the exponents' bits inverted. The top bit
 * of each field is a guard, which is 0. */
#ifndef MAY_POLY_GROEBNER_RING_H
#define MAY_POLY_GROEBNER_RING_H

#include "poly/core/sort.h"
#include "poly/groebner/groebner.h"

typedef struct {
    may_gb_setting_t setting;
    size_t words;
    uint32_t bits;
    uint64_t guards;
    uint64_t *exponent_bits; /* of each word */
    struct {
        may_field_t own;
        may_field_t degree;
    } * fields;
    atomic_bool overflowed;
} may_gb_ring_t;

/* Its fields hold at least the degree. It is cleared after failure too. */
bool may_gb_ring_init(may_gb_ring_t *ring, may_gb_setting_t setting, uint64_t degree);
void may_gb_ring_clear(may_gb_ring_t *ring);

/* False, with an error and the ring's mark, if a guard is set. */
bool may_gb_check_monomial(may_gb_ring_t *ring, const uint64_t *monomial);

/* Multiplies by a power of a variable. */
static inline void may_gb_raise(const may_gb_ring_t *ring, uint64_t *monomial, uint32_t variable,
                                uint64_t exponent)
{
    monomial[ring->fields[variable].own.word] += exponent << ring->fields[variable].own.shift;
    monomial[ring->fields[variable].degree.word] += exponent << ring->fields[variable].degree.shift;
}

static inline uint64_t may_gb_exponent(const may_gb_ring_t *ring, const uint64_t *monomial,
                                       uint32_t variable)
{
    return may_field_get(ring->fields[variable].own, monomial);
}

uint64_t may_gb_degree(const may_gb_ring_t *ring, const uint64_t *monomial);
int may_gb_compare(const may_gb_ring_t *ring, const uint64_t *a, const uint64_t *b);

static inline bool may_gb_divides(const may_gb_ring_t *ring, const uint64_t *a, const uint64_t *b)
{
    for (size_t word = 0; word < ring->words; word++) {
        if ((~((b[word] | ring->guards) - a[word]) & ring->guards) != 0) {
            return false;
        }
    }
    return true;
}

/* The places of the monomials that stand `stride` words apart, from the greatest down, in a stable
 * order. The caller frees them. */
may_sortable_t *may_gb_sort(const may_gb_ring_t *ring, const uint64_t *monomials, size_t stride,
                            size_t count);

/* ---- Arrays that grow. They start zeroed. ---- */

/* Returns the block with room for so many items, or NULL, which leaves it as it was. */
void *may_gb_grow(void *items, size_t *capacity, size_t count, size_t size);

typedef struct {
    uint64_t *items;
    size_t count;
    size_t capacity;
} may_gb_words_t;

/* Appends words that are not set, and returns the first. */
uint64_t *may_gb_extend(may_gb_words_t *words, size_t count);

/* ---- Polynomials ---- */

/* The terms fall, and none is 0. */
typedef struct {
    size_t length;
    uint64_t *monomials;
    uint32_t *coefficients;
} may_gb_poly_t;

typedef struct {
    may_gb_poly_t *items;
    size_t count;
    size_t capacity;
} may_gb_list_t;

/* Appends a polynomial whose terms are not set. It has no monomials if they have no words. */
may_gb_poly_t *may_gb_append(may_gb_list_t *list, size_t length, size_t words);
void may_gb_list_clear(may_gb_list_t *list);

/* ---- Residues ---- */

typedef struct {
    uint64_t prime;
    uint64_t reciprocal;
} may_gb_field_t;

static inline may_gb_field_t may_gb_field(uint32_t prime)
{
    return (may_gb_field_t){prime, UINT64_MAX / prime};
}

/* Of a number below 2^63. */
static inline uint32_t may_gb_residue(uint64_t a, may_gb_field_t field)
{
    const uint64_t rest = a - (uint64_t)((may_u128)a * field.reciprocal >> 64) * field.prime;
    return (uint32_t)MAY_MIN(rest, rest - field.prime);
}

/* sum - a b, for a sum below the square of the prime, as the result is. */
static inline uint64_t may_gb_submul(uint64_t sum, uint64_t a, uint64_t b, uint64_t square)
{
    return MAY_MIN(sum - a * b, sum - a * b + square);
}

/* Divides by the first, which is not 0. */
void may_gb_make_monic(uint32_t *coefficients, size_t length, may_gb_field_t field);

#endif

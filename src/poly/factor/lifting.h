/* What the files of multivariate factoring share.
 *
 * Under a grading (grading.h), the polynomial is factored in t at a point a of small integers. With
 * x_v = a_v exp(r_v z) t^(w_v), Hensel's lemma lifts those factors to series in z. A term c x^e
 * then gives c a^e exp(<r, e> z), so the derivatives of a level at z = 0 are power sums of the
 * NODES <r, e>, and Prony's method finds the terms from twice their number of derivatives. The r_v
 * are the radixes of a code, so that a node spells its exponents. */
#ifndef MAY_POLY_FACTOR_LIFTING_H
#define MAY_POLY_FACTOR_LIFTING_H

#include "poly/modular/cyclic.h"
#include "poly/modular/prony.h"

/* A primitive polynomial with a summit, and its terms by level. */
typedef struct {
    may_graded_t graded;
    const uint64_t *weights;
    may_coding_t coding;
    uint64_t *forms; /* <r, e> of each term. Without a single code the r_v are random */
    may_levels_t levels;
    may_isa_t isa;
} may_factoring_t;

/* Fills the rest of a job whose polynomial is weighed. It is cleared after failure too (factor.c).
 */
bool may_factoring_start(may_factoring_t *job);
void may_factoring_clear(may_factoring_t *job);

/* The factors modulo one prime, to some order in z. Each is monic in t. */
typedef struct {
    const may_factoring_t *job;
    const may_prime_t *prime;
    nmod_t field;
    size_t count;
    size_t *offsets; /* of each factor's levels from 1 on, among all; the last is the degree */
    size_t order;
    size_t capacity;
    uint64_t *moments; /* for each order, the derivative of each of those levels */
    uint64_t *nodes;   /* of the terms in their order, less that of the summit */
    struct may_lifting_state *state;
} may_lifting_t;

/* *usable is false if the factors are not coprime. It is cleared in any case. */
bool may_lifting_init(may_lifting_t *lifting, bool *usable, const may_factoring_t *job,
                      const nmod_poly_struct *factors, size_t count, const uint64_t *point,
                      const may_prime_t *prime);
void may_lifting_clear(may_lifting_t *lifting);
bool may_lifting_extend(may_lifting_t *lifting, size_t order);

/* The factor times the other factors' summits, with its variables scaled by the point; or 0 if the
 * order does not determine it. */
bool may_lifting_read(may_poly_t *out, const may_lifting_t *lifting, size_t factor);

/* Clears *possible if the Newton polytope shows that the polynomial is irreducible (polygons.c). */
bool may_factor_by_polygons(bool *possible, const may_graded_t *graded);

#endif

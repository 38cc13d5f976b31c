/* Reduced Groebner bases, over Q or modulo a prime. */
#ifndef MAY_POLY_GROEBNER_GROEBNER_H
#define MAY_POLY_GROEBNER_GROEBNER_H

#include "cluster/cluster.h"

enum {
    MAY_GB_PRIME_BITS = 31,         /* at most */
    MAY_GB_DEGREE = 1 << 28,        /* above that of any term */
    MAY_GB_MOST_SOLUTIONS = 1 << 14 /* with multiplicities, for the methods on the quotient ring */
};

/* Distinct terms other than 0, in the arrays of may_from_terms. In a result they fall in the order,
 * and are primitive with a positive first one, or else monic with the residues nearest to 0. */
typedef struct {
    size_t length;
    size_t width;
    int64_t *exponents;
    int64_t *coefficients;
} may_gb_terms_t;

/* Polynomials other than 0. Those of a basis rise by their leading terms. */
typedef struct {
    may_gb_terms_t *items;
    size_t count;
} may_gb_system_t;

/* The variables fall into blocks. Monomials are compared block by block, each in the graded reverse
 * lexicographic order. So the lexicographic order has a block for each variable. */
typedef struct {
    uint32_t variables; /* at least one */
    const bool *opens;  /* whether each variable opens a block; NULL for a single block */
    uint32_t prime;     /* or 0 */
} may_gb_setting_t;

/* It has so many polynomials without terms, for may_gb_terms_init. Systems are cleared after
 * failure too. */
bool may_gb_system_init(may_gb_system_t *system, size_t count);
void may_gb_system_clear(may_gb_system_t *system);
bool may_gb_terms_init(may_gb_terms_t *terms, size_t length, size_t variables, size_t width);

typedef bool may_gb_job_t(may_gb_system_t *out, const may_gb_system_t *in,
                          may_gb_setting_t setting);

may_gb_job_t may_gb_basis;

/* The same for what is a Groebner basis in the order already. */
may_gb_job_t may_gb_interreduce;

/* A rational univariate representation over Q (Rouillier 1999), in the last variable t. The first
 * result is the minimal polynomial m(t). If that is squarefree and has the degree of the ideal, one
 * c x - g(t) follows for each other x, from the last: the solutions have x = g(t) / (c f'(t)), with
 * f the monic m. Infinitely many solutions give no polynomial, and none give 1. */
may_gb_job_t may_gb_parametrise;

may_service_fn_t may_gb_serve;

#endif

/* Factors over any domain. */
#ifndef MAY_POLY_FACTOR_FACTOR_H
#define MAY_POLY_FACTOR_FACTOR_H

#include "cluster/cluster.h"
#include "poly/div/domain.h"

/* Distinct polynomials. It starts zeroed. */
typedef struct {
    struct may_factor {
        may_poly_t poly;
        uint64_t exponent;
    } * items;
    size_t count;
} may_factors_t;

void may_factors_clear(may_factors_t *factors);

/* It takes the polynomial, also when it fails. An equal factor gains the exponent. */
bool may_factors_add(may_factors_t *factors, may_poly_t *poly, uint64_t exponent);
bool may_factors_add_copy(may_factors_t *factors, const may_poly_t *poly, uint64_t exponent);

typedef enum {
    /* Coprime squarefree factors. Without theta, those with different variables stay apart. */
    MAY_FACTORS_SQUAREFREE,
    MAY_FACTORS_LIGHT, /* irreducible ones, within low limits */
    MAY_FACTORS_COMPLETE
} may_factors_kind_t;

/* The highest degree in a variable that is sure to be taken. */
static inline long may_factors_degree(may_factors_kind_t kind)
{
    static const long degrees[] = {[MAY_FACTORS_SQUAREFREE] = 1 << 22,
                                   [MAY_FACTORS_LIGHT] = 256,
                                   [MAY_FACTORS_COMPLETE] = 1 << 16};
    return degrees[kind];
}

/* Fills an empty list with the normalised factors, and leaves the constant out (domains.c). A
 * modulus has to be a prime. The caller clears the list, after failure too. */
bool may_domain_factor(may_factors_t *out, const may_poly_t *a, may_factors_kind_t kind,
                       const may_poly_domain_t *domain);

/* The product of the conjugates (norms.c). */
bool may_domain_norm(may_poly_t *out, const may_poly_t *a, const may_poly_domain_t *domain);

may_service_fn_t may_factor_serve;

#endif

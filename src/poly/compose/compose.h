/* Polynomials and multiples for the variables of a polynomial. */
#ifndef MAY_POLY_COMPOSE_COMPOSE_H
#define MAY_POLY_COMPOSE_COMPOSE_H

#include "poly/core/poly.h"

/* a in new variables. Variable v becomes variable place[v], and those keep their order; or it
 * becomes the polynomial images[v] in the new ones, where place[v] is MAY_POLY_DROP. Beside the
 * operands it holds a few polynomials as large as the result. */
bool may_poly_compose(may_poly_t *out, const may_poly_t *a, uint32_t variables,
                      const uint32_t *place, const may_poly_t *images);

/* Its way for dense images (dense.c). Where it sets *applies, it composes all but a few terms,
 * which it puts in `rest`. The caller clears both polynomials in every case. */
bool may_poly_compose_dense(may_poly_t *out, may_poly_t *rest, bool *applies, const may_poly_t *a,
                            uint32_t variables, const uint32_t *place, const may_poly_t *images);

/* Puts factor * variable for the variable, and multiplies by the highest power of the factor's
 * denominator that this brings in, whose exponent is *highest. The factor is not zero. */
bool may_poly_stretch(may_poly_t *out, uint64_t *highest, const may_poly_t *a, uint32_t variable,
                      mpq_srcptr factor);

#endif

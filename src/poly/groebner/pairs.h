/* The critical pairs that are still to be reduced. */
#ifndef MAY_POLY_GROEBNER_PAIRS_H
#define MAY_POLY_GROEBNER_PAIRS_H

#include "poly/groebner/matrix.h"

/* An input waits as a pair without a second polynomial. */
bool may_gb_pairs_add_input(may_gb_words_t *pairs, const may_gb_basis_t *basis, uint32_t poly);

/* Moves those of the lowest degree into an empty matrix. */
bool may_gb_pairs_select(may_gb_matrix_t *matrix, may_gb_words_t *pairs,
                         const may_gb_basis_t *basis);

/* The polynomials from `first` on are new, fall by their leading monomials, and are reduced by the
 * active ones. This makes their pairs, and then makes them active. */
bool may_gb_pairs_update(may_gb_words_t *pairs, may_gb_basis_t *basis, size_t first);

/* Makes one active, in place of those whose leading monomials it divides. */
bool may_gb_activate(may_gb_basis_t *basis, size_t poly);

#endif

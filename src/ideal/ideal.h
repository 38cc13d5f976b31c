/* Ideals of polynomials whose coefficients are any expressions. The variables are a list of
 * distinct symbols, and the polynomials a list of operands without floats. */
#ifndef MAY_IDEAL_IDEAL_H
#define MAY_IDEAL_IDEAL_H

#include "poly/groebner/groebner.h"
#include "query/query.h"

/* ---- Names for what is not a variable (names.c) ---- */

typedef struct {
    may_t variables;
    may_map_t columns; /* of the variables */
    may_vector_t names;
    may_vector_t values;
    may_vector_t relations; /* polynomials in the names, for the algebraic values */
} may_naming_t;

bool may_naming_init(may_naming_t *naming, may_t variables);
void may_naming_clear(may_naming_t *naming);

/* A polynomial over Q in the variables and the names, which is x times what is not 0; or an error.
 */
may_t may_naming_polynomial(may_naming_t *naming, may_t x);

/* ---- Bases (basis.c) ---- */

/* The first `eliminated` variables come before the others. With MAY_IDEAL_LEX each comes before the
 * next. */
#define MAY_IDEAL_LEX SIZE_MAX

/* The reduced basis, which is monic and rises by its leading monomials, for generic values of the
 * other symbols. Unless they are NULL, the provisos get what it takes not to be zero. */
may_t may_ideal_basis(may_t polynomials, may_t variables, size_t eliminated,
                      may_vector_t *provisos);

/* may_gb_parametrise for polynomials over Q, with monic results. */
may_t may_ideal_parametrise(may_t polynomials, may_t variables);

/* The normal form by such a basis. */
may_t may_ideal_reduce(may_t x, may_t basis, may_t variables, size_t eliminated);

/* A symbol that no text can name. */
may_t may_ideal_symbol(const char *stem, size_t number);

/* ---- Finitely many zeros (points.c) ---- */

/* The zeros are the numerators over the denominator, at each root of each factor. All these are
 * polynomials over Q in t, and the factors are distinct and irreducible. */
typedef struct {
    may_t t;
    may_t factors;
    may_t numerators; /* one for each variable */
    may_t denominator;
} may_points_t;

/* Sets the zeros at which the guard, another polynomial, is not 0, and returns 1. It gives
 * MAY_STAYS if there are infinitely many, or if a coefficient is not rational. */
may_t may_ideal_points(may_points_t *out, may_t polynomials, may_t guard, may_t variables);

/* ---- Coefficients that are fractions (fractions.c) ---- */

/* Sets the leading monomial of a polynomial other than 0, and returns its coefficient. */
may_t may_ideal_leading(may_t *monomial, may_t x, may_t variables, size_t eliminated);

/* The reduced basis from a Groebner basis without a leading coefficient that is 0 in disguise. */
may_t may_ideal_interreduce(may_t basis, may_t variables, size_t eliminated,
                            may_vector_t *provisos);

/* The normal form by a monic basis, in arithmetic on expressions. */
may_t may_ideal_divide(may_t x, may_t basis, may_t variables, size_t eliminated);

/* ---- Triangular sets (triangular.c) ---- */

/* A list of triangular sets. Each has an item for each variable: a polynomial that holds it and no
 * earlier one, or else 0 if the variable is free. The zeros of the polynomials are those of the
 * sets at which no leading coefficient vanishes. */
may_t may_ideal_decompose(may_t polynomials, may_t variables, may_vector_t *provisos);

/* The leading coefficient in the first variable that x holds. */
may_t may_ideal_initial(may_t x, may_t variables);

#endif

/* Roots as floats whose digits are proved. Equations are exact here, and hold no other symbols than
 * the unknowns. A ROOT is a list of floats, each within a few places of its modulus. */
#ifndef MAY_NSOLVE_NSOLVE_H
#define MAY_NSOLVE_NSOLVE_H

#include "expr/ball/enclose.h"
#include "solve/solve.h"

enum {
    MAY_NSOLVE_SPARE_BITS = 128 /* that a root has beyond those of the answer */
};

/* As many equations as unknowns. */
typedef struct {
    may_t equations;
    may_t unknowns;
    may_t jacobian;
    bool real;
    slong bits; /* of a root */
} may_square_t;

/* ---- newton.c ---- */

/* The unknowns become symbols that are just real, or just complex. */
bool may_square_init(may_square_t *system, may_t equations, may_t unknowns, bool real, slong bits);

/* Whether it is proved that the box holds no root. */
bool may_square_excludes(const may_square_t *system, acb_srcptr box, slong precision);

/* Sets balls that hold each root in the box; false if there are none to be had. If they lie in the
 * box, it holds just one. */
bool may_square_contract(acb_ptr image, const may_square_t *system, acb_srcptr box,
                         slong precision);

/* Newton's method from the midpoints, which become balls around a root. It gives that root; or
 * MAY_STAYS, and then the balls are where it ended. */
may_t may_square_converge(acb_ptr x, const may_square_t *system, slong precision);

/* ---- boxes.c ---- */

/* A BOX is a flat list of rationals: the two ends for each unknown. This appends the roots in the
 * boxes, perhaps twice, and returns the list of the parts that are undecided after so many halvings
 * of each side. */
may_t may_nsolve_search(may_vector_t *roots, const may_square_t *system, may_t boxes,
                        int64_t halvings);

/* A rational below a real constant, for side 0, or above it. */
may_t may_nsolve_bound(may_t constant, size_t side);

/* Whether a float of so many bits lies between the two constants, or is not told from one of them.
 */
bool may_nsolve_is_within(may_t value, may_t lower, may_t upper, slong bits);

/* ---- range.c ---- */

/* Appends the real roots of one equation between two constants, which may be infinite. */
bool may_nsolve_in_range(may_vector_t *roots, may_t e, may_t x, const may_t ends[2], slong bits);

#endif

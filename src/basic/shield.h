/* Parts that a command need not multiply out.
 *
 * Forty rounds of f = f*sin(f) + f make a thousand nodes, which expand to 2^40 terms. Such an
 * expression is SWOLLEN: its sums nest 8 deep, and by its form it could expand to more terms than
 * the caller allows, and to far more than it has nodes. A command SHIELDS its nested parts with
 * hold, works on the rest, and takes the shields off its result. A shield has the value of its
 * part, so the zero test still sees what is zero. */
#ifndef MAY_BASIC_SHIELD_H
#define MAY_BASIC_SHIELD_H

#include "basic/basic.h"

enum {
    MAY_MANY_TERMS = 100000,
    MAY_HOPELESS_TERMS = 50000000 /* the most that may be asked about */
};

/* As one fraction. It is false after an error. */
bool may_is_swollen(may_t x, uint32_t most_terms);

/* Whether it could expand to more terms, however it nests. It is true after an error. */
bool may_could_pass(may_t x, uint32_t most_terms);

/* A swollen x with shields around the parts that hold no symbol of the variables; any other as it
 * is. The variables are one expression or a list. */
may_t may_shield_parameters(may_t x, may_t variables);

/* The same for reading coefficients, so that the result has a short expansion: every nested sum is
 * collected in the variables, with shields around its coefficients. */
may_t may_shield_coefficients(may_t x, may_t variables, may_tolerance_t tolerance);

/* x with shields around the nested parts to which some path of more than `depth` steps leads, but
 * around sums only if `sums` is set. */
may_t may_shield_depths(may_t x, uint32_t depth, bool sums);

/* x without the holds that the original lacks. */
may_t may_unshield(may_t x, may_t original);

/* The same for a result, which may be MAY_STAYS, of work on what one of the above made. */
static inline may_t may_unshield_result(may_t result, may_t shielded, may_t original)
{
    return shielded != original && may_found(result) ? may_unshield(result, original) : result;
}

#endif

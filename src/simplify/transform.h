/* Transformations: rules applied once to each node, from the leaves up. Every rule is an identity
 * wherever both sides are defined. Nothing changes inside hold() or a ROOTOF. */
#ifndef MAY_SIMPLIFY_TRANSFORM_H
#define MAY_SIMPLIFY_TRANSFORM_H

#include <math.h>

#include "query/query.h"

/* Each may be NULL, gets transformed operands, and gives MAY_STAYS if it does not apply. */
typedef struct {
    may_t (*call)(may_function_id_t id, may_t argument);
    may_t (*power)(may_t base, may_t exponent); /* for each factor of a monomial */
    may_t (*whole)(may_t x);                    /* for what a sum or product has become */
    bool reciprocals; /* sec and its kin are first written in sines and cosines */
} may_rules_t;

may_t may_simplify_transform(may_t x, const may_rules_t *rules);

/* The sum of number * function(monomial) over the terms of x. */
may_t may_simplify_map_terms(may_t x, may_t (*function)(may_t monomial));

/* may_texpand, which fails where a step passes MAY_MOST_SWELL. The swell of x does not tell that,
 * since an angle's terms show only once the angles inside it are expanded. */
may_t may_simplify_texpand_lightly(may_t x);

/* ---- What a value holds outside its functions' arguments (contents.c) ---- */

enum {
    MAY_HOLDS_SUMS = 1,
    MAY_HOLDS_DIVISORS = 2, /* that are sums */
    MAY_HOLDS_I = 4,        /* or a power of -1 */
    MAY_HOLDS_TRIGS = 8,
    MAY_HOLDS_HYPERBOLICS = 16, /* among those */
    MAY_HOLDS_PHASES = 32,      /* a multiple of pi in an angle */
    MAY_HOLDS_EXPONENTIALS = 64,
    MAY_HOLDS_LOGARITHMS = 128,
    MAY_HOLDS_RADICALS = 256,
    MAY_HOLDS_SIGNS = 512,
    MAY_HOLDS_GAMMAS = 1024,
    MAY_HOLDS_ARCTANGENTS = 2048, /* of rationals */
    MAY_HOLDS_TRIGS_BELOW = 4096, /* a bar, as a tangent does */
    MAY_HOLDS_KERNELS = 4095 & ~(MAY_HOLDS_SUMS | MAY_HOLDS_DIVISORS | MAY_HOLDS_I)
};

uint32_t may_simplify_contents(may_t x);

/* Appends the wanted ones among those parts, each once. */
bool may_simplify_append_calls(may_vector_t *calls, may_t x, bool (*wanted)(may_t call));

/* ---- Sines and cosines, of either family ---- */

/* The family of such a call, or else NULL. */
static inline const may_family_t *may_simplify_sinusoid(may_t x)
{
    const may_family_t *family = may_is(x, MAY_NODE_FUNCTION) ? may_family_of(x->tag) : NULL;
    return family != NULL && x->tag != family->tangent ? family : NULL;
}

/* Its square, written in the other function (pythagoras.c). */
may_t may_simplify_other_square(may_t call);

/* x as one fraction with no square of a sine, or else of a cosine; or MAY_STAYS if that takes more
 * than `effort` times the work that its length allows. */
may_t may_simplify_reduce(may_t x, bool cosines, double effort);

/* x with the angles that share their parts expanded in those; or with `whole`, just those that are
 * multiples of one angle (angles.c). */
may_t may_simplify_common_angles(may_t x, bool whole);

/* x expanded, with multiples of each angle for the powers of its sine and cosine. */
may_t may_simplify_multiply_angles(may_t x);

/* x with those terms and factors joined that make one function of a sum of angles (joining.c). */
may_t may_simplify_join(may_t x);

/* The same for x expanded but for its sums without sines, such as the rates of an arm's links; or
 * MAY_STAYS if nothing joins. */
may_t may_simplify_join_products(may_t x);

/* ---- Inverse functions (legs.c) ---- */

/* Sets the sine and the cosine of a call, and returns their family; NULL unless the call is an
 * inverse of one of the twelve. */
const may_family_t *may_simplify_legs(may_t legs[2], may_t call);

/* A rule: one of the twelve at an inverse function of its family is algebraic. */
may_t may_simplify_of_inverse(may_function_id_t id, may_t angle);

/* ---- Groups (groups.c) ---- */

/* x, with a function of each sum of several terms that have one key. */
may_t may_simplify_by_groups(may_t x, may_t (*key_of)(may_t monomial, const void *data),
                             const void *data, may_t (*function)(may_t sum, may_t key));

/* x with each term under the sine or cosine that it shares with most others. */
may_t may_simplify_by_common_trigs(may_t x);

/* A product with the sums of each integer exponent multiplied together. */
may_t may_simplify_with_factors_merged(may_t x);

/* ---- gamma and its kin (shifts.c) ---- */

bool may_simplify_recurs(may_t x);

/* x in as few such calls as can be. */
may_t may_simplify_shift(may_t x);

/* x with a call at twice the variable for each two whose variables differ by half an odd number. */
may_t may_simplify_double(may_t x);

/* A product with factors taken into its gammas, and those into binomials. */
may_t may_simplify_absorb(may_t x);

/* ---- Constants (constants.c) ---- */

/* That of an arctangent or an arccotangent, or MAY_STAYS. */
may_t may_simplify_rational_tangent(may_t x);
may_t may_simplify_add_arctangents(may_t x);

/* The function of x, where radicals are taken for unrelated symbols if their number field would
 * cost more than that of one radical of this degree. The function must keep values. */
may_t may_simplify_in_small_field(may_t (*function)(may_t x), may_t x, double degree);

#define MAY_FIELD_FOR_GCDS 16.0
#define MAY_FIELD_FOR_FACTORS 8.0

/* x, with its constant terms or factors as the short rational or square root that they may be. */
may_t may_simplify_recognise(may_t x);

/* ---- simplify ---- */

/* x with the modulus of each sum whose real and imaginary parts are known written out. */
may_t may_simplify_moduli(may_t x);

/* About the degree of a rational polynomial that is as hard to factor as x is to factor or to
 * rationalize. It is infinite unless x can quickly be expanded and made one fraction (weight.c). */
double may_simplify_weight(may_t x);

/* The same for what is expanded already, and may have any number of terms. */
double may_simplify_degree(may_t x);

static inline bool may_simplify_is_light(may_t x)
{
    return isfinite(may_simplify_weight(x));
}

/* The shortest form that one round finds of a value whose operands are simplified (simplify.c). */
may_t may_simplify_part(may_t x);

/* A long sum multiplied out, if most of its terms then cancel and need no search of their own. */
may_t may_simplify_collapse(may_t sum);

/* may_simplify, where a condition is known to hold (cases.c). */
may_t may_simplify_within(may_t x, may_t context);

#endif

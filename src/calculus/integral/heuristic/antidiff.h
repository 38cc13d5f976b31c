/* The search for an antiderivative: what its methods share. A method gives an antiderivative,
 * MAY_STAYS, or NULL after an error, which the search forgives if it may. Nothing is released
 * during one search, whose work is bounded. */
#ifndef MAY_CALCULUS_INTEGRAL_HEURISTIC_ANTIDIFF_H
#define MAY_CALCULUS_INTEGRAL_HEURISTIC_ANTIDIFF_H

#include "calculus/definite/definite.h"
#include "calculus/integral/integral.h"

/* The may_query_size of what is searched. It also bounds the depth of the recursions here. */
#define MAY_LARGEST_INTEGRAND 4000.0

/* ---- Reading expressions (forms.c). Any operand may be NULL. ---- */

/* The sum of the terms of f that hold x. */
may_t may_antidiff_varying_terms(may_t f, may_t x);

/* The number before a monomial in a sum. */
may_t may_antidiff_number_before(may_t monomial, may_t sum);

/* factor * sum, term by term; MAY_STAYS if the sum is. */
may_t may_antidiff_spread(may_t factor, may_t sum);

/* Returns c and sets *rest, with sum = c * *rest. c has the content, the sign and the lowest power
 * of each base that is in every term; with `denominators`, the negative powers of any base. */
may_t may_antidiff_common_factor(may_t *rest, may_t sum, bool denominators);

/* f with that taken out of the sums among its factors, and the content out of its radicands. */
may_t may_antidiff_primitive(may_t f);

/* The list of the calls, powers, bases, exponents and arguments in f that hold x, outermost first.
 */
may_t may_antidiff_parts(may_t f, may_t x);

/* Fills coefficients[0..highest] and returns the degree, or -1 unless f is such a polynomial. */
int may_antidiff_read_polynomial(may_t *coefficients, int highest, may_t f, may_t x);

/* Whether I stands outside the arguments of its functions. */
static inline bool may_antidiff_is_complex(may_t x)
{
    return x != NULL && (may_simplify_contents(x) & MAY_HOLDS_I) != 0;
}

/* x, or an error unless it is cheap to expand and to bring to normal form. */
may_t may_antidiff_if_light(may_t x);

/* ---- The search (search.c) ---- */

/* Each pass has only what the one before has left. */
typedef enum {
    MAY_QUICK_PASS,
    MAY_THOROUGH_PASS, /* with Risch's algorithm */
    MAY_SPECIAL_PASS   /* with the methods of special/ */
} may_attempt_t;

typedef struct {
    may_t x;
    may_t symbols[2]; /* the new variables, which take turns */
    may_t whole;      /* the first integrand */
    int depth;
    int work;          /* left */
    int substitutions; /* under way, of those that solve for the variable */
    may_attempt_t pass;
    may_map_t known;    /* antiderivatives; MAY_STAYS also for an integrand that is under way */
    may_vector_t aside; /* calls that stand for sums over roots, each with value and derivative */
} may_search_t;

/* A checked antiderivative of a term with no constant factor, or of a sum as a whole. */
may_t may_antidiff_search(may_t f, may_t x, may_attempt_t pass);

/* may_antidiff_find without the last pass, and with that alone (antidiff.c). */
may_t may_antidiff_find_elementary(may_t f, may_t x);
may_t may_antidiff_by_last_pass(may_t f, may_t x);

/* One that is not checked, for a method; MAY_STAYS if f is. */
may_t may_antidiff_seek(may_search_t *search, may_t f);

static inline may_t may_antidiff_next_variable(const may_search_t *search)
{
    return search->symbols[search->x == search->symbols[0]];
}

/* A symbol for a method's own use. */
static inline may_t may_antidiff_spare_symbol(const may_search_t *search)
{
    return may_fresh_symbol(search->symbols[1], 0, search->whole);
}

/* ---- The methods ---- */

typedef struct {
    may_search_t *search;
    may_t f;
    may_t x;
    double size;
    may_form_t form;
    may_t parts;
} may_integrand_t;

typedef may_t may_method_t(const may_integrand_t *integrand);

/* methods.c: the first answer that a method gives. At the top level it is tidied and checked. */
may_method_t may_antidiff_try_methods;

/* table.c. The table costs no work, and needs no check. */
may_t may_antidiff_by_table(may_t f, may_t x);
may_t may_antidiff_by_packed_powers(may_t f, may_t x);
may_method_t may_antidiff_by_shift;

/* substitute.c; and the antiderivative of g, in the next variable, at the value u. */
may_method_t may_antidiff_by_chain_rule, may_antidiff_by_substitution;
may_t may_antidiff_seek_through(may_search_t *search, may_t g, may_t u);

/* parts.c */
may_method_t may_antidiff_by_trig, may_antidiff_by_deriving_inverses,
    may_antidiff_by_deriving_polynomial, may_antidiff_by_lowering_pole;

/* Takes the derivatives of products that it finds out of *sum, and returns those products. */
may_t may_antidiff_undo_product_rule(may_t *sum, may_t x);

/* trig.c, radical.c and special.c */
may_method_t may_antidiff_by_sine_powers, may_antidiff_by_bioche, may_antidiff_by_reducing_radical,
    may_antidiff_by_special_function;

typedef struct {
    const may_family_t *family;
    may_t angle;
    bool reciprocals; /* the integrand has more than sines and cosines */
} may_angle_t;

/* Finds the largest linear angle of which all are whole multiples, but for constants. */
bool may_antidiff_find_angle(may_angle_t *angle, const may_integrand_t *integrand);

/* The list of two lists: the calls at such angles, and their values in the sine and the cosine of
 * that one. */
may_t may_antidiff_in_legs(const may_integrand_t *integrand, const may_angle_t *angle,
                           const may_t legs[2]);

/* log(p) at the tangent for t, in sines and cosines and but for a constant; or MAY_STAYS. */
may_t may_antidiff_homogeneous_logarithm(const may_angle_t *angle, may_t p, may_t t);

/* q with a value for the square of a symbol, if it is even in that. */
may_t may_antidiff_if_even(may_t q, may_t symbol, may_t square);

/* reduction.c: returns s, and takes s' * radicand + s * growth from *g, which is left in partial
 * fractions with simple poles and a low degree. */
may_t may_antidiff_reduce(may_search_t *search, may_t *g, may_t radicand, may_t growth, may_t x);

/* The factor of a term that has a negative integer exponent and holds x; its base is NULL if none
 * does. */
may_factor_t may_antidiff_pole_of(may_t term, may_t x);

/* powers.c */
may_method_t may_antidiff_by_binomial, may_antidiff_by_splitting_radical,
    may_antidiff_by_splitting_radical_early;

/* roots.c: the antiderivative of a rational f with a call for its terms in ROOTOFs; and x with the
 * values of such calls, or only of their derivatives. */
may_t may_antidiff_set_roots_aside(may_search_t *search, may_t antiderivative, may_t f);
may_t may_antidiff_with_roots_back(const may_search_t *search, may_t x, bool derivatives);

/* cases.c: of an f with a piecewise, or with abs, sign, min or max of real values. */
may_t may_antidiff_by_cases(may_t f, may_t x);

/* Whether f has a piecewise or a step function of x. Its derivative then does not show its jumps.
 */
bool may_antidiff_may_jump(may_t f, may_t x);

/* pieces.c: of such an f, on each interval of a real x where it has one formula. */
may_t may_antidiff_by_pieces(may_t f, may_t x);

/* The limit of g at an end of a piece; 0 if it is infinite, since nothing is then to be joined. */
may_t may_antidiff_value_to_join(may_t g, const may_interval_t *piece, bool upper);

/* ---- Inverse functions (inverses.c) ---- */

/* One of the twelve at times * angle + shift, from the sine and the cosine of the angle. */
may_t may_antidiff_of_multiple(may_function_id_t id, may_t times, may_t shift, const may_t legs[2]);

/* With sin(2*atan(x)) and the like written as algebraic functions. */
may_t may_antidiff_unfold_inverses(may_t x);

/* With -acot(x) for a term atan(x), if the integrand has acot(x); and the like. */
may_t may_antidiff_in_own_functions(may_t antiderivative, const may_integrand_t *integrand);

/* Of an f with acot, erfc and the like, through their definitions. */
may_t may_antidiff_by_definitions(may_t f, may_t x);

/* ---- Answers (tidy.c, real.c, check.c) ---- */

/* Without its constant terms, and with log(exp(x)) and the like as x: the derivative stays. */
may_t may_antidiff_drop_constants(may_t antiderivative, may_t x);

/* The same, and with like terms brought together where that is shorter. */
may_t may_antidiff_tidy(may_t antiderivative, may_t x);

/* With the integrand's radicands and arguments for those that equal them. */
may_t may_antidiff_in_own_terms(may_t antiderivative, const may_integrand_t *integrand);

/* With logarithms that are real where f is, as far as a few points show. */
may_t may_antidiff_real_logarithms(may_t antiderivative, may_t f, may_t x);

/* With an atanh for each pair log(u + c) - log(u - c). */
may_t may_antidiff_in_atanh(may_t antiderivative, may_t x);

/* A method's result, unless a divisor, or an argument at which log or the like has a pole, may be
 * zero in disguise. */
may_t may_antidiff_if_defined(may_t x);

/* Whether no ball at a few points excludes 0. */
bool may_antidiff_seems_zero(may_t residual, may_t x);

/* Whether x is proved to be zero. */
bool may_antidiff_vanishes(may_t x);

#endif

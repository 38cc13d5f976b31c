/* What the files of the algebra layer share. */
#ifndef MAY_BASIC_BASIC_H
#define MAY_BASIC_BASIC_H

#include "expr/form/items.h"
#include "expr/form/sum.h"
#include "expr/number/number.h"
#include "expr/packed/ring.h"
#include "node/walk.h"

/* ---- Walks that change an expression (rebuild.c) ---- */

enum {
    MAY_SHORT_PRODUCT = 8 /* children */
};

/* It concerns the nodes that have one of these symbols or flags; the others are left alone. */
typedef struct {
    may_walk_t walk;
    uint32_t symbols;
    uint32_t flags;
    bool everything;
    bool linear; /* a short product costs no more than adding its image to a sum does */
} may_rewrite_t;

static inline void may_rewrite_init(may_rewrite_t *rewrite, may_t (*visit)(may_walk_t *, may_t),
                                    uint32_t symbols, uint32_t flags)
{
    may_walk_init(&rewrite->walk, visit);
    rewrite->symbols = symbols;
    rewrite->flags = flags;
    rewrite->everything = rewrite->linear = false;
}

static inline bool may_concerns(const may_rewrite_t *rewrite, may_t x)
{
    return !may_is_small(x) && (x->symbols & rewrite->symbols || x->flags & rewrite->flags ||
                                (rewrite->everything && !may_is_number(x)));
}

static inline may_t may_rewritten(may_rewrite_t *rewrite, may_t x)
{
    return x != NULL && may_concerns(rewrite, x) ? may_walk(&rewrite->walk, x) : x;
}

/* x with its bases, exponents, monomials or arguments rewritten, simplified. */
may_t may_rebuild(may_rewrite_t *rewrite, may_t x);

/* The sum of coefficient * rewritten monomial over the terms of x, `grain` of them to a task. The
 * terms that it does not concern stay if `keep_others` is set, and vanish if not. */
may_t may_rewrite_terms(may_rewrite_t *rewrite, may_t x, size_t grain, bool keep_others);

/* A packed sum with its generators rewritten (generators.c), which is far faster than going term by
 * term. MAY_STAYS for anything else, and where that cannot be done. */
may_t may_rewrite_generators(may_rewrite_t *rewrite, may_t x);

/* False, with an error, unless x is a symbol. */
bool may_check_symbol(may_t x, const char *role);

/* Sets an argument error that says what is wanted and quotes what came, unless that is NULL. */
enum {
    MAY_QUOTED_BYTES = 60
};
may_t may_refuse(const char *wanted, may_t x);

/* ---- Calls as variables (stand_in.c) ---- */

/* The call of a partial derivative; anything else as it is. */
static inline may_t may_call_under(may_t x)
{
    return may_is(x, MAY_NODE_PARTIAL) ? x->child[0] : x;
}

/* False, with an error, unless x is a symbol, a call of an undefined function or its derivative. */
bool may_check_variable(may_t x, const char *role);

/* Runs the job with a symbol for each such variable. They are one, or a list. */
typedef may_t may_symbolic_job_t(may_t x, may_t symbols);
may_t may_with_stand_ins(may_symbolic_job_t *run, may_t x, may_t variables, const char *role);

/* ---- Substitution (subs.c) ---- */

/* may_subs with one or more arguments for the rules, or with the old and the new. None is NULL. */
may_t may_subs_arguments(may_t x, size_t count, const may_t *arguments);

/* ---- A frame's terms, grouped by their monomial in the chosen generators (groups.c) ---- */

typedef struct {
    const may_t *generators;
    const may_frame_t *frame;
    const bool *chosen;
    may_poly_t monomials;
    may_poly_t *parts;
} may_groups_t;

/* After failure there is nothing to clear. */
bool may_groups_init(may_groups_t *groups, const may_t *generators, const may_frame_t *frame,
                     const bool *chosen);
void may_groups_clear(may_groups_t *groups);

/* A group's monomial, with these values for the generators. */
may_t may_group_factor(const may_groups_t *groups, size_t index, const may_t *values);

/* What multiplies that monomial. It can be had once. */
may_t may_group_sum(const may_groups_t *groups, size_t index);

/* The sum of one operand for each group, in parallel. */
may_t may_fold_groups(const may_groups_t *groups, may_operand_t *operand, void *data);

/* ---- Terms for the generators of a frame (rename.c) ---- */

/* Puts factor * generator for a generator. The factor is a rational other than 0. */
bool may_stretch_generator(may_frame_t *frame, uint32_t place, may_t factor);

/* After the polynomial layer has put in a rational n/d for a generator with the offset o, this
 * multiplies the scale by (n/d)^o / d^highest. */
bool may_scale_for_value(may_frame_t *frame, uint32_t place, may_t value, uint64_t highest);

/* The sum of a frame with these images for its generators, or MAY_STAYS unless they are sums, or
 * monomials in free generators. Any other outcome spends the frame. */
may_t may_rename_generators(may_frame_t *frame, const may_t *images);

/* ---- The thread's modulus (modulus.c) ---- */

/* It is 0 if there is none. */
may_t may_modulus(void);

/* Between these there is none. */
uint32_t may_modulus_suspend(void);
void may_modulus_resume(uint32_t suspended);

/* Starts the public function may_NAME, or the command NAME. Unless that computes with residues it
 * suspends the modulus, or is false, with an error. may_modulus_resume ends it. */
bool may_modulus_enter(uint32_t *suspended, const char *name);

/* may_expand, whatever the modulus (expand.c). */
may_t may_expand_exactly(may_t x);

/* The same for the sum of a few pairs (expression, number), where each expression is expanded, or
 * is a term times an expanded packed sum; or else MAY_STAYS (combination.c). */
enum {
    MAY_MOST_COMBINED = 7
};
may_t may_expand_combination(may_pairs_t terms);

/* ---- Products of expanded expressions (multiply.c) ---- */

may_t may_expanded_product(may_t a, may_t b);
may_t may_expanded_power(may_t base, may_t natural);

/* Multiplies them in pairs, while that keeps them as short as dense univariate ones (expand.c). */
bool may_halve_dense_factors(may_vector_t *sums);

/* False, with an error, if the product of these is seen not to fit in memory (product_size.c). */
bool may_check_long_product(size_t count, const may_t *sums);

/* The product as polynomials however short they are, or MAY_STAYS if no ring holds them. */
may_t may_product_in_ring(may_t a, may_t b);

/* The same for polynomials in a symbol, without the terms whose degree in it reaches the bound. */
may_t may_truncated_product(may_t a, may_t b, may_t variable, uint64_t bound);

/* The expanded sum of a frame in which generators may have interacted (settle.c). Roots are first
 * reduced in the ring, if it was gathered with may_gather_rules. */
bool may_gather_rules(may_ring_t *ring);
may_t may_settle(may_ring_t *ring, may_frame_t *frame);

/* Whether a ring can reduce by this rule of a root: a polynomial in generators that a sum packs. */
bool may_is_polynomial_rule(may_t rule);

/* ---- Roots (rootof.c) ---- */

static inline int64_t may_root_degree(may_t root)
{
    return may_small_value(root->child[0]);
}

/* The root of x^degree = the sum of these (exponent, coefficient) pairs, which rise. */
may_t may_root_of_pairs(may_t degree, may_t index, may_pairs_t pairs);

/* The right side of a root's equation, at the root itself. */
may_t may_root_rule(may_t root);

/* The sum of an expanded polynomial in the root over all the roots of its equation. */
may_t may_root_trace(may_t x, may_t root);

/* ---- Polynomials in some variables (collect.c) ---- */

/* The integer k with exponent = k * unit, or 0 if there is none. */
may_t may_whole_ratio(may_t exponent, may_t unit);

/* Writes a monomial as *rest * variable^k with k an integer, which it returns; 0 if there is no
 * such factor. The variable is a base, or a power of one. */
may_t may_take_power(may_t *rest, may_t monomial, may_t variable);

/* Appends the (exponent, coefficient) pairs of x, expanded, by rising exponent. Fails unless x is
 * a Laurent polynomial in the variable. */
bool may_append_coefficients(may_vector_t *pairs, may_t x, may_t variable);

/* The same for any x, so that a coefficient may hold the variable. */
bool may_append_cofactors(may_vector_t *pairs, may_t x, may_t variable);

/* The same for x as it stands, with nothing expanded. The variable is any base. */
bool may_append_powers(may_vector_t *pairs, may_t x, may_t base);

/* What else may depend on a variable. */
typedef enum {
    MAY_TOLERATE_NOTHING,
    MAY_TOLERATE_CALLS, /* sin(x) and exp(x) count as other generators, but sqrt(x) and 1/(x + 1) do
                           not */
    MAY_TOLERATE_ANYTHING
} may_tolerance_t;

/* Sets the empty vector to the (monomial, coefficient) pairs of x in one variable or a list, by
 * falling exponents of the first, then of the second, and so on. */
bool may_read_monomials(may_vector_t *pairs, may_t x, may_t variables, may_tolerance_t tolerance);

/* may_degree and may_coeff without the zero test. */
may_t may_formal_degree(may_t x, may_t variable);
may_t may_formal_coefficient(may_t x, may_t variable, may_t exponent);

/* ---- Zero (ratfun/zero.c) ---- */

/* Whether x is by its form a sum of distinct products of integer powers of symbols, and so not 0.
 */
bool may_is_laurent_polynomial(may_t x);

/* Whether a ball around x holds zero at one of a few points that the assumptions allow. */
bool may_seems_zero_somewhere(may_t x);

/* Whether one excludes zero at such a point. */
bool may_shows_nonzero_somewhere(may_t x);

/* may_test_zero for a leading coefficient. One that has no numeric value counts as a generator, and
 * so as nonzero. MAY_UNKNOWN comes with an error. */
may_truth_t may_test_leading(may_t x);

/* ---- Constant coefficients (constants.c) ---- */

/* A flat list of distinct such monomials, each followed by its coefficient, that add up to x. A
 * constant times a sum is multiplied out, and nothing else. */
may_t may_constant_coefficients(may_t x);

/* ---- Factors (factor.c) ---- */

/* may_factor for those who can do without: it fails where a number field or a high degree would
 * make it slow. */
may_t may_factor_lightly(may_t x);

/* ---- Ranges (range.c) ---- */

/* Whether they are two integers, with at most 2^32 from the first to the last. */
bool may_is_enumerable(may_t first, may_t last);

/* The sum or the product of term(k, data) for k in first..last, `grain` of them to a task. */
typedef may_t may_range_term_t(may_t index, void *data);
may_t may_fold_range(may_t first, may_t last, size_t grain, bool multiply, may_range_term_t *term,
                     void *data);

/* ---- Derivatives (diff.c) ---- */

/* The partial derivative of a call of an undefined function, by a list of natural numbers. */
may_t may_partial(may_t call, may_t orders);

/* ---- Operands of commands (job.c) ---- */

/* False, with an error, unless x is a finite value. */
bool may_check_finite(may_t x);

/* ---- Floats (inexact.c) ---- */

/* x with a rational for each float. Unless `precision` is NULL, it rises to that of the widest. */
may_t may_without_floats(may_t x, may_float_reading_t reading, mpfr_prec_t *precision);

/* x with floats for its coefficients, and the sums among its factors monic; x for precision 0. */
may_t may_round_coefficients(may_t x, mpfr_prec_t precision);

#endif

/* Questions about values: their signs, whether they are zero, their shape in a symbol, and their
 * size. Each takes NULL, and then proves nothing. */
#ifndef MAY_QUERY_QUERY_H
#define MAY_QUERY_QUERY_H

#include "basic/basic.h"
#include "expr/assume/facts.h"
#include "expr/condition/condition.h"

/* ---- Signs (signs.c) ---- */

typedef enum {
    MAY_BY_FORM,    /* the facts of expr/assume/, which the constructors use too */
    MAY_BY_ALGEBRA, /* also the zero test, expanding, factors and real roots, if the swell is modest
                     */
    MAY_BY_ALL_MEANS
} may_effort_t;

/* The set of signs, as in facts.h, that x may have where it is defined and the context holds. That
 * is a condition, or NULL. inf is positive. It stops once the signs lie inside or outside `asked`;
 * with 0, once one is left. */
uint32_t may_query_signs(may_t x, uint32_t asked, may_effort_t effort, may_t context);

static inline uint32_t may_query_signs_of(may_t x)
{
    return may_query_signs(x, 0, MAY_BY_ALGEBRA, NULL);
}

static inline bool may_query_shown(may_t x, uint32_t sign_properties)
{
    return (may_query_signs(x, sign_properties & MAY_ANY_SIGN, MAY_BY_ALGEBRA, NULL) &
            sign_properties) == 0;
}

static inline bool may_query_shown_less(may_t a, may_t b)
{
    return may_query_shown(may_sub(b, a), MAY_IS_POSITIVE);
}

static inline bool may_query_shown_at_most(may_t a, may_t b)
{
    return may_query_shown(may_sub(b, a), MAY_IS_NONNEGATIVE);
}

/* The list of two lists: the symbols to which the context gives a range, and their twins that have
 * it. */
may_t may_query_twins_in_context(may_t context);

/* inf times the sign of x, or MAY_STAYS if that is not known. */
may_t may_query_signed_infinity(may_t x);

/* The signs that abs(x) - 1 may have. */
uint32_t may_query_modulus_against_one(may_t x);

/* Whether the symbol's assumptions are known to keep it from beside the point, on the side with
 * this sign; for 0, on both sides. */
bool may_query_shuns(may_t symbol, may_t point, int side);

/* e at a point that may be just outside the assumptions on x, as 0 is for a positive one. */
may_t may_query_value_at(may_t e, may_t x, may_t point);

/* ---- Linear relations (farkas.c) ---- */

/* Whether it is proved that the relations cannot all hold. They are pairs of an expanded
 * difference, and the set of the signs that it may have as a small integer. */
bool may_query_contradict(may_pairs_t relations);

/* ---- Zero and comparisons (compare.c) ---- */

/* Whether x is proved not to be zero for generic values of its symbols. */
static inline bool may_query_is_nonzero(may_t x)
{
    return x != NULL && may_test_zero(x) == MAY_NO;
}

/* Sets *zero to whether x is zero for all values, or for no generic one. It fails if it cannot
 * tell. */
bool may_query_decide_zero(bool *zero, may_t x);

/* Sets an error that quotes x, and is false. */
bool may_query_fail_about(may_status_t code, const char *before, may_t x, const char *after);

/* The condition that a and b are so related. Any values may be equal or unequal. */
may_t may_query_relation(may_t a, may_relation_t relation, may_t b, may_effort_t effort,
                         may_t context);

/* ---- Shapes (shapes.c) ---- */

/* for (may_factor_t p = {.of = x}; may_query_next_factor(&p);) leaves the coefficient out. */
typedef struct {
    may_t of;
    size_t index;
    may_t base;
    may_t exponent;
} may_factor_t;
bool may_query_next_factor(may_factor_t *factor);

typedef struct {
    may_t of;
    size_t index;
    may_t number;
    may_t monomial;
    may_t value;
} may_addend_t;
bool may_query_next_term(may_addend_t *term);

/* Adds a value to that of its key among a few (key, value) pairs, or appends the pair. */
bool may_query_add_at(may_vector_t *pairs, may_t key, may_t value);

/* Whether x is negative, or is so for positive symbols. It only chooses between forms. */
bool may_query_seems_negative(may_t x);

static inline bool may_query_depends(may_t e, may_t x)
{
    return e != NULL && (may_symbols(e) & x->symbols) != 0 && (e == x || may_occurs(x, e));
}

/* Appends the nodes of e that hold x, each once: those reached through sums, products and integer
 * powers, or all if `deep` is set. */
bool may_query_append_parts(may_vector_t *parts, may_t e, may_t x, bool deep);

/* Whether a part is a KERNEL: neither x nor a sum, a product or an integer power. */
bool may_query_is_kernel(may_t part);

/* Whether e has degree 1 by its form, and a slope that is not zero in disguise. */
bool may_query_is_linear(may_t e, may_t x);

/* The same for e expanded, which is then slope * x + offset. */
typedef struct {
    may_t slope;
    may_t offset;
} may_line_t;
bool may_query_is_line(may_line_t *line, may_t e, may_t x);

/* By the form of e; the coefficients are anything that is free of x. The degree is an upper bound.
 */
typedef struct {
    bool rational;
    bool polynomial;
    double degree;
} may_form_t;

may_form_t may_query_form_in(may_t e, may_t x);

static inline bool may_query_is_rational_in(may_t e, may_t x)
{
    return may_query_form_in(e, x).rational;
}

static inline bool may_query_is_polynomial_in(may_t e, may_t x)
{
    return may_query_form_in(e, x).polynomial;
}

/* Of a rational function that is not zero: the c and the d with which it is c x^d at inf. */
bool may_query_leading_power(may_t *coefficient, may_t *degree, may_t e, may_t x);

/* The polynomial in x with a list of coefficients, by rising degree. */
may_t may_query_polynomial_of(may_t coefficients, may_t x);

/* Returns the factors of a product that hold x, and sets *constant to the others. */
may_t may_query_factors_with(may_t *constant, may_t product, may_t x);

/* Returns the factors of a product that are not rational in x, and sets *rational to the others. */
may_t may_query_split_rational(may_t *rational, may_t product, may_t x);

/* Sets a factor of the product that is a sine or cosine of x, and returns the others; or MAY_STAYS.
 */
may_t may_query_take_sinusoid(may_t *trig, may_t product, may_t x);

/* Whether a symbol of the list occurs in x. */
bool may_query_holds_any(may_t x, may_t symbols);

/* ---- Measures (measure.c); they are huge after a failure ---- */

#define MAY_LARGEST_MEASURE 1e15

/* About the length of x in print. */
double may_query_size(may_t x);

/* About the most terms that expanding x, its denominators or its angles gives. */
#define MAY_MOST_SWELL 2000.0 /* for a transformation that is only tried */
double may_query_swell(may_t x);

/* The same where angles stay whole, and a sine or a cosine is two exponentials. */
double may_query_swell_in_exponentials(may_t x);

/* About how many terms texpand makes of sin(x), and how many equal angles a term of x is taken for.
 */
double may_query_angle_terms(may_t x);
double may_query_angle_multiple(const may_t term[2]);

/* The shorter of two equal forms, of which the second was only tried; the first at a tie. */
may_t may_query_shorter_form(may_t x, may_t other);

#endif

/* The small questions that definite integrals and sums put about bounds and parameters. Each takes
 * NULL, and then proves nothing. */
#ifndef MAY_CALCULUS_SIGNS_H
#define MAY_CALCULUS_SIGNS_H

#include "calculus/calculus.h"

/* A method takes a NULL with no error for "no answer", so it must not see one that an earlier call
 * has left. The first of these puts that aside, and the second back, unless the method has failed.
 */
static inline may_error_t may_error_aside(void)
{
    const may_error_t earlier = may_current->error;
    may_error_clear();
    return earlier;
}

static inline may_t may_error_back(const may_error_t *earlier, may_t result)
{
    if (result != NULL) {
        may_current->error = *earlier;
    }
    return result;
}

/* The set of signs, as in expr/assume/facts.h, that x may have. inf is positive. */
uint32_t may_signs_of(may_t x);

static inline bool may_shown(may_t x, uint32_t sign_properties)
{
    return (may_signs_of(x) & sign_properties) == 0;
}

static inline bool may_shown_less(may_t a, may_t b)
{
    return may_shown(may_sub(b, a), MAY_IS_POSITIVE);
}

static inline bool may_shown_at_most(may_t a, may_t b)
{
    return may_shown(may_sub(b, a), MAY_IS_NONNEGATIVE);
}

/* 1 for inf, -1 for -inf, and 0 for anything else. */
int may_infinite_sign(may_t x);

/* inf times the sign of x, or MAY_STAYS if that is not known. */
may_t may_signed_infinity(may_t x);

/* The signs that abs(x) - 1 may have. */
uint32_t may_modulus_against_one(may_t x);

/* How many unevaluated parts of e, one inside the other, have x free; it stops counting at a deep
 * nesting. No method takes such a part, and a change of x evaluates it again. */
#define MAY_DEEP_NESTING 3
int64_t may_binder_depth(may_t e, may_t x);

/* Whether e is infinite, or a part with x in it has an infinite operand, as x^inf and sin(inf*x)
 * do. No rule of calculus holds for those. Also true after an error. */
bool may_meets_infinity(may_t e, may_t x);

/* e at a point that may be just outside the assumptions on x, as 0 is for a positive one. */
may_t may_value_at(may_t e, may_t x, may_t point);

/* Whether e is slope * x + offset, with both free of x and a slope that is not zero as it stands.
 */
typedef struct {
    may_t slope;
    may_t offset;
} may_line_t;
bool may_is_line(may_line_t *line, may_t e, may_t x);

/* By the form of e; the coefficients are anything that is free of x. */
bool may_is_rational_in(may_t e, may_t x);
bool may_is_polynomial_in(may_t e, may_t x);

/* Of a rational function that is not zero: the c and the d with which it is c x^d at inf. */
bool may_leading_power(may_t *coefficient, may_t *degree, may_t e, may_t x);

/* Returns the factors of a product that hold x, and sets *constant to the others. */
may_t may_factors_with(may_t *constant, may_t product, may_t x);

/* Returns the factors of a product that are not rational in x, and sets *rational to the others. */
may_t may_split_rational(may_t *rational, may_t product, may_t x);

/* Sets a factor of the product that is a sine or cosine of x, and returns the others; or MAY_STAYS.
 */
may_t may_take_wave(may_t *wave, may_t product, may_t x);

/* Whether a symbol of the list occurs in x. */
bool may_holds_any(may_t x, may_t symbols);

/* The result, or MAY_STAYS if it has a value where a factor of the divisor, that holds one of the
 * symbols, may be zero. */
may_t may_unless_divisor_hidden(may_t result, may_t divisor, may_t symbols);

/* The shorter of two equal forms. The second was only tried. */
may_t may_shorter_form(may_t x, may_t other);

/* The sum of two results of methods, either of which may be infinite. */
may_t may_add_found(may_t a, may_t b);

#endif

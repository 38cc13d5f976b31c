/* The search for an antiderivative: what its methods share.
 *
 * In these files NULL with no error set means that there is no answer, so that a formula passes a
 * failure on. A method's result counts only if no error is set; the search forgives those that
 * it may. Nothing is released during one search, which its effort bounds. */
#ifndef MAY_CALCULUS_INTEGRAL_HEURISTIC_ANTIDIFF_H
#define MAY_CALCULUS_INTEGRAL_HEURISTIC_ANTIDIFF_H

#include "calculus/integral/rational/rational.h"
#include "solve/solve.h"

/* The may_query_size of what is searched. It also bounds the depth of the recursions here. */
#define MAY_LARGEST_INTEGRAND 4000.0

/* The value of a side step, whose error, unless it must end the call, only means no answer. */
static inline may_t may_antidiff_attempt(may_t x)
{
    if (may_error_code() == MAY_OK) {
        return x != MAY_STAYS ? x : NULL;
    }
    may_forgive();
    return NULL;
}

/* ---- Reading expressions (antidiff_forms.c). Any operand may be NULL. ---- */

/* for (may_factor_t p = {.of = x}; may_antidiff_step_factor(&p);) leaves the coefficient out. */
typedef struct {
    may_t of;
    size_t index;
    may_t base;
    may_t exponent;
} may_factor_t;
bool may_antidiff_step_factor(may_factor_t *factor);

typedef struct {
    may_t of;
    size_t index;
    may_t number;
    may_t monomial;
    may_t value;
} may_term_t;
bool may_antidiff_step_term(may_term_t *term);

/* A symbol that no text can name. */
may_t may_antidiff_dummy(char letter);

/* The sum of the terms of f that hold x. */
may_t may_antidiff_varying_terms(may_t f, may_t x);

/* The number before a monomial in a sum. */
may_t may_antidiff_number_before(may_t monomial, may_t sum);

/* factor * sum, term by term. */
may_t may_antidiff_spread(may_t factor, may_t sum);

/* Returns c and sets *rest, with sum = c * *rest. c has the content, the sign and the lowest power
 * of each base that is in every term; with `denominators`, the negative powers of any base. */
may_t may_antidiff_common_factor(may_t *rest, may_t sum, bool denominators);

/* f with that taken out of the sums among its factors, and the content out of its radicands. */
may_t may_antidiff_primitive(may_t f);

/* Appends the calls, powers, bases, exponents and arguments in f that hold x, outermost first. */
bool may_antidiff_append_varying(may_vector_t *parts, may_t f, may_t x);

/* Fills coefficients[0..highest] and returns the degree, or -1 unless f is such a polynomial. */
int may_antidiff_read_polynomial(may_t *coefficients, int highest, may_t f, may_t x);

/* The a of a x + b, which is not zero; NULL for any other f. */
may_t may_antidiff_slope(may_t f, may_t x);

may_t may_antidiff_rational_gcd(may_t a, may_t b);

/* x if it is cheap to expand or to bring to normal form; else NULL. */
may_t may_antidiff_if_light(may_t x);

/* The shorter of the two that are not NULL; a at a tie. */
may_t may_antidiff_shorter(may_t a, may_t b);

/* ---- The search (antidiff_search.c) ---- */

typedef struct {
    may_t x;
    int depth;
    int effort;        /* left */
    int substitutions; /* under way, of those that solve for the variable */
    bool thorough;     /* Risch's algorithm is among the methods */
    may_map_t known;   /* antiderivatives; 0 for a failure, or for an integrand that is under way */
    may_vector_t
        aside; /* calls that stand for sums over roots, each with its value and derivative */
} may_search_t;

/* A checked antiderivative of a term with no constant factor, or of a sum as a whole. */
may_t may_antidiff_search(may_t f, may_t x, bool thorough);

/* One that is not checked, for a method. */
may_t may_antidiff_seek(may_search_t *search, may_t f);

/* The symbol for a new variable; and the antiderivative of g in that symbol. */
may_t may_antidiff_next_variable(const may_search_t *search);
may_t may_antidiff_seek_in_next(may_search_t *search, may_t g);

/* ---- The methods ---- */

typedef struct {
    may_search_t *search;
    may_t f;
    may_t x;
    double size;
    may_form_t form;
    may_vector_t parts;
} may_integrand_t;

typedef may_t may_antidiff_method_t(const may_integrand_t *integrand);

/* antidiff_table.c. The table costs no effort, and needs no check. */
may_t may_antidiff_by_table(may_t f, may_t x);
may_t may_antidiff_by_packed_powers(may_t f, may_t x);
may_antidiff_method_t may_antidiff_by_shift;

/* antidiff_substitute.c */
may_antidiff_method_t may_antidiff_by_chain_rule;
may_antidiff_method_t may_antidiff_by_substitution;

/* The antiderivative of g, in the next variable, at the value u. */
may_t may_antidiff_seek_through(may_search_t *search, may_t g, may_t u);

/* antidiff_parts.c */
may_antidiff_method_t may_antidiff_by_trig;
may_antidiff_method_t may_antidiff_by_deriving_inverses;
may_antidiff_method_t may_antidiff_by_deriving_polynomial;
may_antidiff_method_t may_antidiff_by_lowering_pole;

/* Takes the derivatives of products that it finds out of *sum, and returns those products. */
may_t may_antidiff_undo_product_rule(may_t *sum, may_t x);

/* antidiff_trig.c */
may_antidiff_method_t may_antidiff_by_sine_powers;
may_antidiff_method_t may_antidiff_by_bioche;

/* The family of a call of one of the twelve circular and hyperbolic functions; else NULL. */
const may_family_t *may_antidiff_trig_family(may_t x);

/* antidiff_radical.c */
may_antidiff_method_t may_antidiff_by_reducing_radical;
may_antidiff_method_t may_antidiff_by_binomial;
may_antidiff_method_t may_antidiff_by_splitting_radical;
may_antidiff_method_t may_antidiff_by_splitting_radical_early;

/* antidiff_roots.c: the antiderivative of a rational f with a call for its terms in ROOTOFs; and x
 * with the values of such calls, or only of their derivatives. */
may_t may_antidiff_set_roots_aside(may_search_t *search, may_t antiderivative, may_t f);
may_t may_antidiff_with_roots_back(const may_search_t *search, may_t x, bool derivatives);

/* antidiff_special.c */
may_antidiff_method_t may_antidiff_by_special_function;

/* antidiff_cases.c: abs, sign, min and max of real values. NULL if f has none. */
may_t may_antidiff_by_cases(may_t f, may_t x);

/* ---- Answers (antidiff_tidy.c, antidiff_real.c, antidiff_check.c) ---- */

/* Without its constant terms, and with log(exp(x)) and the like as x: the derivative stays. */
may_t may_antidiff_drop_constants(may_t antiderivative, may_t x);

/* The same, and with like terms brought together where that is shorter. */
may_t may_antidiff_tidy(may_t antiderivative, may_t x);

/* With the integrand's radicands and arguments for those that equal them. */
may_t may_antidiff_in_own_terms(may_t antiderivative, const may_integrand_t *integrand);

/* With logarithms that are real where f is, as far as a few points show. */
may_t may_antidiff_real_logarithms(may_t antiderivative, may_t f, may_t x);

/* With sin(2*atan(x)) and the like written as algebraic functions. */
may_t may_antidiff_unfold_inverses(may_t x);

/* Whether each divisor in x, and each argument of log, Ei and Ci, is proved not to be zero. */
bool may_antidiff_has_sound_divisors(may_t x);

/* The answer of an algorithm that proves its derivative, unless it may divide by zero. */
static inline may_t may_antidiff_if_defined(may_t x)
{
    x = may_antidiff_attempt(x);
    return may_antidiff_has_sound_divisors(x) ? x : NULL;
}

/* Whether the candidate, which has this derivative, is proved to be an antiderivative of f. */
bool may_antidiff_is_right(may_t candidate, may_t derivative, may_t f);

#endif

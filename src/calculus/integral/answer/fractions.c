/* Short forms of a rational function: its factors, its partial fractions, and the expansions of its
 * polynomials in powers of those that the integrand has, each with its coefficients factored. So
 * the polynomial of 48 terms that (a + b x)^5 (c + d x)^7 leads to has six, in powers of c + d x.
 */
#include "calculus/integral/answer/answer.h"

#define MOST_WORK 1e5
#define LARGEST_SWELL 2e4
#define SHORT_POLYNOMIAL 30.0 /* in may_query_size */

enum {
    MOST_VARIABLES = 8,
    MOST_BASES = 6,
    HIGHEST_BASE = 4,
    HIGHEST_DEGREE = 64
};

/* ---- The variables ---- */

bool may_answer_is_fraction(may_t e, may_t x)
{
    if (e == x || !may_query_depends(e, x) || may_is_trigonometric(e)) {
        return true;
    }
    bool fraction = may_sum_p(e) || may_is_product(e);
    for (may_addend_t t = {.of = e}; fraction && may_query_next_term(&t);) {
        for (may_factor_t p = {.of = t.monomial}; fraction && may_query_next_factor(&p);) {
            fraction = may_integer_p(p.exponent)
                           ? may_answer_is_fraction(p.base, x)
                           : !may_query_depends(may_power_node(p.base, p.exponent), x);
        }
    }
    return fraction;
}

/* The list of those in a fraction, with x first. */
static may_t variables_in(may_t fraction, may_t x)
{
    may_vector_t parts;
    may_vector_init(&parts);
    may_t list = may_query_append_parts(&parts, fraction, x, false) ? may_list(0, NULL) : NULL;
    for (size_t i = 0; i < parts.count; i++) {
        const may_t part = parts.items[i];
        if (part == x) {
            list = may_join_lists(may_as_list(x), list);
        } else if (may_is_trigonometric(part)) {
            list = may_list_with(list, part);
        }
    }
    may_vector_clear(&parts);
    return list;
}

may_t may_answer_replaced(may_t e, may_t olds, may_t news)
{
    return may_found(e) && olds != NULL && news != NULL
               ? may_tried(may_replace_all(e, olds->count, olds->child, news->child))
               : MAY_STAYS;
}

/* A fraction's variables, with a symbol for each, of which the first is the main one. */
typedef struct {
    may_t variables;
    may_t symbols;
    may_t main;
} view_t;

static view_t view_of(may_t variables, size_t main, may_t x, may_t taken)
{
    view_t view = {variables, may_list(0, NULL), x};
    may_t symbol = x;
    for (size_t i = 0; symbol != NULL && i < variables->count; i++) {
        symbol = may_fresh_symbol(symbol, 0, taken);
        view.symbols = may_list_with(view.symbols, symbol);
        view.main = i == main ? symbol : view.main;
    }
    return view;
}

static may_t hidden(const view_t *view, may_t e)
{
    return may_answer_replaced(e, view->variables, view->symbols);
}

static may_t shown(const view_t *view, may_t e)
{
    return may_answer_replaced(e, view->symbols, view->variables);
}

/* ---- Factors ---- */

static may_t factors_of(may_shortener_t *job, may_t e)
{
    if (!may_found(e) || job->work <= 0 || may_query_swell_in_exponentials(e) > LARGEST_SWELL ||
        !isfinite(may_simplify_degree(e))) {
        return may_tried(NULL);
    }
    job->work -= may_query_size(e);
    return may_tried(may_simplify_in_small_field(may_factor_lightly, e, MAY_FIELD_FOR_FACTORS));
}

/* Factors may be longer than their product, as those of a^6 - b^6 are. */
static may_t merged(may_t product, may_t x)
{
    may_t constant;
    const may_t varying = may_query_factors_with(&constant, product, x);
    return may_mul(varying, may_query_shorter_form(constant, may_simplify_with_factors_merged(
                                                                 may_antidiff_if_light(constant))));
}

static may_t short_constant(may_shortener_t *job, may_t constant)
{
    const may_t product =
        may_holds_part(constant, may_sum_p) ? factors_of(job, constant) : MAY_STAYS;
    return may_found(product) ? may_query_shorter_form(constant, merged(product, job->x))
                              : constant;
}

bool may_answer_start(may_shortener_t *job, const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    *job = (may_shortener_t){x, integrand->parts, may_list(0, NULL), MOST_WORK};
    for (size_t i = 0; i < may_nops(job->parts); i++) {
        const may_t part = job->parts->child[i];
        const may_t product =
            may_sum_p(part) && may_answer_is_fraction(part, x) ? factors_of(job, part) : MAY_STAYS;
        for (may_factor_t p = {.of = may_found(product) ? product : NULL};
             may_nops(job->bases) < MOST_BASES && may_query_next_factor(&p);) {
            const bool wanted = may_sum_p(p.base) && may_query_depends(p.base, x) &&
                                !may_is_among(p.base, job->bases);
            job->bases = wanted ? may_list_with(job->bases, p.base) : job->bases;
        }
    }
    return job->bases != NULL;
}

/* ---- Polynomials ---- */

/* In powers of the base. With `loose`, but for a constant. */
static may_t in_powers(may_shortener_t *job, const view_t *view, may_t polynomial, may_t base,
                       bool loose)
{
    const may_t t = view->main;
    const may_t own = shown(view, base);
    may_t sum = MAY_ZERO;
    for (int64_t k = 0; may_found(polynomial) && polynomial != MAY_ZERO; k++) {
        may_t digit = shown(view, may_rem(polynomial, base, t));
        if (loose && k == 0 && may_found(digit) && !may_query_depends(digit, job->x)) {
            digit = MAY_ZERO;
        }
        if (!may_found(digit) || job->work <= 0) {
            return MAY_STAYS;
        }
        sum = may_add(sum, may_mul(may_answer_factored(job, digit), may_pow_si(own, k)));
        polynomial = may_quo(polynomial, base, t);
    }
    return polynomial != NULL ? sum : NULL;
}

static may_t short_polynomial(may_shortener_t *job, const view_t *view, may_t polynomial,
                              bool loose)
{
    const may_t t = view->main;
    const double degree = may_query_form_in(polynomial, t).degree;
    may_t best = shown(view, polynomial);
    if (degree > HIGHEST_DEGREE || may_query_size(best) < SHORT_POLYNOMIAL) {
        return best;
    }
    best = may_query_shorter_form(best, in_powers(job, view, polynomial, t, loose));
    for (size_t i = 0; i < job->bases->count; i++) {
        const may_t base = hidden(view, job->bases->child[i]);
        if (may_found(base) && may_query_depends(base, t) && !may_query_depends(base, job->x) &&
            may_query_form_in(base, t).degree <= MAY_MIN(degree, HIGHEST_BASE)) {
            best = may_query_shorter_form(best, in_powers(job, view, polynomial, base, loose));
        }
    }
    return best;
}

/* Each sum among the factors is made short in its first variable. */
static may_t with_short_factors(may_shortener_t *job, may_t product)
{
    may_t result = may_coefficient_of(product);
    for (may_factor_t p = {.of = product}; may_query_next_factor(&p);) {
        const may_t variables =
            may_sum_p(p.base) && may_integer_p(p.exponent) && may_answer_is_fraction(p.base, job->x)
                ? variables_in(p.base, job->x)
                : NULL;
        may_t best = p.base;
        if (variables != NULL && variables->count > 0 && variables->count <= MOST_VARIABLES) {
            const view_t view = view_of(variables, 0, job->x, may_list_with(job->parts, product));
            const may_t polynomial = hidden(&view, p.base);
            best =
                may_found(polynomial) && may_query_is_polynomial_in(polynomial, view.main)
                    ? may_query_shorter_form(best, short_polynomial(job, &view, polynomial, false))
                    : best;
        }
        result = may_mul(result, may_pow(best, p.exponent));
    }
    return merged(result, job->x);
}

may_t may_answer_factored(may_shortener_t *job, may_t fraction)
{
    if (!may_query_depends(fraction, job->x)) {
        return short_constant(job, fraction);
    }
    const may_t product = factors_of(job, fraction);
    return may_found(product) ? may_query_shorter_form(fraction, with_short_factors(job, product))
                              : fraction;
}

/* ---- Beside a kernel ---- */

static may_t in_sines(may_t e)
{
    return may_simplify_transform(may_tan2sincos(e), &(may_rules_t){.reciprocals = true});
}

/* product * kernel, where the radicals take up what they can of their radicands. */
static may_t absorbed(may_shortener_t *job, may_t product, may_t kernel)
{
    may_t best = may_mul(product, kernel);
    for (may_factor_t p = {.of = kernel}; best != NULL && may_query_next_factor(&p);) {
        if (may_symbol_p(p.base) || !may_query_depends(p.base, job->x) ||
            !may_answer_is_fraction(p.base, job->x)) {
            continue;
        }
        const may_t forms[] = {p.base, in_sines(p.base)};
        for (size_t i = 0; i < (forms[1] != forms[0] ? 2 : 1); i++) {
            const may_t factors = factors_of(job, forms[i]);
            for (int side = -1; may_found(factors) && factors != p.base && side <= 1; side += 2) {
                const may_t one = may_pow_si(may_div(p.base, factors), side);
                for (may_t last = NULL; best != last && best != NULL;) {
                    last = best;
                    best = may_query_shorter_form(best, may_mul(best, one));
                }
            }
        }
    }
    return best;
}

/* The terms with each function of x are brought together. */
static may_t term_by_term(may_shortener_t *job, may_t sum, may_t kernel)
{
    may_t result = MAY_ZERO;
    const may_t groups = may_answer_grouped(sum, may_query_factors_with, job->x);
    for (size_t i = 0; i < may_nops(groups); i += 2) {
        if (groups->child[i] != MAY_ONE || kernel != MAY_ONE) {
            const may_t term = may_mul(short_constant(job, groups->child[i + 1]), groups->child[i]);
            result = may_add(result, absorbed(job, term, kernel));
        }
    }
    return groups != NULL ? may_answer_with_factors_out(result) : NULL;
}

static may_t in_partial_fractions(may_shortener_t *job, const view_t *view, may_t product,
                                  may_t kernel)
{
    const may_t t = view->main;
    const may_t fraction = hidden(view, product);
    if (!may_found(fraction) || job->work <= 0 ||
        may_query_form_in(fraction, t).degree > 2 * HIGHEST_DEGREE) {
        return MAY_STAYS;
    }
    const may_t fractions = may_distributed(may_partfrac(fraction, t));
    job->work -= may_query_size(fractions);
    may_t polynomial = MAY_ZERO;
    may_t sum = MAY_ZERO;
    for (may_addend_t term = {.of = fractions}; may_query_next_term(&term);) {
        if (may_query_is_polynomial_in(term.value, t)) {
            polynomial = may_add(polynomial, term.value);
        } else {
            const may_t own = shown(view, term.value);
            sum = may_add(
                sum, absorbed(job, may_found(own) ? may_answer_factored(job, own) : NULL, kernel));
        }
    }
    if (kernel == MAY_ONE) {
        const may_t constant = may_replace(polynomial, t, MAY_ZERO);
        polynomial = may_query_holds_any(constant, view->symbols) ? polynomial
                                                                  : may_sub(polynomial, constant);
    }
    const may_t whole = fractions != NULL && polynomial != NULL
                            ? short_polynomial(job, view, polynomial, kernel == MAY_ONE)
                            : NULL;
    for (may_addend_t term = {.of = may_found(whole) ? whole : NULL}; may_query_next_term(&term);) {
        sum = may_add(sum, absorbed(job, term.value, kernel));
    }
    return may_found(whole) ? may_answer_with_factors_out(sum) : whole;
}

static may_t as_it_stands(may_shortener_t *job, may_t fraction, may_t kernel)
{
    const may_t product = factors_of(job, fraction);
    if (!may_found(product)) {
        return product;
    }
    may_t best = absorbed(job, with_short_factors(job, product), kernel);
    const may_t variables = variables_in(product, job->x);
    for (size_t i = 0; may_nops(variables) <= 3 && i < may_nops(variables); i++) {
        const view_t view = view_of(variables, i, job->x, may_list_with(job->parts, product));
        best = may_query_shorter_form(best, in_partial_fractions(job, &view, product, kernel));
    }
    return best;
}

/* ---- Sines and cosines ---- */

/* tan(u/2) is sin(u)/(1 + cos(u)), if the integrand has a function of u. */
static may_t in_whole_angles(const may_shortener_t *job, may_t fraction)
{
    const may_t variables = variables_in(fraction, job->x);
    for (size_t i = 0; i < may_nops(variables); i++) {
        const may_t call = variables->child[i];
        for (size_t j = 0; may_is_trigonometric(call) && j < job->parts->count; j++) {
            const may_family_t *family = may_functions[call->tag]->family;
            const may_t u = job->parts->child[j];
            if (call->tag == family->tangent &&
                may_distributed(may_mul(MAY_TWO, call->child[0])) == may_distributed(u)) {
                fraction = may_replace(fraction, call,
                                       may_div(may_apply_to(family->sine, u),
                                               may_add(may_apply_to(family->cosine, u), MAY_ONE)));
            }
        }
    }
    return fraction;
}

may_t may_answer_times_kernel(may_shortener_t *job, may_t fraction, may_t kernel)
{
    may_t best =
        may_query_shorter_form(may_mul(fraction, kernel), term_by_term(job, fraction, kernel));
    if (!may_query_depends(fraction, job->x)) {
        return best;
    }
    best = may_query_shorter_form(best, as_it_stands(job, fraction, kernel));
    const may_t sines = may_holds_part(fraction, may_is_trigonometric)
                            ? may_tried(in_sines(in_whole_angles(job, fraction)))
                            : MAY_STAYS;
    may_t last = fraction;
    for (int cosines = 0; may_found(sines) && cosines < 2; cosines++) {
        const may_t reduced = may_simplify_reduce(sines, cosines, 1);
        if (may_found(reduced) && reduced != last) {
            best = may_query_shorter_form(best, as_it_stands(job, reduced, kernel));
            last = reduced;
        }
    }
    return best;
}

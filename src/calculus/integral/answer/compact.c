/* Making a long antiderivative compact. It is written as a sum of KERNELS, which are products of
 * logarithms, radicals and the like, each times a rational function. Those are made short, and the
 * factors that terms share are taken out. */
#include "calculus/integral/answer/answer.h"

#define SHORTEST 60.0     /* in may_query_size */
#define GROWTH 1.25       /* over the integrand's size, below which an answer is left alone */
#define WORTHWHILE 0.9    /* of the size */
#define LEAST_GAIN 24.0   /* for giving up the form of a textbook */
#define LEAST_SAVING 10.0 /* for taking a factor out */

enum {
    MOST_TERMS = 1024,
    HIGHEST_OPENED = 3,
    MOST_SHARING = 64 /* terms among which common factors are looked for */
};

/* ---- Terms that share factors ---- */

may_t may_answer_grouped(may_t sum, may_splitter_t *split, may_t x)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = sum != NULL;
    for (may_addend_t t = {.of = may_distributed(sum)}; going && may_query_next_term(&t);) {
        may_t rest;
        const may_t key = split(&rest, t.value, x);
        going = key != NULL && may_query_add_at(&pairs, key, rest);
    }
    return may_finish_list(&pairs, going);
}

/* The sum of the terms that have this factor. */
static may_t terms_with(may_t sum, may_factor_t factor)
{
    may_t group = MAY_ZERO;
    for (may_addend_t t = {.of = sum}; may_query_next_term(&t);) {
        const may_t exponent = may_exponent_in(t.monomial, factor.base);
        group = exponent == factor.exponent ? may_add(group, t.value) : group;
    }
    return group;
}

/* The factor that saves most goes first. */
may_t may_answer_with_factors_out(may_t sum)
{
    if (!may_sum_p(sum) || may_nterms(sum) > MOST_SHARING) {
        return sum;
    }
    may_factor_t best = {.base = NULL};
    double most = LEAST_SAVING;
    for (may_addend_t t = {.of = sum}; may_query_next_term(&t);) {
        for (may_factor_t p = {.of = t.monomial}; may_query_next_factor(&p);) {
            double others = 0;
            for (may_addend_t later = t; may_query_next_term(&later);) {
                others += may_exponent_in(later.monomial, p.base) == p.exponent;
            }
            const double saving =
                others > 0 ? others * may_query_size(may_power_node(p.base, p.exponent)) : 0;
            best = saving > most ? p : best;
            most = fmax(most, saving);
        }
    }
    if (best.base == NULL) {
        return sum;
    }
    const may_t group = terms_with(sum, best);
    may_t rest;
    may_t common = may_antidiff_common_factor(&rest, group, false);
    if (common != NULL && may_looks_negative(common)) {
        common = may_neg(common);
        rest = may_distributed(may_neg(rest));
    }
    const may_t plain = may_times_term(group, may_pow(best.base, may_neg(best.exponent)));
    const may_t product =
        may_query_size(may_mul(common, rest)) <= may_query_size(plain) + most
            ? may_mul(common, may_answer_with_factors_out(rest))
            : may_mul(may_power_node(best.base, best.exponent), may_answer_with_factors_out(plain));
    return may_add(product, may_answer_with_factors_out(may_sub(sum, group)));
}

/* ---- Kernels ---- */

/* A radical goes to its least positive power. */
static may_t kernel_of(may_t *fraction, may_t term, may_t x)
{
    may_t kernel = MAY_ONE;
    for (may_factor_t p = {.of = term}; may_query_next_factor(&p);) {
        if (!may_answer_is_fraction(may_power_node(p.base, p.exponent), x)) {
            const bool radical = may_query_depends(p.base, x) && may_answer_is_fraction(p.base, x);
            const may_t whole =
                radical ? may_floor(may_rational_constant_term(p.exponent)) : MAY_ZERO;
            kernel = may_mul(kernel, may_pow(p.base, may_sub(p.exponent, whole)));
        }
    }
    *fraction = may_div(term, kernel);
    return kernel;
}

/* With the sums of kernels multiplied out, but for those of a list. */
static may_t opened(may_t sum, may_t kept, may_t x)
{
    may_t result = sum != NULL ? MAY_ZERO : NULL;
    for (may_addend_t t = {.of = may_distributed(sum)};
         result != NULL && may_query_next_term(&t);) {
        may_t term = t.value;
        for (may_factor_t p = {.of = t.monomial}; term == t.value && may_query_next_factor(&p);) {
            if (may_sum_p(p.base) && may_is_small(p.exponent) && may_small_value(p.exponent) > 0 &&
                may_small_value(p.exponent) <= HIGHEST_OPENED &&
                !may_answer_is_fraction(p.base, x) && !may_is_among(p.base, kept)) {
                term = opened(may_times_term(p.base, may_div(term, p.base)), kept, x);
            }
        }
        result = may_add(result, term);
        result = may_nterms(result) <= MOST_TERMS ? result : NULL;
    }
    return result;
}

may_t may_answer_kernels(may_t e, may_t kept, may_t x)
{
    return may_answer_grouped(opened(e, kept, x), kernel_of, x);
}

static may_t with_short_exponent(may_t base, may_t exponent)
{
    return may_is_e(base) && may_sum_p(exponent)
               ? may_exp(
                     may_query_shorter_form(exponent, may_expand(may_antidiff_if_light(exponent))))
               : MAY_STAYS;
}

/* So that b^u cancels exp(-u log(b)). */
static may_t as_exponential(may_t base, may_t exponent)
{
    return may_symbol_p(base) && may_sum_p(exponent) ? may_exp(may_mul(exponent, may_log(base)))
                                                     : MAY_STAYS;
}

static may_t with_short_exponents(may_t antiderivative)
{
    const may_rules_t shortening = {.power = with_short_exponent};
    const may_t other =
        may_simplify_transform(antiderivative, &(may_rules_t){.power = as_exponential});
    const may_t plain = may_simplify_transform(antiderivative, &shortening);
    return other != antiderivative
               ? may_query_shorter_form(plain, may_simplify_transform(other, &shortening))
               : plain;
}

/* The calls that the integrand lacks get short arguments. */
static may_t with_short_arguments(may_shortener_t *job, may_t antiderivative)
{
    antiderivative = with_short_exponents(antiderivative);
    const may_t parts = may_antidiff_parts(antiderivative, job->x);
    may_t olds = may_list(0, NULL);
    may_t news = olds;
    for (size_t i = 0; i < may_nops(parts); i++) {
        const may_t call = parts->child[i];
        if (may_is(call, MAY_NODE_FUNCTION) && may_integral_is_primitive(call) &&
            !may_is_among(call, job->parts)) {
            const may_t argument = may_variable_of(call);
            const may_t other = may_answer_factored(job, argument);
            if (may_query_size(other) < WORTHWHILE * may_query_size(argument)) {
                olds = may_list_with(olds, call);
                news = may_list_with(news, may_apply_like(call, other));
            }
        }
    }
    return olds != NULL && news != NULL
               ? may_replace_all(antiderivative, olds->count, olds->child, news->child)
               : NULL;
}

/* ---- The whole ---- */

static may_t by_kernels(may_shortener_t *job, may_t groups)
{
    may_t result = groups != NULL ? MAY_ZERO : NULL;
    for (size_t i = 0; groups != NULL && i < groups->count; i += 2) {
        result =
            may_add(result, may_answer_times_kernel(job, groups->child[i + 1], groups->child[i]));
    }
    /* With numbers, the search has chosen the form that is real. */
    result = may_nops(may_indets(result)) > 1 ? may_antidiff_in_atanh(result, job->x) : result;
    return may_antidiff_if_defined(may_answer_with_factors_out(result));
}

may_t may_answer_compacted(may_t antiderivative, const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    const double size = may_query_size(antiderivative);
    may_shortener_t job;
    if (size < SHORTEST || size < GROWTH * integrand->size || !may_answer_start(&job, integrand)) {
        return antiderivative;
    }
    const may_t start =
        may_query_shorter_form(antiderivative, with_short_arguments(&job, antiderivative));
    const may_t sums[] = {may_answer_kernels(start, job.parts, x),
                          may_answer_kernels(start, may_list(0, NULL), x)};
    may_t best = may_query_shorter_form(start, by_kernels(&job, sums[0]));
    best = sums[1] != sums[0] ? may_query_shorter_form(best, by_kernels(&job, sums[1])) : best;
    return best == NULL || may_query_size(best) < fmin(WORTHWHILE * size, size - LEAST_GAIN)
               ? best
               : antiderivative;
}

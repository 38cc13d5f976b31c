/* A function of L times a rational function of t = exp(k L), where L is x, a logarithm or an
 * inverse function. A polynomial in L gives polylogarithms, and a power of a line incomplete gamma
 * functions. */
#include "calculus/integral/answer/jumps.h"
#include "calculus/integral/special/special.h"

#define ROUNDING 1e-9

enum {
    HIGHEST_WEIGHT = 32
};

/* The integrand is the weight, in the symbol l for L, times the density and dL; and dt/t = rate dl.
 */
typedef struct {
    may_search_t *search;
    may_t l;
    may_t call;
    may_t weight;
    may_t rate;
    may_density_t density;
} job_t;

static may_t in_x(const job_t *job, may_t e)
{
    return may_replace(e, job->l, job->call);
}

/* ---- Powers of a line ---- */

/* Of h exp(g) dg, for dg = rate dl, over exp(g). If h is a multiple of z^p with z = g + constant,
 * its logarithmic derivative by g shows both. */
static may_t over_exponential(may_t h, may_t rate, may_t l)
{
    if (may_query_is_polynomial_in(h, l) && !may_query_depends(rate, l)) {
        may_t sum = MAY_ZERO;
        for (; h != MAY_ZERO && h != NULL; h = may_neg(may_div(may_diff(h, l), rate))) {
            sum = may_add(sum, h);
        }
        return h != NULL ? sum : NULL;
    }
    const may_t slope = may_normal(may_antidiff_if_light(
        may_antidiff_spread(may_div(MAY_ONE, may_mul(h, rate)), may_diff(h, l))));
    if (slope == MAY_ZERO || slope == NULL) {
        return slope != NULL ? h : NULL;
    }
    const may_t p = may_normal(may_div(rate, may_diff(may_div(MAY_ONE, slope), l)));
    if (p == NULL || may_query_depends(p, l)) {
        return p != NULL ? MAY_STAYS : NULL;
    }
    const may_t z = may_factor_lightly(may_normal(may_neg(may_div(p, slope))));
    const may_t order = may_normal(may_add(p, MAY_ONE));
    const may_t factor = may_div(h, may_pow(z, p));
    /* That factor may change where z is 0, and there the lower function vanishes. With x^n in the
     * exponent, n is likely to be positive. */
    const bool positive = order != NULL && may_query_depends(rate, l) && may_symbols(order) != 0
                              ? !may_query_seems_negative(order)
                              : may_proved(order, MAY_IS_POSITIVE);
    const bool lower = positive && may_query_depends(factor, l);
    return may_mul(may_mul(factor, may_exp(z)),
                   lower ? may_neg(may_lowergamma(order, z)) : may_uppergamma(order, z));
}

/* For a Laurent polynomial, times t^exponent. */
static may_t of_monomials(const job_t *job, may_t polynomial, may_t exponent)
{
    const may_t t = job->density.chart->t;
    may_vector_t pairs;
    may_vector_init(&pairs);
    may_t sum = may_append_coefficients(&pairs, polynomial, t) ? MAY_ZERO : NULL;
    for (size_t i = 0; may_found(sum) && i < pairs.count; i += 2) {
        const may_t rate = may_mul(job->rate, may_add(pairs.items[i], exponent));
        const may_t own = rate == MAY_ZERO
                              ? may_antidiff_find_elementary(job->weight, job->l)
                              : over_exponential(may_div(job->weight, rate), rate, job->l);
        const may_t value =
            may_chart_value(&job->density, may_mul(pairs.items[i + 1], may_pow(t, pairs.items[i])));
        sum = may_found(own) ? may_add(sum, may_mul(in_x(job, own), value)) : own;
    }
    may_vector_clear(&pairs);
    return sum;
}

/* ---- Polynomials ---- */

/* Of weight * z/(1 - z) by L, where dz/z = rate dL. */
static may_t ladder(const job_t *job, may_t weight, may_t z, may_t rate)
{
    may_t sum = MAY_ZERO;
    for (int64_t order = 1; weight != MAY_ZERO && sum != NULL; order++) {
        weight = may_div(weight, rate);
        sum = may_add(sum, may_mul(in_x(job, weight), may_polylog(MAY_SMALL(order), z)));
        weight = may_neg(may_diff(weight, job->l));
    }
    return sum;
}

/* Whether a multiple z of t crosses the cut from 1 on, as it runs round a circle or along a line.
 * Then 1/z serves, since 1/(1 - z) = -(1/z)/(1 - 1/z). Samples stand for the parameters. */
static bool meets_cut(const job_t *job, may_t z)
{
    const may_chart_t *chart = job->density.chart;
    const bool circle = may_antidiff_is_complex(job->rate);
    may_line_t line = {may_diff(z, chart->t), MAY_ZERO};
    if (!circle && !(may_is_call_of(job->call, MAY_FUNCTION_LOG) &&
                     may_query_is_line(&line, may_chart_at(&job->density, z), chart->x))) {
        return false;
    }
    const may_t constants = may_list(2, (const may_t[]){line.slope, line.offset});
    for (size_t i = 0; constants != NULL && i < MAY_POSITIVE_SAMPLES; i++) {
        double complex k[2];
        may_curve_sample(k, constants, i);
        const double crossing =
            circle ? cabs(k[0]) : creal(k[1]) - creal(k[0]) * cimag(k[1]) / cimag(k[0]);
        const bool real = !circle && fabs(cimag(k[0])) <= ROUNDING * cabs(k[0]);
        if (!real && crossing > ROUNDING && fabs(crossing - 1) > ROUNDING) {
            return crossing > 1;
        }
    }
    return false;
}

/* A square root, and what is to stand for it; the first is NULL if nothing is. */
typedef struct {
    may_t radical;
    may_t image;
} orientation_t;

/* Of the roots c + s and c - s of a quadratic, one may lie inside that circle and one outside. With
 * the sign of c given to the square root in s, each keeps its side whatever the parameters are. */
static orientation_t orientation_of(const job_t *job, may_t root)
{
    const orientation_t none = {NULL, NULL};
    if (!may_antidiff_is_complex(job->rate) || job->call != job->density.chart->x) {
        return none;
    }
    const may_t sum = may_expand(may_antidiff_if_light(root));
    for (may_addend_t t = {.of = sum}; may_query_next_term(&t);) {
        for (may_factor_t p = {.of = t.monomial}; may_query_next_factor(&p);) {
            if (!may_sum_p(p.base) || p.exponent != may_set_si_ui(1, 2) ||
                may_occurs(p.base, job->density.rational)) {
                continue;
            }
            const may_t radical = may_power_node(p.base, p.exponent);
            const may_t ratio = may_antidiff_primitive(may_normal(
                may_div(may_replace(sum, radical, MAY_ZERO), may_coeff(sum, radical, MAY_ONE))));
            const may_t c = ratio != NULL ? may_monomial_of(ratio) : NULL;
            const may_t square = may_antidiff_primitive(may_div(p.base, may_mul(c, c)));
            return square != NULL && may_symbols(c) != 0
                       ? (orientation_t){radical, may_mul(c, may_sqrt(square))}
                       : none;
        }
    }
    return none;
}

static may_t oriented(may_t e, orientation_t orientation)
{
    return orientation.radical != NULL
               ? may_antidiff_primitive(may_replace(e, orientation.radical, orientation.image))
               : e;
}

/* Each reduction leaves simple poles, and by parts a rational function beside the next derivative.
 */
static may_t of_polynomial(const job_t *job)
{
    const may_density_t *density = &job->density;
    const may_t t = density->chart->t;
    may_t sum = MAY_ZERO;
    may_t fraction = density->rational;
    for (may_t weight = job->weight;
         weight != MAY_ZERO && fraction != MAY_ZERO && may_found(sum);) {
        const may_t taken =
            may_div(may_antidiff_reduce(job->search, &fraction, t, MAY_ZERO, t), job->rate);
        may_t constant;
        const may_t poles = may_chart_simple_poles(&constant, fraction, t);
        for (size_t i = 0; may_found(poles) && i < poles->count; i++) {
            const may_t line = poles->child[i]->child[1];
            const may_t offset = may_replace(line, t, MAY_ZERO);
            may_t share = may_div(poles->child[i]->child[0], offset);
            share = may_query_shorter_form(share, may_normal(may_antidiff_if_light(share)));
            const orientation_t orientation = orientation_of(job, offset);
            share = oriented(share, orientation);
            const may_t z = oriented(may_sub(MAY_ONE, may_div(line, offset)), orientation);
            if (meets_cut(job, z)) {
                const may_t inverse = may_chart_at(density, may_div(MAY_ONE, z));
                sum = may_sub(sum, may_antidiff_spread(
                                       share, ladder(job, weight, inverse, may_neg(job->rate))));
            } else {
                constant = may_add(constant, share);
                sum = may_add(sum,
                              may_antidiff_spread(
                                  share, ladder(job, weight, may_chart_at(density, z), job->rate)));
            }
        }
        sum = may_add(sum, may_mul(in_x(job, weight), may_chart_at(density, taken)));
        sum = may_add(
            sum, may_mul(may_normal(constant), in_x(job, may_ratint_integrate(weight, job->l))));
        sum = may_found(poles) && !may_query_depends(constant, t) ? sum : may_tried(NULL);
        weight = may_diff(weight, job->l);
        fraction = may_neg(taken);
    }
    return may_found(sum) ? may_mul(may_chart_value(density, MAY_ONE), sum) : sum;
}

static may_t finish(job_t *job)
{
    may_density_t *density = &job->density;
    const may_t t = density->chart->t;
    const may_t powers = density->powers;
    density->rational = may_normal(may_antidiff_if_light(density->rational));
    if (density->rational == NULL || job->rate == NULL || powers->count > 1 ||
        (powers->count == 1 && powers->child[0]->child[0] != t)) {
        return may_tried(NULL);
    }
    may_t constant;
    if (!may_sum_p(
            may_query_factors_with(&constant, may_factor(may_denom(density->rational)), t)) &&
        may_query_is_polynomial_in(
            may_mul(density->rational, may_pow(t, may_degree(may_denom(density->rational), t))),
            t)) {
        return of_monomials(job, may_expand(density->rational),
                            powers->count > 0 ? powers->child[0]->child[1] : MAY_ZERO);
    }
    const may_form_t form = may_query_form_in(job->weight, job->l);
    if (powers->count > 0 || !form.polynomial || form.degree > HIGHEST_WEIGHT ||
        may_query_depends(job->rate, job->l)) {
        return MAY_STAYS;
    }
    const may_t even = may_replace(density->rational, may_mul(t, t), job->l);
    if (even != NULL && !may_query_depends(even, t)) {
        density->rational = may_replace(even, job->l, t);
        density->image = may_mul(t, t);
        job->rate = may_mul(MAY_TWO, job->rate);
    }
    return of_polynomial(job);
}

/* ---- The charts ---- */

/* Returns the factors of f that hold none of the parts, and sets the others. */
static may_t factors_without(may_t *others, may_t f, may_t parts)
{
    *others = MAY_ONE;
    for (may_factor_t p = {.of = f}; may_query_next_factor(&p);) {
        const may_t power = may_power_node(p.base, p.exponent);
        bool holds = false;
        for (size_t i = 0; !holds && i < parts->count; i++) {
            holds = may_contains(power, parts->child[i]) == MAY_YES;
        }
        *others = holds ? may_mul(*others, power) : *others;
    }
    return may_div(f, *others);
}

static may_t in_variable(const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    may_chart_t chart;
    may_density_t parts[2];
    may_t waves;
    if (!may_chart_exponential(&chart, integrand)) {
        return may_tried(NULL);
    }
    const may_t l = may_antidiff_spare_symbol(integrand->search);
    const may_t weight = factors_without(&waves, integrand->f, chart.olds);
    if (!may_query_depends(weight, x) && may_query_is_linear(may_log(chart.u), x)) {
        return MAY_STAYS;
    }
    job_t job = {integrand->search, l, x, may_replace(weight, x, l),
                 .rate = may_replace(may_div(may_diff(chart.u, x), chart.u), x, l)};
    if (!may_chart_read(parts, &chart, waves)) {
        return may_tried(NULL);
    }
    job.density = parts[0];
    return finish(&job);
}

/* x, where a quotient of lines in it has this value; or MAY_STAYS. */
static may_t inverted(may_t quotient, may_t value, may_t x)
{
    may_line_t line;
    return may_query_is_rational_in(quotient, x) &&
                   may_query_is_line(
                       &line, may_sub(may_numer(quotient), may_mul(value, may_denom(quotient))), x)
               ? may_neg(may_div(line.offset, line.slope))
               : MAY_STAYS;
}

/* The logarithm is that of a power of a line, or of a quotient of two. */
static may_t in_logarithm(job_t *job, const may_integrand_t *integrand, may_t rest)
{
    const may_t x = integrand->x;
    const may_t slope = may_normal(may_antidiff_if_light(may_diff(job->call, x)));
    may_chart_t chart = may_chart_plain(integrand);
    may_t constant;
    may_factor_t p = {.of = may_query_is_rational_in(slope, x)
                                ? may_query_factors_with(&constant, may_factor(may_denom(slope)), x)
                                : NULL};
    if (!may_query_next_factor(&p)) {
        return may_tried(NULL);
    }
    chart.u = p.base;
    chart.u = may_query_next_factor(&p) ? may_div(chart.u, p.base) : chart.u;
    job->rate = may_normal(may_div(may_diff(chart.u, x), may_mul(chart.u, slope)));
    const may_t old = may_query_depends(job->rate, x) ? MAY_STAYS : inverted(chart.u, chart.t, x);
    may_density_t parts[2];
    if (!may_found(old) || (chart.news = may_as_list(old)) == NULL ||
        !may_chart_read(parts, &chart, may_div(rest, slope))) {
        return may_tried(NULL);
    }
    job->density = parts[0];
    return finish(job);
}

/* The rest is a rational function of x, times a leg of the call or not. */
static may_t in_angle(job_t *job, const may_integrand_t *integrand, may_t rest)
{
    const may_t x = integrand->x;
    may_t legs[3] = {MAY_ONE};
    const may_family_t *family = may_simplify_legs(legs + 1, job->call);
    if (family == NULL) {
        return MAY_STAYS;
    }
    const may_chart_t plain = may_chart_plain(integrand);
    const may_t t = plain.t;
    const may_t inverse = may_div(MAY_ONE, t);
    const may_t images[] = {MAY_ONE, may_in_exponentials(family->sine, t, inverse),
                            may_in_exponentials(family->cosine, t, inverse)};
    const may_function_t *function = may_function_of(job->call);
    const may_t argument = may_formula(function, function->inverse, &job->l);
    const may_t old = argument != NULL ? inverted(job->call->child[0],
                                                  may_in_exponentials(argument->tag, t, inverse), x)
                                       : NULL;
    may_chart_t chart = plain;
    job->rate = may_family_unit(family);
    chart.u = may_exp(may_mul(job->rate, job->call));
    for (size_t i = 0; may_found(old) && i < MAY_COUNT(legs); i++) {
        may_density_t parts[2];
        if (may_chart_read(parts, &plain,
                           may_div(rest, may_mul(legs[i], may_diff(job->call, x)))) &&
            parts[0].powers->count == 0) {
            job->density = (may_density_t){
                &chart,
                may_mul(may_replace(parts[0].rational, t, may_normal(old)), images[i]),
                parts[0].powers,
                t,
                MAY_ONE,
                may_chart_value(parts, MAY_ONE)};
            return finish(job);
        }
    }
    return may_tried(NULL);
}

may_t may_chart_by_exponentials(const may_integrand_t *integrand)
{
    may_t found = may_tried(in_variable(integrand));
    for (size_t i = 0; found == MAY_STAYS && i < integrand->parts->count; i++) {
        job_t job = {integrand->search, may_antidiff_spare_symbol(integrand->search),
                     .call = integrand->parts->child[i]};
        if (may_integral_is_primitive(job.call) && job.call->count == 1) {
            const may_t rest = factors_without(&job.weight, integrand->f, may_as_list(job.call));
            job.weight = may_replace(job.weight, job.call, job.l);
            if (job.weight != NULL && !may_query_depends(job.weight, integrand->x)) {
                found = may_tried((may_is_call_of(job.call, MAY_FUNCTION_LOG)
                                       ? in_logarithm
                                       : in_angle)(&job, integrand, rest));
            }
        }
    }
    return found;
}

/* ---- What leads to those ---- */

/* The argument, or the base of the power that it is a multiple of. */
static may_t innermost_base(may_t call, may_t x)
{
    may_t constant;
    const may_t part = may_query_factors_with(&constant, may_variable_of(call), x);
    return may_kind(part) == MAY_POWER && part->child[0] != x ? part->child[0] : part;
}

/* In a power of x that stands in a logarithm or the like, there are fewer poles. */
may_t may_chart_by_inner_power(const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    const may_t t = may_antidiff_next_variable(integrand->search);
    for (size_t i = 0; i < integrand->parts->count; i++) {
        const may_t call = integrand->parts->child[i];
        may_t constant;
        const may_t u =
            may_integral_is_primitive(call)
                ? may_query_factors_with(&constant,
                                         may_antidiff_varying_terms(innermost_base(call, x), x), x)
                : NULL;
        if (u == NULL || may_kind(u) != MAY_POWER || u->child[0] != x ||
            u->child[1] == MAY_MINUS_ONE || may_query_depends(u->child[1], x)) {
            continue;
        }
        const may_t g =
            may_tried(may_replace(may_div(may_mul(integrand->f, x), u->child[1]), u, t));
        if (may_found(g) && !may_query_depends(g, x)) {
            return may_antidiff_seek_through(integrand->search, may_div(g, t), u);
        }
    }
    return may_tried(NULL);
}

/* With a logarithm for each pole. */
static may_t of_fraction(may_search_t *search, may_t fraction, may_t x)
{
    may_t sum = may_antidiff_reduce(search, &fraction, MAY_ONE, MAY_ZERO, x);
    may_t polynomial;
    const may_t poles = may_chart_simple_poles(&polynomial, fraction, x);
    for (size_t i = 0; may_found(poles) && i < poles->count; i++) {
        const may_t line = poles->child[i]->child[1];
        sum = may_add(
            sum, may_div(may_mul(poles->child[i]->child[0], may_log(line)), may_diff(line, x)));
    }
    return may_found(poles) ? may_add(sum, may_ratint_integrate(polynomial, x)) : poles;
}

/* One factor with a logarithm or the like is differentiated, where the search takes all at once. */
may_t may_chart_by_parts(const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    may_t found = MAY_STAYS;
    for (may_factor_t p = {.of = integrand->f}; found == MAY_STAYS && may_query_next_factor(&p);) {
        may_t constant;
        const may_t call =
            may_query_factors_with(&constant, may_antidiff_varying_terms(p.base, x), x);
        if (call == NULL || !may_integral_is_primitive(call) ||
            !may_proved(p.exponent, MAY_IS_POSITIVE) || !may_integer_p(p.exponent)) {
            continue;
        }
        const may_t u = may_power_node(p.base, p.exponent);
        const may_t rest = may_div(integrand->f, u);
        const may_t v = may_tried(may_query_is_rational_in(rest, x)
                                      ? of_fraction(integrand->search, rest, x)
                                      : may_antidiff_seek(integrand->search, rest));
        const may_t other =
            may_tried(may_antidiff_seek(integrand->search, may_antidiff_spread(may_diff(u, x), v)));
        found = may_found(other) ? may_sub(may_mul(u, v), other) : other;
    }
    return found;
}

may_t may_chart_by_splitting_poles(const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    may_t fraction;
    const may_t rest = may_query_split_rational(&fraction, integrand->f, x);
    may_t lines = MAY_ONE;
    const may_t below = may_factor(may_denom(may_antidiff_if_light(fraction)));
    if (rest == NULL || (!may_is_sine_or_cosine(rest) &&
                         !(may_kind(rest) == MAY_POWER && may_is_e(rest->child[0])))) {
        return may_tried(NULL);
    }
    for (may_factor_t p = {.of = below}; may_query_next_factor(&p);) {
        lines = may_query_form_in(p.base, x).degree > 1 ? MAY_ZERO : lines;
    }
    if (lines != MAY_ZERO) {
        return MAY_STAYS;
    }
    const may_t taken = may_antidiff_reduce(integrand->search, &fraction, MAY_ONE, MAY_ZERO, x);
    may_t polynomial;
    const may_t poles = may_chart_simple_poles(&polynomial, fraction, x);
    may_t sum = may_found(poles)
                    ? may_sub(may_mul(polynomial, rest), may_mul(taken, may_diff(rest, x)))
                    : poles;
    for (size_t i = 0; may_found(sum) && i < poles->count; i++) {
        sum = may_add(sum,
                      may_mul(rest, may_div(poles->child[i]->child[0], poles->child[i]->child[1])));
    }
    return may_calculus_add_found(may_mul(taken, rest), may_antidiff_seek(integrand->search, sum));
}

/* Legendre's normal forms (DLMF, 19.14). A quotient of lines w takes three roots of the radicand to
 * 0, 1 and infinity, and the fourth to 1/m. Any angle whose squared sine is w serves as the
 * amplitude. */
#include "calculus/integral/special/special.h"

typedef struct {
    may_t lines[4]; /* whose roots go to 0, 1, 1/m and infinity */
    may_t w;
    may_t m;
    may_t amplitude;
} legendre_t;

/* 1/w at the root of a line. */
static may_t inverse_at(const legendre_t *form, may_t line, may_t t)
{
    const may_t *l = form->lines;
    return may_normal(
        may_div(may_mul(may_chart_bracket(line, l[3], t), may_chart_bracket(l[1], l[0], t)),
                may_mul(may_chart_bracket(line, l[0], t), may_chart_bracket(l[1], l[3], t))));
}

static bool by_chart(legendre_t *form, const may_density_t *density, may_t radicand)
{
    const may_chart_t *chart = density->chart;
    const may_t t = chart->t;
    const size_t level = density->image != t;
    const may_t w = chart->sines[level];
    if (w == NULL || (level == 1 && density->image != may_mul(t, t))) {
        return false;
    }
    const may_t rest = may_normal(may_div(radicand, may_mul(w, may_sub(MAY_ONE, w))));
    *form =
        (legendre_t){{w, may_sub(MAY_ONE, w), rest, MAY_ONE}, w, NULL, chart->amplitudes[level]};
    return may_query_is_linear(rest, t) && (form->m = inverse_at(form, rest, t)) != NULL;
}

bool may_chart_has_amplitude(const may_density_t *density, may_t radicand)
{
    legendre_t form;
    return by_chart(&form, density, radicand);
}

/* A form should have a fold at w = 0, and any other at w = 1/m. Then w stays below 1, and so the
 * amplitude off its cut, on both arcs where the root is real. After that short forms are best, and
 * those that look real near w = 0. */
static double cost_of(const legendre_t *form, const may_density_t *density)
{
    const may_t t = density->chart->t;
    const int rank = may_chart_rank(density, form->lines[0]);
    const double folds = rank > 1 ? rank + (may_chart_rank(density, form->lines[2]) > 1) / 2.0 : 0;
    const bool beyond =
        may_symbols(form->m) == 0 && !may_proved(may_sub(MAY_ONE, form->m), MAY_IS_POSITIVE);
    may_t constant;
    may_query_factors_with(&constant, form->w, t);
    return may_query_size(form->w) + may_query_size(form->m) - 1e4 * folds - 8 * rank +
           (beyond ? 6 : 0) + (may_query_seems_negative(constant) ? 4 : 0) +
           (may_query_depends(form->lines[3], t) ? 8 : 0);
}

/* A square root of w, in x. One with the leg for a factor is smooth at the folds. */
static may_t sine_of(may_t w, const may_density_t *density)
{
    const may_chart_t *chart = density->chart;
    const may_t plain = may_solve_some_root(may_chart_at(density, w), 2);
    if (chart->leg == NULL) {
        return plain;
    }
    const may_t rest = may_div(may_replace(w, chart->t, density->image), chart->leg_square);
    const may_t root = may_solve_some_root(may_normal(rest), 2);
    return may_query_shorter_form(plain,
                                  may_mul(chart->leg_value, may_replace(root, chart->t, chart->u)));
}

static bool by_roots(legendre_t *best, const may_density_t *density)
{
    const may_t t = density->chart->t;
    may_t lines = may_list(0, NULL);
    for (size_t i = 0; may_found(lines) && i < density->powers->count; i++) {
        const may_t base = density->powers->child[i]->child[0];
        const may_t own =
            may_query_form_in(base, t).degree <= 2 ? may_chart_lines(base, t) : MAY_STAYS;
        lines = may_found(own) ? may_join_lists(lines, own) : own;
    }
    if (!may_found(lines)) {
        return false;
    }
    const may_t all[] = {lines->child[0], lines->child[1], lines->child[2],
                         lines->count > 3 ? lines->child[3] : MAY_ONE};
    best->w = NULL;
    for (size_t code = 0; code < 64; code++) {
        const size_t i = code % 4;
        const size_t j = code / 4 % 4;
        const size_t k = code / 16;
        if (i == j || i == k || j == k || (lines->count == 3 && k != 3)) {
            continue;
        }
        legendre_t form = {{all[i], all[j], all[6 - i - j - k], all[k]},
                           .w = may_chart_cross_ratio(all[i], all[j], all[k], t)};
        form.m = inverse_at(&form, form.lines[2], t);
        if (form.w == NULL || form.m == NULL) {
            return false;
        }
        *best = best->w == NULL || cost_of(&form, density) < cost_of(best, density) ? form : *best;
    }
    best->amplitude = may_asin(sine_of(best->w, density));
    return best->amplitude != NULL;
}

/* The powers times dt, over the differential of the integral of the first kind. */
static may_t weight_of(const legendre_t *form, const may_density_t *density, bool angle)
{
    const may_t t = density->chart->t;
    const may_t root = may_sqrt(may_chart_at(density, may_sub(MAY_ONE, may_mul(form->m, form->w))));
    if (angle) {
        const may_t x = density->chart->x;
        const may_t speed = may_div(may_diff(density->chart->u, x), may_diff(form->amplitude, x));
        const may_t slope = may_replace(may_diff(density->image, t), t, density->chart->u);
        return may_mul(may_mul(may_chart_value(density, MAY_ONE), root), may_mul(speed, slope));
    }
    const may_t cosine = may_sqrt(may_chart_at(density, may_sub(MAY_ONE, form->w)));
    const may_t rational = may_div(may_mul(MAY_TWO, form->w), may_diff(form->w, t));
    /* For m < 0 the arguments of the two radicands have opposite signs. */
    const may_t both =
        may_mul(may_sub(MAY_ONE, form->w), may_sub(MAY_ONE, may_mul(form->m, form->w)));
    const may_t roots = may_proved(form->m, MAY_IS_NEGATIVE) ? may_sqrt(may_chart_at(density, both))
                                                             : may_mul(root, cosine);
    return may_div(may_mul(may_chart_value(density, rational), roots), sine_of(form->w, density));
}

typedef struct {
    may_t first;
    may_t second;
    may_t third; /* with its integrals */
} kinds_t;

/* A quotient of lines is a line in w, or else a constant plus a multiple of 1/(1 - n w). */
static void add_quotient(kinds_t *kinds, const legendre_t *form, may_t weight, may_t above,
                         may_t below, may_t t)
{
    if (weight == MAY_ZERO) {
        return;
    }
    const may_t n = inverse_at(form, below, t);
    const may_t lines[] = {form->lines[0], form->lines[n == MAY_ZERO ? 1 : 3]};
    may_t values[2];
    for (size_t i = 0; i < 2; i++) {
        values[i] = may_div(may_mul(weight, may_chart_bracket(lines[i], above, t)),
                            may_chart_bracket(lines[i], below, t));
    }
    const may_t gap = may_sub(values[0], values[1]);
    if (n == MAY_ZERO) {
        kinds->first = may_add(kinds->first, may_sub(values[0], may_div(gap, form->m)));
        kinds->second = may_add(kinds->second, may_div(gap, form->m));
    } else {
        kinds->first = may_add(kinds->first, values[1]);
        kinds->third =
            may_add(kinds->third, may_mul(may_factor_lightly(may_normal(gap)),
                                          may_ellippi_incomplete(n, form->amplitude, form->m)));
    }
}

/* With s for the sine of the amplitude, s t takes the place of the sine in the integrand. */
may_t may_chart_completed(may_t constant)
{
    const may_t call = constant != NULL ? may_monomial_of(constant) : NULL;
    if (call == NULL || !may_has_trait(may_function_of(call), MAY_TRAIT_AMPLITUDE)) {
        return constant;
    }
    const may_t m = call->child[call->count - 1];
    const may_t s = may_sin(may_variable_of(call));
    if (may_holds_part(s, may_is_trigonometric) ||
        may_shows_nonzero_somewhere(may_sub(may_mul(m, may_mul(s, s)), MAY_ONE))) {
        return constant;
    }
    const may_t inverse = may_normal(may_div(MAY_ONE, m));
    may_t complete = may_ellipk(inverse);
    if (call->tag == MAY_FUNCTION_ELLIPE_INCOMPLETE) {
        complete = may_add(may_mul(m, may_ellipe(inverse)), may_mul(may_sub(MAY_ONE, m), complete));
    } else if (call->tag == MAY_FUNCTION_ELLIPPI_INCOMPLETE) {
        complete = may_ellippi(may_normal(may_div(call->child[0], m)), inverse);
    }
    return may_mul(may_mul(may_coefficient_of(constant), s), complete);
}

may_t may_chart_elliptic(const may_density_t *density, may_t radicand, may_t fractions)
{
    const may_t t = density->chart->t;
    legendre_t form;
    const bool angle = by_chart(&form, density, radicand);
    may_t polynomial;
    const may_t poles = angle || by_roots(&form, density)
                            ? may_chart_simple_poles(&polynomial, fractions, t)
                            : MAY_STAYS;
    if (!may_found(poles)) {
        return poles;
    }
    kinds_t kinds = {MAY_ZERO, MAY_ZERO, MAY_ZERO};
    may_t algebraic = MAY_ZERO;
    const may_t square = may_coeff(polynomial, t, MAY_TWO);
    if (square != MAY_ZERO) {
        /* With radicand = l c, the derivative of c / sqrt(radicand) is (l c' - l' c) / (2 l) times
         * that root. */
        const may_t l = form.lines[3];
        const may_t c = may_quo(radicand, l, t);
        const may_t above = may_expand(
            may_div(may_sub(may_mul(l, may_diff(c, t)), may_mul(may_diff(l, t), c)), MAY_TWO));
        const may_t whole = may_quo(above, l, t);
        const may_t times = may_normal(may_div(square, may_coeff(whole, t, MAY_TWO)));
        algebraic = may_chart_value(density, may_mul(times, c));
        polynomial = may_sub(polynomial, may_mul(times, whole));
        add_quotient(&kinds, &form, may_neg(may_mul(times, may_rem(above, l, t))), MAY_ONE, l, t);
    }
    kinds.first = may_add(kinds.first, may_coeff(polynomial, t, MAY_ZERO));
    add_quotient(&kinds, &form, may_coeff(polynomial, t, MAY_ONE), t, MAY_ONE, t);
    for (size_t i = 0; i < poles->count; i++) {
        add_quotient(&kinds, &form, poles->child[i]->child[0], MAY_ONE, poles->child[i]->child[1],
                     t);
    }
    const may_t terms[] = {
        may_mul(may_factor_lightly(may_normal(kinds.first)), may_ellipf(form.amplitude, form.m)),
        may_mul(may_factor_lightly(may_normal(kinds.second)),
                may_ellipe_incomplete(form.amplitude, form.m)),
        kinds.third};
    const may_t weight = weight_of(&form, density, angle);
    return may_add(algebraic,
                   may_mul(may_query_shorter_form(weight, may_antidiff_primitive(weight)),
                           may_add_all(3, terms)));
}

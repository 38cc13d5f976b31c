/* Rational functions times powers of polynomials, in x, in a power of it, in a circular or
 * hyperbolic function, or in an exponential. After a reduction, what is left is elementary,
 * elliptic or hypergeometric, by the number of its singular points and their exponents. */
#include "calculus/integral/special/special.h"

enum {
    HIGHEST_RADICAND = 8
};

typedef struct {
    may_t radicand;  /* the product of the bases */
    may_t growth;    /* (radicand * powers)' / powers */
    may_t exponents; /* their sum, by degree */
    double degree;
    double highest; /* of one base */
    bool halves;
    bool algebraic;
} shape_t;

static shape_t shape_of(may_t powers, may_t t)
{
    shape_t shape = {MAY_ONE, MAY_ZERO, MAY_ZERO, .halves = true, .algebraic = true};
    for (size_t i = 0; i < powers->count; i++) {
        const may_t base = powers->child[i]->child[0];
        const may_t exponent = powers->child[i]->child[1];
        const double degree = may_query_form_in(base, t).degree;
        shape.growth = may_add(
            may_mul(shape.growth, base),
            may_mul(may_mul(may_add(exponent, MAY_ONE), may_diff(base, t)), shape.radicand));
        shape.radicand = may_mul(shape.radicand, base);
        shape.exponents = may_add(shape.exponents, may_mul(MAY_SMALL((int64_t)degree), exponent));
        shape.degree += degree;
        shape.highest = MAY_MAX(shape.highest, degree);
        shape.halves &= exponent == may_set_si_ui(-1, 2);
        shape.algebraic &= may_rational_p(exponent);
    }
    shape.exponents = may_expand(shape.exponents);
    return shape;
}

static bool is_elliptic(const shape_t *shape)
{
    return shape->halves && (shape->degree == 3 || shape->degree == 4);
}

/* ---- What a reduction leaves ---- */

/* The constant radicand * (scale * actual)^2, or MAY_STAYS if that is one only between the cuts. */
static may_t squared_weight(const may_density_t *density, may_t radicand)
{
    const may_t t = density->chart->t;
    may_density_t parts[2];
    if (!may_chart_read(parts, density->chart, may_pow_si(density->actual, 2)) ||
        parts[0].actual != MAY_ONE || parts[1].rational != MAY_ZERO) {
        return may_tried(NULL);
    }
    const may_t square = may_mul(parts[0].rational, may_pow_si(density->scale, 2));
    const may_t constant = may_normal(may_mul(square, may_replace(radicand, t, density->image)));
    return may_query_depends(constant, t) ? MAY_STAYS : constant;
}

/* line * scale * actual. Between two folds it is the tangent of half an angle, whose jumps are
 * known. */
static may_t root_value(const may_density_t *density, may_t line)
{
    const may_chart_t *chart = density->chart;
    const may_t value = may_chart_value(density, line);
    const may_t ratio = chart->bounded
                            ? may_div(may_mul(value, chart->leg_value), may_sub(MAY_ONE, chart->u))
                            : value;
    const may_t number =
        chart->bounded ? may_tried(may_normal(may_antidiff_if_light(ratio))) : MAY_STAYS;
    return may_found(number) && may_rational_p(number)
               ? may_mul(number, may_tan(chart->amplitudes[0]))
               : value;
}

/* Of fraction * speed by s, where t is `old`. */
static may_t in_root(may_t fraction, may_t t, may_t old, may_t speed, may_t s)
{
    may_t constant;
    const may_t varying = may_query_factors_with(&constant, fraction, t);
    const may_t image = may_mul(may_replace(varying, t, old), speed);
    const may_t found =
        fraction != MAY_ZERO
            ? may_antidiff_find_elementary(may_normal(may_antidiff_if_light(image)), s)
            : fraction;
    return may_found(found) ? may_antidiff_spread(constant, found) : found;
}

/* Over the square root of one line or two. The integral is rational in s = line * scale * actual,
 * whose square is a quotient of lines; and s is smooth at the root of that line. */
static may_t through_root(const may_density_t *density, const shape_t *shape, may_t fractions)
{
    const may_t t = density->chart->t;
    const may_t line = density->powers->child[may_chart_origin(density)]->child[0];
    const may_t constant = squared_weight(density, shape->radicand);
    if (!may_found(constant)) {
        return constant;
    }
    const may_t s =
        may_fresh_symbol(t, 0, may_list(3, (const may_t[]){fractions, constant, shape->radicand}));
    const may_t other = may_div(shape->radicand, line);
    const may_t gap = may_sub(may_mul(constant, line), may_mul(may_mul(s, s), other));
    const may_t old = may_neg(may_div(may_replace(gap, t, MAY_ZERO), may_diff(gap, t)));
    const may_t speed = may_div(may_mul(s, may_diff(old, s)), may_replace(line, t, old));
    /* With parameters, simple poles are far shorter than real forms. */
    may_t polynomial = MAY_ZERO;
    may_t bases = shape->radicand;
    for (may_addend_t term = {.of = may_distributed(fractions)}; may_query_next_term(&term);) {
        const may_factor_t pole = may_antidiff_pole_of(term.value, t);
        bases = pole.base != NULL ? may_mul(bases, pole.base) : bases;
    }
    const may_t poles = may_nops(may_indets(bases)) > 1
                            ? may_chart_simple_poles(&polynomial, fractions, t)
                            : MAY_STAYS;
    may_t found = in_root(may_found(poles) ? polynomial : fractions, t, old, speed, s);
    for (size_t i = 0; may_found(poles) && i < poles->count; i++) {
        const may_t *pole = poles->child[i]->child;
        const may_t own = in_root(may_div(MAY_ONE, pole[1]), t, old, speed, s);
        found = may_calculus_add_found(found, may_found(own) ? may_mul(pole[0], own) : own);
    }
    return may_found(found)
               ? may_antidiff_in_atanh(may_replace(found, s, root_value(density, line)),
                                       density->chart->x)
               : found;
}

/* If the root is that of the leg, the factor that is constant between the cuts beside it; else 1.
 */
static may_t beside_leg(const may_density_t *density, may_t radicand)
{
    const may_chart_t *chart = density->chart;
    const bool leg = chart->bounded && density->image == chart->t &&
                     may_expand(may_sub(radicand, chart->leg_square)) == MAY_ZERO;
    const may_t step = leg ? may_mul(may_chart_value(density, MAY_ONE), chart->leg_value) : MAY_ONE;
    return may_query_depends(step, chart->x) ? step : MAY_ONE;
}

static may_t of_elementary(const may_density_t *density, const shape_t *shape, may_t fractions)
{
    const may_t t = density->chart->t;
    const may_t powers = density->powers;
    const may_t step = shape->halves ? beside_leg(density, shape->radicand) : MAY_ONE;
    if (step != MAY_ONE && step != NULL) {
        may_density_t plain = *density;
        plain.scale = MAY_ONE;
        plain.actual = may_div(MAY_ONE, density->chart->leg_value);
        const may_t found = may_tried(through_root(&plain, shape, fractions));
        if (found != MAY_STAYS) {
            return may_mul(step, found);
        }
    }
    const may_t rooted = shape->halves && shape->highest == 1
                             ? may_tried(through_root(density, shape, fractions))
                             : MAY_STAYS;
    if (rooted != MAY_STAYS) {
        return rooted;
    }
    may_t root = MAY_ONE;
    if (powers->count == 2 && !shape->halves) {
        const may_t other = powers->child[1]->child[0];
        root = may_div(
            may_pow(may_div(powers->child[0]->child[0], other), powers->child[0]->child[1]), other);
    } else if (powers->count > 0) {
        root = may_pow(may_expand(shape->radicand), powers->child[0]->child[1]);
    }
    const may_t found = may_antidiff_find_elementary(may_antidiff_spread(root, fractions), t);
    if (!may_found(found)) {
        return found;
    }
    const may_t u = may_chart_at(density, t);
    const may_t weight = may_div(may_chart_value(density, MAY_ONE), may_replace(root, t, u));
    return may_mul(
        weight, may_antidiff_drop_constants(may_antidiff_unfold_inverses(may_replace(found, t, u)),
                                            density->chart->x));
}

/* Of a differential that is a multiple of z^a (1 - z)^b dz (DLMF, 8.17.8). */
static may_t of_beta(const may_density_t *density, may_t fraction, may_t z, may_t a, may_t b)
{
    const may_t slope = may_mul(may_diff(z, density->chart->t), may_add(a, MAY_ONE));
    const may_t weight = may_div(may_mul(fraction, may_mul(z, may_sub(MAY_ONE, z))), slope);
    const may_t lower = may_add(a, MAY_TWO);
    const may_t own = may_chart_at(density, z);
    const may_t plain = may_mul(may_chart_value(density, weight),
                                may_hyper(may_list(2, (const may_t[]){MAY_ONE, may_add(lower, b)}),
                                          may_as_list(lower), own));
    /* Euler's transformation, whose power may cancel the integrand's. */
    const may_t gap = may_sub(MAY_ONE, z);
    const may_t series = may_hyper(may_list(2, (const may_t[]){may_neg(b), may_add(a, MAY_ONE)}),
                                   may_as_list(lower), own);
    const may_t factor = may_div(may_chart_value(density, weight),
                                 may_pow(may_chart_at(density, gap), may_add(b, MAY_ONE)));
    return may_query_shorter_form(plain, may_mul(factor, series));
}

/* A rational function that is a product of powers of the two lines needs no reduction. */
static may_t of_two_powers(const may_density_t *density)
{
    const may_t t = density->chart->t;
    const may_t all =
        may_chart_with_power(density->powers, density->rational, MAY_ONE, density->chart);
    if (all == NULL || all->count != 2) {
        return may_tried(NULL);
    }
    const bool second =
        all->child[1]->child[0] == density->powers->child[may_chart_origin(density)]->child[0];
    const may_t *first = all->child[second]->child;
    const may_t *other = all->child[!second]->child;
    return may_query_is_linear(other[0], t)
               ? may_tried(of_beta(density, density->rational,
                                   may_chart_cross_ratio(first[0], other[0], MAY_ONE, t), first[1],
                                   other[1]))
               : MAY_STAYS;
}

static may_t of_hypergeometric(const may_density_t *density, const shape_t *shape, may_t fractions)
{
    const may_t t = density->chart->t;
    const may_t powers = density->powers;
    const size_t first = may_chart_origin(density);
    const may_t line = powers->child[first]->child[0];
    const may_t a = powers->child[first]->child[1];
    const may_t other = powers->count == 2 ? powers->child[1 - first]->child[0] : MAY_ONE;
    may_t constant;
    const may_t poles = may_chart_simple_poles(&constant, fractions, t);
    if (!may_found(poles) ||
        (poles->count > 0 && powers->count == 2 && !may_integer_p(shape->exponents))) {
        return poles != NULL ? MAY_STAYS : NULL;
    }
    /* A pole is a third singular point, so infinity must be none: over `lower`, the exponents add
     * up to -2. */
    const may_t lower = shape->exponents == MAY_ZERO ? other : MAY_ONE;
    may_t beside = MAY_ZERO;
    may_t sum = MAY_ZERO;
    for (size_t i = 0; i < poles->count; i++) {
        const may_t pole = poles->child[i]->child[1];
        const may_t weight = may_div(poles->child[i]->child[0], may_diff(pole, t));
        const may_t fraction =
            may_div(may_mul(weight, may_chart_bracket(pole, lower, t)), may_mul(pole, lower));
        sum = may_add(sum, of_beta(density, fraction, may_chart_cross_ratio(line, pole, other, t),
                                   a, MAY_MINUS_ONE));
        beside = may_add(beside, may_div(may_mul(weight, may_diff(lower, t)), lower));
    }
    const may_t rests[] = {constant, beside};
    for (int64_t i = 0; i < 2; i++) {
        if (rests[i] != MAY_ZERO) {
            sum = may_add(sum,
                          of_beta(density, rests[i], may_chart_cross_ratio(line, other, MAY_ONE, t),
                                  a, may_sub(shape->exponents, may_add(a, MAY_SMALL(i)))));
        }
    }
    return sum;
}

static may_t by_reduction(may_search_t *search, const may_density_t *density, const shape_t *shape)
{
    const may_t t = density->chart->t;
    if (shape->degree > HIGHEST_RADICAND) {
        return MAY_STAYS;
    }
    const may_t radicand = may_expand(shape->radicand);
    may_t fractions = density->rational;
    const may_t taken =
        may_antidiff_reduce(search, &fractions, radicand, may_expand(shape->growth), t);
    may_t rest = fractions == MAY_ZERO || fractions == NULL ? fractions : MAY_STAYS;
    if (rest == MAY_STAYS && is_elliptic(shape)) {
        rest = may_chart_elliptic(density, radicand, fractions);
    }
    if (rest == MAY_STAYS && shape->algebraic &&
        (shape->degree <= 1 || (shape->degree == 2 && may_integer_p(shape->exponents)))) {
        rest = may_tried(of_elementary(density, shape, fractions));
    }
    if (rest == MAY_STAYS && shape->degree <= 2 && shape->highest == 1) {
        const may_t whole = of_two_powers(density);
        if (whole != MAY_STAYS) {
            return whole;
        }
        rest = of_hypergeometric(density, shape, fractions);
    }
    return may_found(rest)
               ? may_add(may_chart_value(density, may_mul(taken, shape->radicand)), rest)
               : rest;
}

/* ---- Powers of the variable ---- */

static may_t of_density(may_search_t *search, const may_density_t *density);

/* The product of the bases that have this exponent, but for t. */
static may_t bases_with(may_t powers, may_t exponent, may_t t)
{
    may_t product = MAY_ONE;
    for (size_t i = 0; i < powers->count; i++) {
        const may_t *power = powers->child[i]->child;
        product = power[0] != t && power[1] == exponent ? may_mul(product, power[0]) : product;
    }
    return may_expand(product);
}

/* The gcd of a number and the differences of the exponents of a polynomial. */
static may_t stride_of(may_t stride, may_t polynomial, may_t t)
{
    may_t first = NULL;
    for (may_addend_t term = {.of = polynomial}; may_query_next_term(&term);) {
        const may_t exponent = may_exponent_in(term.monomial, t);
        first = first != NULL ? first : exponent;
        stride = may_number_gcd(stride, may_sub(exponent, first));
    }
    return stride;
}

static int64_t common_stride(const may_density_t *density)
{
    const may_t t = density->chart->t;
    may_t stride = MAY_ZERO;
    for (size_t i = 0; i < density->powers->count; i++) {
        stride = stride_of(stride,
                           bases_with(density->powers, density->powers->child[i]->child[1], t), t);
    }
    stride = stride == MAY_ZERO ? stride_of(stride, may_expand(may_denom(density->rational)), t)
                                : stride;
    return may_integer_p(stride) ? may_small_value(stride) : 0;
}

/* The terms of a Laurent polynomial whose exponents are j modulo k, over t^j and in t^k. */
static may_t section_of(may_t polynomial, may_t t, int64_t j, int64_t k)
{
    may_t sum = polynomial != NULL ? MAY_ZERO : NULL;
    for (may_addend_t term = {.of = polynomial}; may_query_next_term(&term);) {
        const may_t exponent = may_exponent_in(term.monomial, t);
        const may_t lower = may_div(may_sub(exponent, MAY_SMALL(j)), MAY_SMALL(k));
        sum = may_integer_p(lower)
                  ? may_add(sum, may_mul(term.value, may_pow(t, may_sub(lower, exponent))))
                  : sum;
    }
    return sum;
}

static may_t deflated_powers(const may_density_t *density, int64_t j, int64_t k)
{
    const may_t t = density->chart->t;
    may_t powers = may_chart_with_power(may_list(0, NULL), t, may_set_si_ui(j + 1 - k, (uint64_t)k),
                                        density->chart);
    for (size_t i = 0; i < density->powers->count; i++) {
        const may_t *power = density->powers->child[i]->child;
        size_t first = 0;
        while (density->powers->child[first]->child[1] != power[1]) {
            first++;
        }
        if (power[0] == t) {
            powers =
                may_chart_with_power(powers, t, may_div(power[1], MAY_SMALL(k)), density->chart);
        }
        if (first == i) {
            powers = may_chart_with_power(
                powers, section_of(bases_with(density->powers, power[1], t), t, 0, k), power[1],
                density->chart);
        }
    }
    return powers;
}

static may_t by_deflation(may_search_t *search, const may_density_t *density, int64_t k)
{
    const may_t t = density->chart->t;
    may_t above = may_numer(density->rational);
    may_t below = may_expand(may_denom(density->rational));
    if (k == 2 && stride_of(MAY_TWO, below, t) != MAY_TWO) {
        const may_t mirrored = may_replace(below, t, may_neg(t));
        above = may_mul(above, mirrored);
        below = may_expand(may_mul(below, mirrored));
    }
    may_addend_t first = {.of = below};
    if (stride_of(MAY_SMALL(k), below, t) != MAY_SMALL(k) || !may_query_next_term(&first)) {
        return MAY_STAYS;
    }
    const may_t shift = may_pow(t, may_exponent_in(first.monomial, t));
    above = may_expand(may_div(above, shift));
    below = section_of(may_expand(may_div(below, shift)), t, 0, k);
    may_t sum = MAY_ZERO;
    for (int64_t j = 0; may_found(sum) && j < k; j++) {
        may_density_t own = *density;
        own.rational = may_div(section_of(above, t, j, k), below);
        own.powers = deflated_powers(density, j, k);
        own.scale =
            may_div(may_mul(own.scale, may_pow_si(density->image, j + 1 - k)), MAY_SMALL(k));
        own.image = may_pow_si(density->image, k);
        sum = may_chart_normalise(&own) ? may_calculus_add_found(sum, of_density(search, &own))
                                        : NULL;
    }
    return may_tried(sum);
}

/* A quadratic may have an axis that the other bases share. */
static may_t by_centring(may_search_t *search, const may_density_t *density)
{
    const may_t t = density->chart->t;
    may_t k[3] = {MAY_ZERO, MAY_ZERO, MAY_ONE};
    for (size_t i = 0; i < density->powers->count; i++) {
        const may_t base = density->powers->child[i]->child[0];
        if (may_query_form_in(base, t).degree == 2 &&
            may_antidiff_read_polynomial(k, 2, base, t) != 2) {
            return MAY_STAYS;
        }
    }
    if (k[1] == MAY_ZERO) {
        return MAY_STAYS;
    }
    const may_t twice = may_mul(MAY_TWO, k[2]);
    const may_t old = may_div(may_sub(t, k[1]), twice);
    may_density_t own = *density;
    own.rational = may_div(may_replace(own.rational, t, old), twice);
    own.image = may_add(may_mul(twice, own.image), k[1]);
    own.powers = may_list(0, NULL);
    for (size_t i = 0; i < density->powers->count; i++) {
        const may_t *power = density->powers->child[i]->child;
        own.powers =
            may_chart_with_power(own.powers, may_replace(power[0], t, old), power[1], own.chart);
    }
    return may_chart_normalise(&own) && common_stride(&own) == 2 ? by_deflation(search, &own, 2)
                                                                 : may_tried(NULL);
}

/* Elliptic integrals come first where they need no new radicals. */
static may_t of_density(may_search_t *search, const may_density_t *density)
{
    if (density->rational == MAY_ZERO || search->work <= 0) {
        return density->rational == MAY_ZERO ? MAY_ZERO : MAY_STAYS;
    }
    const shape_t shape = shape_of(density->powers, density->chart->t);
    if (shape.degree == 0) {
        return may_tried(of_elementary(density, &shape, density->rational));
    }
    const int64_t stride = common_stride(density);
    const bool direct = (shape.halves && shape.degree == 2) ||
                        (is_elliptic(&shape) && (may_chart_has_amplitude(density, shape.radicand) ||
                                                 (shape.degree == 3 && shape.highest == 1)));
    const bool squares = stride % 2 == 0 && stride > 0 && is_elliptic(&shape) && shape.degree == 4;
    const bool short_squares = squares && (stride == 2 || shape.highest <= 2);
    may_t found =
        !direct && stride > 1 && !short_squares ? by_deflation(search, density, stride) : MAY_STAYS;
    found = found == MAY_STAYS && !direct && squares ? by_deflation(search, density, 2) : found;
    /* Complex roots would lead an amplitude across its cuts. */
    const bool early = !shape.halves || (shape.degree == 4 && density->powers->count == 2);
    found = found == MAY_STAYS && early ? by_centring(search, density) : found;
    found = found == MAY_STAYS ? may_tried(by_reduction(search, density, &shape)) : found;
    return found == MAY_STAYS && !early && !direct ? by_centring(search, density) : found;
}

/* ---- The charts ---- */

static may_t in_chart(const may_integrand_t *integrand, const may_chart_t *chart, may_t f)
{
    may_density_t parts[2];
    if (chart->olds == NULL || chart->news == NULL ||
        !may_chart_read(parts, chart, may_div(f, may_diff(chart->u, chart->x)))) {
        return may_tried(NULL);
    }
    const may_t even = of_density(integrand->search, parts);
    return may_found(even) ? may_calculus_add_found(even, of_density(integrand->search, parts + 1))
                           : even;
}

/* A power of x with a symbolic exponent, or a power of such, that stands in a sum. */
static may_t in_power(const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    may_t found = MAY_STAYS;
    for (size_t i = integrand->parts->count; found == MAY_STAYS && i-- > 0;) {
        const may_t u = integrand->parts->child[i];
        if (may_kind(u) == MAY_POWER && !may_integer_p(u->child[1]) &&
            may_exponent_in(integrand->f, u->child[0]) != u->child[1] &&
            !may_query_depends(may_div(may_mul(x, may_diff(u, x)), u), x)) {
            may_chart_t chart = may_chart_plain(integrand);
            chart.u = u;
            chart.olds = may_as_list(u);
            found = in_chart(integrand, &chart, integrand->f);
        }
    }
    return found;
}

typedef enum {
    COSINE,
    SINE,
    TANGENT
} member_t;

/* With the sine s and the cosine c, c^2 = 1 + e s^2. A complex integrand has I times the tangent.
 */
static may_t in_member(const may_integrand_t *integrand, const may_angle_t *angle, member_t member)
{
    may_chart_t chart = may_chart_plain(integrand);
    const may_family_t *family = angle->family;
    const may_t t = chart.t;
    const may_t e = MAY_SMALL(family->square);
    const may_t turn =
        family->square < 0 ? MAY_ONE : may_i(); /* the sine of turn * angle is turn * s */
    const may_t circular = may_mul(turn, angle->angle);
    const may_t half = may_div(circular, MAY_TWO);
    const may_t sine = may_apply_to(family->sine, angle->angle);
    const may_t cosine = may_apply_to(family->cosine, angle->angle);
    chart.leg = may_antidiff_spare_symbol(integrand->search);
    chart.leg_value = member == COSINE ? sine : cosine;
    chart.bounded = family->square < 0 && member != TANGENT;
    may_t legs[] = {chart.leg, t};
    if (member == TANGENT) {
        const may_t unit = may_antidiff_is_complex(integrand->f) ? may_i() : MAY_ONE;
        const may_t tangent = may_div(t, unit);
        chart.u = may_mul(unit, may_apply_to(family->tangent, angle->angle));
        chart.leg_square =
            may_div(MAY_ONE, may_sub(MAY_ONE, may_mul(e, may_mul(tangent, tangent))));
        legs[0] = may_mul(tangent, chart.leg);
        legs[1] = chart.leg;
    } else {
        const bool sines = member == SINE;
        const may_t square = may_mul(e, may_mul(t, t));
        chart.u = sines ? sine : cosine;
        chart.leg_square = sines ? may_add(MAY_ONE, square) : may_sub(square, e);
        chart.amplitudes[0] =
            may_distributed(sines ? may_sub(may_div(may_pi(), MAY_SMALL(4)), half) : half);
        chart.amplitudes[1] = circular;
        chart.sines[0] =
            may_distributed(may_div(may_sub(MAY_ONE, may_mul(sines ? turn : MAY_ONE, t)), MAY_TWO));
        chart.sines[1] = sines ? may_neg(may_mul(e, t)) : may_sub(MAY_ONE, t);
        legs[!sines] = t;
        legs[sines] = chart.leg;
    }
    /* The derivative of the chart's function has calls of its own. */
    may_integrand_t over = *integrand;
    over.parts = may_antidiff_parts(
        may_list(2, (const may_t[]){integrand->f, may_diff(chart.u, chart.x)}), chart.x);
    const may_t rules = over.parts != NULL ? may_antidiff_in_legs(&over, angle, legs) : NULL;
    if (!may_found(rules)) {
        return rules;
    }
    chart.olds = rules->child[0];
    chart.news = rules->child[1];
    return in_chart(integrand, &chart, integrand->f);
}

/* The function that stands in a sum or under a root makes the best chart. */
static bool has_inner_member(may_t f, const may_angle_t *angle, int sines, int cosines)
{
    for (may_factor_t p = {.of = f}; may_query_next_factor(&p);) {
        for (int power = -1; power <= 1 && (may_sum_p(p.base) || !may_integer_p(p.exponent));
             power += 2) {
            if (may_contains(p.base, may_apply_to(may_family_member(angle->family, power * sines,
                                                                    power * cosines),
                                                  angle->angle)) == MAY_YES) {
                return true;
            }
        }
    }
    return false;
}

/* Whether a tangent stands under a root. A hyperbolic one must be in a sum there, for hyper is slow
 * to check at its square, which is mostly near 1. */
static bool has_rooted_tangent(may_t f, const may_angle_t *angle)
{
    may_t product = MAY_ONE;
    for (may_factor_t p = {.of = f}; may_query_next_factor(&p);) {
        if (!may_integer_p(p.exponent) && (may_sum_p(p.base) || angle->family->square < 0)) {
            product = may_mul(product, may_power_node(p.base, p.exponent));
        }
    }
    return has_inner_member(product, angle, 1, -1);
}

may_t may_chart_by_powers(const may_integrand_t *integrand)
{
    may_angle_t angle;
    may_chart_t chart = may_chart_plain(integrand);
    may_t found = MAY_STAYS;
    if (may_antidiff_find_angle(&angle, integrand)) {
        const bool sines = has_inner_member(integrand->f, &angle, 1, 0);
        const size_t first = !sines && has_rooted_tangent(integrand->f, &angle) ? 2 : 0;
        const member_t members[] = {sines ? SINE : COSINE, sines ? COSINE : SINE, TANGENT};
        for (size_t i = 0; found == MAY_STAYS && i < MAY_COUNT(members); i++) {
            found =
                may_tried(in_member(integrand, &angle, members[(first + i) % MAY_COUNT(members)]));
        }
    } else {
        found = in_chart(integrand, &chart, integrand->f);
        found = found == MAY_STAYS ? in_power(integrand) : found;
    }
    return found == MAY_STAYS && may_chart_exponential(&chart, integrand)
               ? in_chart(integrand, &chart, integrand->f)
               : found;
}

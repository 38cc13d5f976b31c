/* Measuring jumps, by values at two small distances on each side of a point. */
#include "calculus/integral/answer/jumps.h"
#include "ratfun/ratfun.h"

#define TOLERANCE 1e-2
#define NEGLIGIBLE 1e-10

enum {
    QUICK_BITS = 64,
    BITS = 192,
    BESIDE = -12, /* the exponents of distances from a point */
    NEAR = -24,
    NEARER = -40
};

/* ---- Samples ---- */

/* Of the i-th of some parameters. They fall from about 5; then come their reciprocals; then they
 * have alternating signs, and last the other signs. Assumptions come before that. */
static void set_sample(acb_ptr out, may_t symbol, size_t i, size_t sample)
{
    const double modulus = 5.3 / pow(1.1 + (double)i, 1.4);
    const double sign = sample >= MAY_POSITIVE_SAMPLES && (i + sample) % 2 != 0 ? -1 : 1;
    const double value = sample == 1 ? 1 / modulus : sign * modulus;
    if (!may_has(symbol, MAY_FLAG_ASSUMED) ||
        may_admits(symbol, may_exact_number(may_set_d(value), MAY_AS_STORED)) == MAY_YES) {
        acb_set_d(out, value);
    } else {
        may_sample_symbol(out, symbol, 1, BITS);
    }
}

/* Returns false if they are too many. */
static bool choose_samples(may_curve_t *curve, may_t parameters)
{
    const size_t count = may_nops(parameters);
    curve->values = _acb_vec_init(MAY_COUNT(curve->bindings));
    size_t place = 0;
    for (size_t sample = 0; sample < MAY_CURVE_SAMPLES; sample++) {
        curve->samples[sample] = NULL;
        for (size_t i = 0; count <= MAY_CURVE_PARAMETERS && i < count; i++, place++) {
            set_sample(curve->values + place, parameters->child[i], i, sample);
            curve->bindings[place] = (may_binding_t){parameters->child[i], curve->values + place,
                                                     curve->samples[sample], NULL};
            curve->samples[sample] = curve->bindings + place;
        }
    }
    return parameters != NULL && count <= MAY_CURVE_PARAMETERS;
}

/* Whether a sample differs from the earlier ones in the inner parameters. */
static bool is_new(const may_curve_t *curve, size_t sample)
{
    return sample == 0 || curve->inner > 1 || (curve->inner == 1 && sample != MAY_POSITIVE_SAMPLES);
}

/* ---- Curves ---- */

/* An entire function such as erf jumps at a pole of its argument. */
static bool is_abrupt(may_t call, may_t x)
{
    const may_function_t *function = may_function_of(call);
    if (call->tag == MAY_FUNCTION_ABS || function->loci[0].cut ||
        function->loci[0].severity == MAY_JUMP) {
        return true;
    }
    if (function->at_infinity == NULL) {
        return false;
    }
    const may_form_t form = may_query_form_in(may_variable_of(call), x);
    return form.rational && !form.polynomial;
}

may_t may_curve_cuts(may_t e, may_t x)
{
    const may_t parts = may_antidiff_parts(e, x);
    may_t cuts = parts != NULL ? may_list(0, NULL) : NULL;
    for (size_t i = 0; parts != NULL && i < parts->count; i++) {
        const may_t part = parts->child[i];
        const bool radical = may_kind(part) == MAY_POWER && !may_integer_p(part->child[1]) &&
                             may_query_depends(part->child[0], x);
        if (radical || (may_is(part, MAY_NODE_FUNCTION) && is_abrupt(part, x))) {
            cuts = may_list_with(cuts, part);
        }
    }
    return cuts;
}

/* A list with the symbols of e that it lacks, but for v. */
static may_t with_symbols(may_t list, may_t e, may_t v)
{
    const may_t symbols = may_indets(e);
    for (size_t i = 0; i < may_nops(symbols); i++) {
        const may_t symbol = symbols->child[i];
        list = list != NULL && symbol != v && !may_is_among(symbol, list)
                   ? may_list_with(list, symbol)
                   : list;
    }
    return symbols != NULL ? list : NULL;
}

static may_t outline_of(may_t e, may_t cuts)
{
    for (size_t i = 0; i < may_nops(cuts); i++) {
        const may_t call = cuts->child[i];
        if (may_has_trait(may_function_of(call), MAY_TRAIT_AMPLITUDE)) {
            e = may_replace(e, call, may_exp(may_div(may_variable_of(call), MAY_SMALL(i + 2))));
        }
    }
    return e;
}

bool may_curve_init(may_curve_t *curve, may_t antiderivative, may_t f, may_t v)
{
    const may_t both = may_list(2, (const may_t[]){antiderivative, f});
    const may_t cuts = may_curve_cuts(both, v);
    const may_t inner = with_symbols(may_list(0, NULL), cuts, v);
    *curve = (may_curve_t){antiderivative, outline_of(antiderivative, cuts), f, v,
                           .inner = may_nops(inner)};
    return choose_samples(curve, with_symbols(inner, both, v)) && curve->outline != NULL;
}

void may_curve_clear(may_curve_t *curve)
{
    _acb_vec_clear(curve->values, MAY_COUNT(curve->bindings));
}

/* ---- Values ---- */

/* NaN if it is not known well. */
static double complex value_at(const may_curve_t *curve, const may_binding_t *sample, may_t e,
                               acb_srcptr place, slong bits)
{
    acb_t value;
    acb_init(value);
    const may_binding_t binding = {.symbol = curve->v, .value = place, .outer = sample};
    const bool known = e != NULL && may_ball_at(value, e, &binding, false, bits) &&
                       (acb_rel_accuracy_bits(value) > bits / 2 ||
                        (mag_cmp_2exp_si(arb_radref(acb_realref(value)), NEARER) < 0 &&
                         mag_cmp_2exp_si(arb_radref(acb_imagref(value)), NEARER) < 0));
    const double complex z = known ? arf_get_d(arb_midref(acb_realref(value)), ARF_RND_NEAR) +
                                         I * arf_get_d(arb_midref(acb_imagref(value)), ARF_RND_NEAR)
                                   : NAN;
    acb_clear(value);
    return z;
}

double complex may_curve_value(const may_curve_t *curve, size_t sample, may_t e, double v)
{
    acb_t place;
    acb_init(place);
    acb_set_d(place, v);
    const double complex z = value_at(curve, curve->samples[sample], e, place, QUICK_BITS);
    acb_clear(place);
    return z;
}

/* At point + side * 2^exponent. */
static double complex value_beside(const may_gap_t *jump, may_t e, int side, slong exponent)
{
    acb_t place;
    acb_t distance;
    acb_init(place);
    acb_init(distance);
    const bool real = jump->point != NULL &&
                      may_ball_at(place, jump->point, jump->sample, false, BITS) &&
                      acb_is_real(place);
    acb_set_si(distance, side);
    acb_mul_2exp_si(distance, distance, exponent);
    acb_add(place, place, distance, BITS);
    const double complex z = real ? value_at(jump->curve, jump->sample, e, place, BITS) : NAN;
    acb_clear(place);
    acb_clear(distance);
    return z;
}

static bool are_close(double complex a, double complex b, double complex scale)
{
    return cabs(a - b) <= TOLERANCE * cabs(scale);
}

/* The change of e across the point; NaN if e is unbounded. */
static double complex change_of(const may_gap_t *jump, may_t e)
{
    const double complex above = value_beside(jump, e, 1, NEARER);
    const double complex below = value_beside(jump, e, -1, NEARER);
    const double complex gap = above - below;
    if (!(cabs(gap) > NEGLIGIBLE * (1 + cabs(above)))) {
        return isfinite(cabs(gap)) ? 0 : NAN;
    }
    return are_close(above, value_beside(jump, e, 1, NEAR), gap) &&
                   are_close(below, value_beside(jump, e, -1, NEAR), gap)
               ? gap
               : NAN;
}

may_t may_gap_terms(const may_gap_t *jump)
{
    may_t sum = MAY_ZERO;
    for (may_addend_t t = {.of = may_distributed(jump->curve->antiderivative)};
         may_query_next_term(&t);) {
        const double complex change =
            value_beside(jump, t.value, 1, NEARER) - value_beside(jump, t.value, -1, NEAR);
        const bool smooth = cabs(change) < TOLERANCE * TOLERANCE * cabs(jump->height);
        sum = smooth ? sum : may_add(sum, t.value);
    }
    return sum;
}

void may_curve_sample(double complex *values, may_t constants, size_t sample)
{
    may_curve_t curve = {.v = NULL};
    choose_samples(&curve, may_indets(constants));
    for (size_t i = 0; i < may_nops(constants); i++) {
        values[i] = may_curve_value(&curve, sample, constants->child[i], 0);
    }
    may_curve_clear(&curve);
}

/* ---- The integrand ---- */

static bool is_real(double complex z)
{
    return fabs(cimag(z)) <= 1e-20 * cabs(z);
}

/* Where a real integrand turns complex, its real domain ends, and a jump does no harm. */
static bool is_inside(const may_gap_t *jump, double complex value)
{
    return may_antidiff_is_complex(jump->curve->f) ? isfinite(cabs(value)) : is_real(value);
}

/* The change of the antiderivative at the jump's sample; NaN if that does not matter. */
static double complex measured(may_gap_t *jump)
{
    const may_curve_t *curve = jump->curve;
    const double complex above = value_beside(jump, curve->f, 1, BESIDE);
    if (!is_inside(jump, above)) {
        return NAN;
    }
    const double complex change = change_of(jump, curve->outline);
    if (change == 0) {
        return change;
    }
    const double complex below = value_beside(jump, curve->f, -1, BESIDE);
    const double complex nearer = value_beside(jump, curve->f, 1, NEAR);
    /* There is no area across a pole. */
    if (!is_inside(jump, below) || cabs(nearer) > ldexp(cabs(above), BESIDE - NEAR - 1)) {
        return NAN;
    }
    const bool vanishes = cabs(nearer) < cabs(above) / 2;
    jump->harmful =
        is_real(below) && is_real(above) && (vanishes || are_close(nearer, below, nearer));
    if (curve->outline == curve->antiderivative) {
        return change;
    }
    return jump->harmful ? change_of(jump, curve->antiderivative) : NAN;
}

bool may_gap_find(may_gap_t *jump, const may_curve_t *curve, may_t point)
{
    *jump = (may_gap_t){curve, .point = point};
    for (size_t i = 0; i < MAY_CURVE_SAMPLES; i++) {
        may_gap_t own = {curve, curve->samples[i], .point = point};
        const bool wanted = is_new(curve, i) && (jump->height == 0 || i < MAY_POSITIVE_SAMPLES);
        jump->heights[i] = wanted ? measured(&own) : NAN;
        if (jump->height == 0 && cabs(jump->heights[i]) > 0) {
            jump->sample = own.sample;
            jump->height = jump->heights[i];
            jump->harmful = own.harmful && i < MAY_POSITIVE_SAMPLES;
        }
    }
    return jump->height != 0;
}

bool may_gap_harms(const may_curve_t *curve, size_t sample, double v)
{
    may_curve_t whole = *curve;
    whole.outline = curve->antiderivative;
    may_gap_t jump = {&whole, curve->samples[sample],
                      .point = may_exact_number(may_set_d(v), MAY_AS_STORED)};
    return cabs(measured(&jump)) > 0 && jump.harmful;
}

bool may_gap_equals(const may_gap_t *jump, may_t constant)
{
    for (size_t i = 0; i < MAY_CURVE_SAMPLES; i++) {
        const may_gap_t own = {jump->curve, jump->curve->samples[i], .point = MAY_ZERO};
        const double complex height = jump->heights[i];
        if (!isnan(cabs(height)) && !are_close(value_beside(&own, constant, 0, 0), height,
                                               height != 0 ? height : TOLERANCE * jump->height)) {
            return false;
        }
    }
    return true;
}

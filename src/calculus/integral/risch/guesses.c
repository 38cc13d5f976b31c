/* Elementary functions outside a tower whose derivatives lie in it: logarithms of its generators,
 * the integrals of its circular and hyperbolic functions, and the inverse functions that belong to
 * a sum which is a polynomial in one monomial, or has two squares. */
#include "calculus/integral/risch/risch.h"

#include <stdlib.h>

enum {
    HIGHEST_CURVE = 24 /* degree */
};

void may_risch_add_guess(may_guesses_t *guesses, may_laurent_t derivative, may_t value, may_t inner)
{
    may_store_t *store = &guesses->tower->store;
    value = store->failed ? MAY_STAYS : may_tried(value);
    store->failed |= value == NULL;
    if (may_found(value) && derivative.count > 0 && guesses->count < MAY_MOST_GUESSES) {
        guesses->items[guesses->count++] = (may_guess_t){derivative, value, inner};
    }
}

/* ---- Trigonometric functions ---- */

/* The integral of a quotient, and that of the reciprocal of a sine or a cosine. */
static void guess_at_trig(may_guesses_t *guesses, const may_risch_generator_t *generator)
{
    may_tower_t *tower = guesses->tower;
    const may_function_t *own = may_functions[generator->base->tag];
    const int power = own->sines < 0 || own->cosines < 0 ? 1 : -1;
    if (power > 0 || generator->invertible) {
        const may_function_t *quotient =
            may_functions[may_family_member(own->family, power * own->sines, power * own->cosines)];
        may_risch_add_guess(
            guesses,
            may_laurent_scale(&tower->store, generator->speed, MAY_ONE,
                              may_risch_base_powers(tower, generator, power)),
            may_formula(quotient, quotient->antiderivatives->formula, generator->base->child),
            NULL);
    }
}

/* ---- Curves ---- */

/* A polynomial as factor * (the sum of coefficients[j] step^j), for monomials factor and step. */
typedef struct {
    may_powers_t factor;
    may_powers_t step;
    int degree;
    may_t coefficients[HIGHEST_CURVE + 1];
} curve_t;

static bool read_curve(curve_t *curve, may_laurent_t a)
{
    if (a.count < 2 || a.count > HIGHEST_CURVE + 1) {
        return false;
    }
    may_powers_t step = may_risch_powers_add(&a.terms[1].powers, -1, &a.terms[0].powers);
    int divisor = 0;
    size_t first = 0;
    for (size_t v = MAY_LAURENT_VARIABLES; v-- > 0;) {
        divisor = (int)n_gcd((ulong)divisor, (ulong)abs(step.of[v]));
        first = step.of[v] != 0 ? v : first;
    }
    divisor *= step.of[first] < 0 ? -1 : 1;
    for (size_t v = 0; v < MAY_LAURENT_VARIABLES; v++) {
        step.of[v] = (int16_t)(step.of[v] / divisor);
    }
    int places[HIGHEST_CURVE + 1];
    size_t ends[2] = {0, 0};
    for (size_t i = 0; i < a.count; i++) {
        places[i] = (a.terms[i].powers.of[first] - a.terms[0].powers.of[first]) / step.of[first];
        for (size_t v = 0; v < MAY_LAURENT_VARIABLES; v++) {
            if (a.terms[i].powers.of[v] != a.terms[0].powers.of[v] + places[i] * step.of[v]) {
                return false;
            }
        }
        ends[0] = places[i] < places[ends[0]] ? i : ends[0];
        ends[1] = places[i] > places[ends[1]] ? i : ends[1];
    }
    curve->degree = places[ends[1]] - places[ends[0]];
    if (curve->degree > HIGHEST_CURVE) {
        return false;
    }
    /* It starts from a constant term if there is one at either end. */
    const bool turned = may_risch_powers_equal(&a.terms[ends[1]].powers, &may_risch_no_powers);
    curve->factor = a.terms[ends[turned]].powers;
    curve->step = may_risch_powers_add(&may_risch_no_powers, turned ? -1 : 1, &step);
    for (int j = 0; j <= curve->degree; j++) {
        curve->coefficients[j] = MAY_ZERO;
    }
    for (size_t i = 0; i < a.count; i++) {
        curve->coefficients[abs(places[i] - places[ends[turned]])] = a.terms[i].coefficient;
    }
    return true;
}

/* The integrals of w^j / p(w), where the generator's base is factor * p(w). */
static void guess_fractions(may_guesses_t *guesses, const may_risch_generator_t *generator,
                            const curve_t *curve)
{
    may_tower_t *tower = guesses->tower;
    const may_t w = guesses->symbol;
    may_t below = MAY_ZERO;
    for (int j = 0; j <= curve->degree; j++) {
        below = may_add(below, may_mul(curve->coefficients[j], may_pow_si(w, j)));
    }
    const may_powers_t inverse = may_risch_base_powers(tower, generator, -1);
    const may_t inner = may_tower_value(tower, &curve->step);
    may_laurent_t derivative =
        may_laurent_scale(&tower->store, may_tower_rate(tower, &curve->step), MAY_ONE,
                          may_risch_powers_add(&curve->factor, 1, &inverse));
    for (int j = 0; j < curve->degree; j++) {
        derivative = may_laurent_scale(&tower->store, derivative, MAY_ONE, curve->step);
        may_risch_add_guess(guesses, derivative,
                            inner != NULL ? may_div(may_pow_si(w, j), below) : NULL, inner);
    }
}

/* If the root r has r^k = c + d m, the monomial m is a polynomial in r. */
static void guess_under_root(may_guesses_t *guesses, const may_risch_generator_t *generator)
{
    may_tower_t *tower = guesses->tower;
    const may_t c = may_laurent_coefficient(generator->definition, &may_risch_no_powers);
    if (generator->definition.count != 2 || c == MAY_ZERO || generator->parts > HIGHEST_CURVE) {
        return;
    }
    const may_laurent_term_t *term = generator->definition.terms;
    term += may_risch_powers_equal(&term->powers, &may_risch_no_powers);
    const may_powers_t r = may_risch_one_power((size_t)(generator - tower->generators), 1);
    const may_t w = guesses->symbol;
    const may_t inner = may_tower_value(tower, &r);
    const may_t inverse = may_div(term->coefficient, may_sub(may_pow_si(w, generator->parts), c));
    may_laurent_t derivative =
        may_laurent_scale(&tower->store, generator->rate, MAY_ONE,
                          may_risch_powers_add(&may_risch_no_powers, -1, &term->powers));
    for (int j = 0; j + 1 < generator->parts; j++) {
        derivative = may_laurent_scale(&tower->store, derivative, MAY_ONE, r);
        may_risch_add_guess(guesses, derivative,
                            inner != NULL ? may_mul(may_pow_si(w, j), inverse) : NULL, inner);
    }
}

/* ---- Sums of two squares ---- */

/* An integral in p of 1 / root, where root^2 = a p^2 + b. */
static may_t inverse_root_integral(may_t a, may_t b, may_t p, may_t root)
{
    const bool falling = may_query_seems_negative(a);
    const may_t size = may_solve_some_root(falling ? may_neg(a) : a, 2);
    const may_t line = may_distributed(may_mul(size, p));
    if (may_proved(b, MAY_IS_POSITIVE) || may_constant_sign(b) == MAY_SIGN_POSITIVE) {
        const may_t ratio = may_div(line, may_sqrt(b));
        return may_div(falling ? may_asin(ratio) : may_asinh(ratio), size);
    }
    return may_div(falling ? may_atan(may_div(line, root)) : may_log(may_add(line, root)), size);
}

/* For the base a p^2 + b q^2, with d = p' q - p q': of d over the base, and of d / q over its root.
 * The latter is a function of p over the root alone. */
static void guess_at_squares(may_guesses_t *guesses, const may_risch_generator_t *generator,
                             const may_t factors[2], may_laurent_t p, may_laurent_t q,
                             bool fraction)
{
    may_tower_t *tower = guesses->tower;
    may_store_t *store = &tower->store;
    const may_laurent_t d = may_laurent_add(
        store, may_laurent_mul(store, may_tower_derivative(tower, p), q),
        may_laurent_scale(store, may_laurent_mul(store, p, may_tower_derivative(tower, q)),
                          MAY_MINUS_ONE, may_risch_no_powers));
    const may_t above = d.count > 0 ? may_tower_write(tower, p) : NULL;
    if (above == NULL) {
        store->failed |= d.count > 0;
        return;
    }
    if (fraction) {
        const may_t inner = may_div(above, may_tower_write(tower, q));
        const may_t below =
            may_add(may_mul(factors[0], may_pow_si(guesses->symbol, 2)), factors[1]);
        may_risch_add_guess(
            guesses,
            may_laurent_scale(store, d, MAY_ONE, may_risch_base_powers(tower, generator, -1)),
            inner != NULL ? may_div(MAY_ONE, below) : NULL, inner);
    }
    if (generator->parts % 2 == 0 && q.count == 1) {
        const may_powers_t inverse =
            may_risch_one_power((size_t)(generator - tower->generators), -generator->parts / 2);
        const may_t root = may_sqrt(generator->base);
        const may_t size = may_solve_some_root(factors[0], 2);
        may_risch_add_guess(guesses,
                            may_laurent_scale(store, d, MAY_ONE,
                                              may_risch_powers_add(&inverse, -1, &q.terms->powers)),
                            may_risch_powers_equal(&q.terms->powers, &may_risch_no_powers)
                                ? inverse_root_integral(factors[0], factors[1], above, root)
                                : may_div(may_atanh(may_div(may_mul(size, above), root)), size),
                            NULL);
    }
}

/* ---- Sums ---- */

static void guess_at_sum(may_guesses_t *guesses, const may_risch_generator_t *generator,
                         may_laurent_t base)
{
    may_store_t *store = &guesses->tower->store;
    curve_t curve;
    const bool curved = read_curve(&curve, base);
    if (curved && curve.degree > 1 && generator->invertible) {
        guess_fractions(guesses, generator, &curve);
    }
    const bool fraction = !curved && generator->invertible;
    may_laurent_t roots[2];
    may_t factors[2];
    for (size_t i = 0; i < 2; i++) {
        const bool wanted = base.count > 0 && (fraction || generator->parts % 2 == 0);
        factors[i] = wanted ? may_laurent_square(roots + i, &base, store, base) : MAY_STAYS;
        if (!may_found(factors[i]) || !may_query_is_nonzero(factors[i])) {
            return;
        }
    }
    if (base.count == 0) {
        guess_at_squares(guesses, generator, factors, roots[0], roots[1], fraction);
        guess_at_squares(guesses, generator, (const may_t[]){factors[1], factors[0]}, roots[1],
                         roots[0], false);
    }
}

static may_laurent_t plus_constant(may_store_t *store, may_laurent_t a, may_t constant)
{
    return may_laurent_add(store, a, may_laurent_term(store, constant, may_risch_no_powers));
}

/* Where the base is a linear function of what stands under another root, it is a polynomial in that
 * root. */
static void guess_beside_root(may_guesses_t *guesses, const may_risch_generator_t *generator,
                              const may_risch_generator_t *other)
{
    may_tower_t *tower = guesses->tower;
    may_store_t *store = &tower->store;
    const may_t own = may_laurent_coefficient(generator->definition, &may_risch_no_powers);
    const may_t its = may_laurent_coefficient(other->definition, &may_risch_no_powers);
    const may_t slope =
        may_tried(may_laurent_ratio(plus_constant(store, generator->definition, may_neg(own)),
                                    plus_constant(store, other->definition, may_neg(its))));
    const may_t offset = may_found(slope) ? may_expand(may_sub(own, may_mul(slope, its))) : slope;
    store->failed |= offset == NULL;
    if (!may_found(offset)) {
        return;
    }
    if (slope == MAY_ONE && offset == MAY_TWO && generator->parts == 2 && other->parts == 2) {
        const may_powers_t roots[] = {
            may_risch_one_power((size_t)(other - tower->generators), 1),
            may_risch_one_power((size_t)(generator - tower->generators), 1)};
        may_risch_add_guess(guesses,
                            may_laurent_scale(store, other->rate, MAY_TWO,
                                              may_risch_powers_add(roots, -1, roots + 1)),
                            may_acosh(may_add(other->base, MAY_ONE)), NULL);
    }
    const may_laurent_t term =
        may_laurent_term(store, slope, may_risch_base_powers(tower, other, 1));
    guess_at_sum(guesses, generator, plus_constant(store, term, offset));
}

void may_risch_guess_elementary(may_guesses_t *guesses)
{
    may_tower_t *tower = guesses->tower;
    const may_risch_generator_t *const end = tower->generators + tower->count;
    for (const may_risch_generator_t *generator = tower->generators; generator < end; generator++) {
        const bool exponential =
            generator->kind == MAY_GENERATOR_POWER && generator->argument.count > 0;
        if (generator->invertible && !exponential) {
            const may_t scale = may_div(generator->unit, MAY_SMALL(generator->parts));
            may_risch_add_guess(guesses, generator->rate, may_mul(scale, may_log(generator->base)),
                                NULL);
        }
    }
    for (const may_risch_generator_t *generator = tower->generators;
         generator < end && !tower->store.failed; generator++) {
        if (generator->kind == MAY_GENERATOR_PLAIN && generator->argument.count > 0) {
            guess_at_trig(guesses, generator);
        }
        if (generator->definition.count == 0) {
            continue;
        }
        for (const may_risch_generator_t *other = tower->generators; other < end; other++) {
            if (other != generator && other->kind == MAY_GENERATOR_COMPOUND && other->parts > 1) {
                guess_beside_root(guesses, generator, other);
            }
        }
        guess_under_root(guesses, generator);
        guess_at_sum(guesses, generator, generator->definition);
    }
}

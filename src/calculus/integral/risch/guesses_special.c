/* Guesses in erf, erfi, Ei, Si and Ci. Let h and w be monomials with h' / h = (2 a w + b) w'. Then
 * h = k exp(a w^2 + b w) with k constant between cuts, so h w' has an integral in erf, and if a is
 * zero h w' / w has one in Ei. The angle of a sine or a cosine is treated alike. */
#include "calculus/integral/risch/risch.h"

enum {
    MOST_MONOMIALS = 48
};

typedef struct {
    size_t count;
    may_powers_t items[MOST_MONOMIALS];
} monomials_t;

static void insert(monomials_t *set, may_powers_t powers)
{
    bool known =
        set->count == MOST_MONOMIALS || may_risch_powers_equal(&powers, &may_risch_no_powers);
    for (size_t i = 0; !known && i < set->count; i++) {
        known = may_risch_powers_equal(&set->items[i], &powers);
    }
    if (!known) {
        set->items[set->count++] = powers;
    }
}

/* Its powers of exponentials, and of the generators that `also` has. */
static may_powers_t exponential_part(const may_tower_t *tower, may_powers_t powers,
                                     const may_powers_t *also)
{
    for (size_t v = 0; v < tower->count; v++) {
        if (tower->generators[v].kind != MAY_GENERATOR_POWER && also->of[v] == 0) {
            powers.of[v] = 0;
        }
    }
    return powers;
}

/* Those of the integrand, and what parts would multiply them by. */
static void list_exponentials(monomials_t *set, const may_tower_t *tower)
{
    for (size_t i = 0; i < tower->integrand.count; i++) {
        insert(set,
               exponential_part(tower, tower->integrand.terms[i].powers, &may_risch_no_powers));
    }
    const size_t own = set->count;
    for (size_t v = 0; v < tower->count; v++) {
        const may_risch_generator_t *generator = &tower->generators[v];
        for (size_t i = 0; generator->kind == MAY_GENERATOR_PLAIN && i < generator->rate.count;
             i++) {
            const may_powers_t part =
                exponential_part(tower, generator->rate.terms[i].powers, &may_risch_no_powers);
            insert(set, part);
            insert(set, may_risch_powers_add(&part, 1, &part));
            for (size_t j = 0; j < own; j++) {
                insert(set, may_risch_powers_add(&set->items[j], 1, &part));
            }
        }
    }
}

/* The generators, the inverses of divisors, the terms of exponents and angles, and their square
 * roots. */
static void list_arguments(monomials_t *set, const may_tower_t *tower)
{
    for (const may_risch_generator_t *generator = tower->generators;
         generator < tower->generators + tower->count; generator++) {
        if (!generator->barred) {
            insert(set, may_risch_base_powers(tower, generator, 1));
            insert(set, may_risch_base_powers(tower, generator,
                                              -(generator->kind == MAY_GENERATOR_DIVISOR)));
        }
        for (size_t i = 0; i < generator->argument.count; i++) {
            insert(set, generator->argument.terms[i].powers);
        }
    }
    for (size_t i = 0, count = set->count; i < count; i++) {
        may_powers_t root = set->items[i];
        bool square = true;
        for (size_t v = 0; v < tower->count; v++) {
            square = square && root.of[v] % 2 == 0;
            root.of[v] /= 2;
        }
        insert(set, square ? root : may_risch_no_powers);
    }
}

/* The monomial w. */
typedef struct {
    may_powers_t powers;
    may_t value;
    may_laurent_t rate;
    may_laurent_t slope;  /* w' */
    may_laurent_t moment; /* w w' */
    bool invertible;
} argument_t;

/* Without the symbol, if it can be shown so. */
static may_t settled(const may_tower_t *tower, may_t constant)
{
    const may_t expanded = may_expand(constant);
    if (expanded == NULL || !may_occurs(tower->x, expanded)) {
        return expanded;
    }
    const may_t normal = may_normal(expanded);
    return normal == NULL || !may_occurs(tower->x, normal) ? normal : constant;
}

/* h / exp(exponent). */
static may_t constant_factor(const may_tower_t *tower, const may_powers_t *h, may_t exponent)
{
    may_t logarithm = may_neg(exponent);
    for (size_t v = 0; v < tower->count; v++) {
        const may_risch_generator_t *generator = &tower->generators[v];
        if (h->of[v] != 0) {
            const may_t times =
                may_mul(may_set_si_ui(h->of[v], (ulong)generator->parts), generator->unit);
            logarithm = may_add(logarithm, may_mul(times, may_log(generator->base)));
        }
    }
    return may_exp(settled(tower, logarithm));
}

/* Sets 2 a and b. */
static bool is_quadratic_in(may_t *twice, may_t *b, may_laurent_t rate, const argument_t *w)
{
    if (w->slope.count == 1 && w->moment.count == 1 && rate.count == 2) {
        *twice = may_div(may_laurent_coefficient(rate, &w->moment.terms->powers),
                         w->moment.terms->coefficient);
        *b = may_div(may_laurent_coefficient(rate, &w->slope.terms->powers),
                     w->slope.terms->coefficient);
        return *twice != MAY_ZERO && *b != MAY_ZERO;
    }
    *twice = MAY_ZERO;
    *b = may_laurent_ratio(rate, w->slope);
    if (*b == MAY_STAYS) {
        *twice = may_laurent_ratio(rate, w->moment);
        *b = MAY_ZERO;
    }
    return *twice != MAY_STAYS;
}

static void guess_at_exponential(may_guesses_t *guesses, const may_powers_t *h, may_laurent_t rate,
                                 const argument_t *w)
{
    may_tower_t *tower = guesses->tower;
    may_t twice;
    may_t b;
    if (!is_quadratic_in(&twice, &b, rate, w) ||
        !may_query_is_nonzero(twice != MAY_ZERO ? twice : b)) {
        return;
    }
    if (twice != MAY_ZERO) {
        const may_t a = may_div(twice, MAY_TWO);
        const may_t shifted = may_add(w->value, may_div(b, twice));
        const may_t exponent = may_mul(a, may_pow(shifted, MAY_TWO));
        may_risch_add_guess(
            guesses, may_laurent_scale(&tower->store, w->slope, MAY_ONE, *h),
            may_mul(constant_factor(tower, h, exponent), may_integral_of_gaussian(a, shifted)),
            NULL);
    } else if (w->invertible) {
        const may_t exponent = may_distributed(may_mul(b, w->value));
        may_risch_add_guess(guesses, may_laurent_scale(&tower->store, w->rate, MAY_ONE, *h),
                            may_mul(constant_factor(tower, h, exponent), may_ei(exponent)), NULL);
    }
}

/* For a logarithm w, powers of what it is the logarithm of are exponentials too. */
static void guess_at_logarithm(may_guesses_t *guesses, const argument_t *w)
{
    may_tower_t *tower = guesses->tower;
    const may_powers_t *slope = &w->slope.terms->powers;
    for (size_t v = 0; v < tower->count; v++) {
        if (slope->of[v] != 0 && tower->generators[v].barred) {
            return;
        }
    }
    monomials_t powers = {0, {{{0}}}};
    for (size_t i = 0; i < tower->integrand.count; i++) {
        const may_powers_t quotient =
            may_risch_powers_add(&tower->integrand.terms[i].powers, -1, slope);
        insert(&powers, exponential_part(tower, quotient, slope));
    }
    for (size_t i = 0; i < powers.count && !tower->store.failed; i++) {
        guess_at_exponential(guesses, &powers.items[i], may_tower_rate(tower, &powers.items[i]), w);
    }
}

/* With the angle y + c, where y is a multiple of w. */
static void guess_at_sine(may_guesses_t *guesses, const may_risch_generator_t *sine,
                          const argument_t *w)
{
    may_tower_t *tower = guesses->tower;
    const may_family_t *family = may_family_of(sine->base->tag);
    const may_t angle = sine->base->child[0];
    const may_risch_generator_t *cosine = may_tower_call(tower, family->cosine, angle);
    const may_t ratio = may_tried(may_laurent_ratio(sine->speed, w->slope));
    tower->store.failed |= ratio == NULL;
    if (cosine == NULL || !may_found(ratio) || !may_query_is_nonzero(ratio)) {
        return;
    }
    const may_t y = may_distributed(may_mul(ratio, w->value));
    const may_t c = settled(tower, may_sub(angle, y));
    for (size_t i = 0; i < 2; i++) {
        const may_risch_generator_t *trig = i == 0 ? sine : cosine;
        may_risch_add_guess(guesses,
                            may_laurent_scale(&tower->store, w->rate, MAY_ONE,
                                              may_risch_base_powers(tower, trig, 1)),
                            may_integral_over_angle(trig->base->tag, y, c), NULL);
    }
}

static bool is_sine(const may_risch_generator_t *generator)
{
    return generator->kind == MAY_GENERATOR_PLAIN && may_is_trigonometric(generator->base) &&
           may_functions[generator->base->tag]->family->sine == generator->base->tag;
}

void may_risch_guess_special(may_guesses_t *guesses)
{
    may_tower_t *tower = guesses->tower;
    may_store_t *store = &tower->store;
    monomials_t exponentials = {0, {{{0}}}};
    monomials_t arguments = {0, {{{0}}}};
    list_exponentials(&exponentials, tower);
    list_arguments(&arguments, tower);
    may_laurent_t rates[MOST_MONOMIALS];
    for (size_t j = 0; j < exponentials.count; j++) {
        rates[j] = may_tower_rate(tower, &exponentials.items[j]);
    }
    for (size_t i = 0; i < arguments.count && !store->failed; i++) {
        argument_t w = {.powers = arguments.items[i], .invertible = true};
        w.value = may_tower_value(tower, &w.powers);
        store->failed |= w.value == NULL;
        w.rate = may_tower_rate(tower, &w.powers);
        w.slope = may_laurent_scale(store, w.rate, MAY_ONE, w.powers);
        w.moment = may_laurent_scale(store, w.slope, MAY_ONE, w.powers);
        for (size_t v = 0; v < tower->count; v++) {
            w.invertible = w.invertible && (w.powers.of[v] <= 0 || tower->generators[v].invertible);
        }
        for (size_t j = 0; j < exponentials.count && !store->failed; j++) {
            guess_at_exponential(guesses, &exponentials.items[j], rates[j], &w);
        }
        if (w.slope.count == 1 &&
            !may_risch_powers_equal(&w.slope.terms->powers, &may_risch_no_powers)) {
            guess_at_logarithm(guesses, &w);
        }
        for (size_t v = 0; w.invertible && v < tower->count && !store->failed; v++) {
            if (is_sine(&tower->generators[v])) {
                guess_at_sine(guesses, &tower->generators[v], &w);
            }
        }
    }
}

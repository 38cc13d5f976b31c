/* The Risch-Norman method; risch.h has the idea. It runs first on the integrand as it stands, which
 * keeps its sums whole. Then it runs as Norman had it: the denominators are factored, and the
 * equation for a numerator over their product is cleared of them. */
#include "calculus/integral/risch/risch.h"

#include "calculus/integral/rational/rational.h"

enum {
    QUICK_WORK = 1000,
    PLAIN_WORK = 15000,
    FACTORED_WORK = 30000,
    LONGEST_REWRITTEN = 400, /* as may_query_size and may_query_swell count */
    MOST_REWRITTEN_SWELL = 64
};

typedef struct {
    may_tower_t tower;
    may_guesses_t guesses;
    may_ansatz_t ansatz;
    may_powers_t denominator; /* of the polynomial that is sought */
    may_t weights[MAY_MOST_GUESSES];
} attempt_t;

/* ---- Clearing divisors ---- */

static int pole_order(may_laurent_t a, size_t variable)
{
    int order = 0;
    for (size_t i = 0; i < a.count; i++) {
        order = MAY_MAX(order, -a.terms[i].powers.of[variable]);
    }
    return order;
}

/* A derivative has a pole of higher order, unless that is one like those of 1 / (1 + cos(x)) or
 * 1 / (1 + tan(x)^2). */
static bool can_keep_order(const may_tower_t *tower, const may_risch_generator_t *divisor)
{
    bool trig = false;
    for (size_t v = 0; divisor->definition.count == 2 && v < tower->count; v++) {
        trig = trig || (tower->generators[v].kind == MAY_GENERATOR_PLAIN &&
                        tower->generators[v].argument.count > 0 &&
                        divisor->definition.terms[0].powers.of[v] !=
                            divisor->definition.terms[1].powers.of[v]);
    }
    return trig;
}

/* Seeks the polynomial over a power of the divisor, and puts its definition in its place. */
static void clear_divisor(attempt_t *attempt, size_t u)
{
    may_tower_t *tower = &attempt->tower;
    may_store_t *store = &tower->store;
    may_ansatz_t *ansatz = &attempt->ansatz;
    may_guesses_t *guesses = &attempt->guesses;
    const may_laurent_t value = tower->generators[u].definition;
    const int pole = pole_order(ansatz->target, u);
    const int order = MAY_MAX(pole - !can_keep_order(tower, &tower->generators[u]), 0);
    attempt->denominator.of[u] = (int16_t)-order;
    const may_laurent_t change =
        may_laurent_scale(store, ansatz->rates[u], MAY_SMALL(-order), may_risch_no_powers);
    ansatz->common = may_laurent_add(store, ansatz->common, change);
    ansatz->rates[u] = MAY_LAURENT_ZERO;
    int shift = MAY_MAX(pole - order, pole_order(ansatz->common, u));
    for (size_t v = 0; v < tower->count; v++) {
        shift = MAY_MAX(shift, pole_order(ansatz->rates[v], u));
    }
    for (size_t i = 0; i < guesses->count; i++) {
        shift = MAY_MAX(shift, pole_order(guesses->items[i].derivative, u) - order);
    }
    for (size_t v = 0; v < tower->count; v++) {
        ansatz->rates[v] = may_laurent_replace(store, ansatz->rates[v], u, shift, value);
    }
    ansatz->common = may_laurent_replace(store, ansatz->common, u, shift, value);
    ansatz->multiplier = may_laurent_replace(store, ansatz->multiplier, u, shift, value);
    ansatz->target = may_laurent_replace(store, ansatz->target, u, shift + order, value);
    for (may_guess_t *guess = guesses->items; guess < guesses->items + guesses->count; guess++) {
        guess->derivative = may_laurent_replace(store, guess->derivative, u, shift + order, value);
    }
    for (may_laurent_t *relation = tower->relations;
         relation < tower->relations + tower->relation_count; relation++) {
        *relation = may_laurent_replace(store, *relation, u, pole_order(*relation, u), value);
    }
}

/* ---- Writing ---- */

/* The guesses with the same inner function are one rational integral. */
static may_t write_guesses(attempt_t *attempt)
{
    const may_guesses_t *guesses = &attempt->guesses;
    may_t sum = MAY_ZERO;
    for (size_t i = 0; may_found(sum) && i < guesses->count; i++) {
        const may_t inner = guesses->items[i].inner;
        may_t value = MAY_ZERO;
        for (size_t j = i; j < (inner != NULL ? guesses->count : i + 1); j++) {
            if (guesses->items[j].inner == inner && attempt->weights[j] != MAY_ZERO) {
                value = may_add(
                    value, may_ratint_short_product(attempt->weights[j], guesses->items[j].value));
                attempt->weights[j] = MAY_ZERO;
            }
        }
        if (inner != NULL && value != MAY_ZERO) {
            value = may_ratint_integrate(value, guesses->symbol);
            value = may_found(value) ? may_replace(value, guesses->symbol, inner) : value;
        }
        sum = may_found(value) ? may_add(sum, value) : value;
    }
    return sum;
}

static may_t write_answer(attempt_t *attempt, may_laurent_t polynomial)
{
    const may_tower_t *tower = &attempt->tower;
    const may_t fraction = may_mul(may_risch_write_shortly(tower, polynomial),
                                   may_tower_value(tower, &attempt->denominator));
    const may_t rest = fraction != NULL ? write_guesses(attempt) : NULL;
    return may_found(rest) ? may_add(fraction, rest) : rest;
}

/* ---- Attempts ---- */

static may_t run(attempt_t *attempt, size_t work)
{
    may_tower_t *tower = &attempt->tower;
    attempt->guesses.tower = tower;
    attempt->guesses.count = 0;
    may_risch_guess_elementary(&attempt->guesses);
    may_risch_guess_special(&attempt->guesses);
    attempt->denominator = may_risch_no_powers;
    attempt->ansatz =
        (may_ansatz_t){.guesses = &attempt->guesses,
                       .work = work,
                       .target = tower->integrand,
                       .multiplier = may_laurent_term(&tower->store, MAY_ONE, may_risch_no_powers)};
    for (size_t v = 0; v < tower->count; v++) {
        attempt->ansatz.rates[v] = tower->generators[v].rate;
    }
    for (size_t v = tower->count; v-- > 0 && !tower->store.failed;) {
        if (tower->generators[v].kind == MAY_GENERATOR_DIVISOR) {
            clear_divisor(attempt, v);
        }
    }
    may_laurent_t polynomial;
    const may_t outcome = may_risch_solve_ansatz(&polynomial, attempt->weights, &attempt->ansatz);
    return outcome == MAY_ONE ? write_answer(attempt, polynomial) : outcome;
}

static may_t try_tower(may_t f, may_t x, bool factored, size_t work)
{
    attempt_t *attempt = may_allocate(1, sizeof *attempt);
    if (attempt == NULL) {
        return NULL;
    }
    may_use_caches();
    may_mark_t mark;
    may_mark(mark);
    attempt->guesses.symbol = may_fresh_symbol(x, 0, may_list(2, (const may_t[]){f, x}));
    may_tower_build(&attempt->tower, f, x, factored);
    const may_t result = attempt->tower.store.failed ? NULL : run(attempt, work);
    may_risch_store_clear(&attempt->tower.store);
    may_free(attempt);
    return may_keep(mark, may_tried(result));
}

static may_t try_towers(may_t f, may_t x)
{
    const may_t result = try_tower(f, x, false, PLAIN_WORK);
    return result == MAY_STAYS ? try_tower(f, x, true, FACTORED_WORK) : result;
}

/* ---- Other forms, for relations that a tower does not know ---- */

static may_t with_simple_angles(may_t f)
{
    return may_eexpand(may_simplify_texpand_lightly(f));
}

/* Only a constant base, since x^y is a generator as it is. */
static may_t natural_power(may_t base, may_t exponent)
{
    return may_symbols(base) == 0 && may_symbols(exponent) != 0 && !may_is_e(base)
               ? may_exp(may_expand(may_mul(exponent, may_solve_log_of_base(base))))
               : MAY_STAYS;
}

static may_t with_exponentials(may_t f)
{
    return may_simplify_transform(
        f, &(may_rules_t){.call = may_integral_hyperbolic_rule, .power = natural_power});
}

static bool is_special(may_t part)
{
    return may_integral_is_primitive(part) && may_function_of(part)->inverse == NULL;
}

static may_t try_form(may_t (*rewrite)(may_t), may_t f, may_t x)
{
    const may_t form = may_tried(rewrite(f));
    if (!may_found(form)) {
        return form;
    }
    return form == f || may_query_size(form) > 2 * LONGEST_REWRITTEN ? MAY_STAYS
                                                                     : try_towers(form, x);
}

/* Complex exponentials are worth their length only where they bring erf or Ei. */
may_t may_risch_integrate(may_t f, may_t x)
{
    static may_t (*const rewritings[])(may_t) = {with_exponentials, may_tcollect,
                                                 with_simple_angles};
    may_t result = try_towers(f, x);
    if (result != MAY_STAYS || may_query_size(f) > LONGEST_REWRITTEN ||
        may_query_swell(f) > MOST_REWRITTEN_SWELL) {
        return result;
    }
    for (size_t i = 0; result == MAY_STAYS && i < MAY_COUNT(rewritings); i++) {
        result = try_form(rewritings[i], f, x);
    }
    if (result != MAY_STAYS) {
        return result;
    }
    result = try_form(may_trig2exp, f, x);
    return !may_found(result) || may_holds_part(result, is_special) ? result : MAY_STAYS;
}

may_t may_risch_integrate_quickly(may_t f, may_t x)
{
    return try_tower(f, x, false, QUICK_WORK);
}

/* The value of a linear family of solutions at inf, or at a singular point. It has one only where
 * the constants make the growing parts cancel.
 *
 * Of the parts that grow, the fastest is taken out of all the others. Its total weight has to be 0,
 * and what is left grows more slowly. */
#include "ode/ode.h"

typedef struct {
    may_t x;
    may_t point;
    may_bag_t *demands; /* what has to be 0 */
} end_t;

static may_t limit_of(const end_t *end, may_t f)
{
    const may_side_t side = may_infinite_sign(end->point) > 0 ? MAY_FROM_BELOW : MAY_FROM_ABOVE;
    const may_t limit = f != NULL ? may_limit_find(f, end->x, end->point, side) : NULL;
    if (limit == MAY_STAYS) {
        may_query_fail_about(MAY_ERROR_ARGUMENT, "the limit of the solutions at", end->point,
                             "is not known");
        return NULL;
    }
    return limit;
}

static bool is_finite(may_t limit)
{
    return limit != NULL && !may_has(limit, MAY_FLAG_INFINITE);
}

/* The pairs are weights and functions. Those with a limit leave them, and give the value. */
static may_t take_finite(const end_t *end, may_vector_t *pairs)
{
    may_t value = MAY_ZERO;
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i += 2) {
        const may_t limit = limit_of(end, pairs->items[i + 1]);
        if (limit == NULL) {
            return NULL;
        }
        if (is_finite(limit)) {
            value = may_add(value, may_mul(pairs->items[i], limit));
        } else {
            pairs->items[kept++] = pairs->items[i];
            pairs->items[kept++] = pairs->items[i + 1];
        }
    }
    pairs->count = kept;
    return value;
}

static bool cancel_fastest(const end_t *end, may_vector_t *pairs)
{
    may_t *items = pairs->items;
    may_t fastest = items[1];
    for (size_t i = 2; fastest != NULL && i < pairs->count; i += 2) {
        const may_t ratio = limit_of(end, may_div(items[i + 1], fastest));
        fastest = ratio == NULL ? NULL : is_finite(ratio) ? fastest : items[i + 1];
    }
    may_t weight = fastest != NULL ? MAY_ZERO : NULL;
    for (size_t i = 0; weight != NULL && i < pairs->count; i += 2) {
        const may_t ratio = limit_of(end, may_div(items[i + 1], fastest));
        weight = may_add(weight, may_mul(items[i], ratio));
        items[i + 1] = may_sub(items[i + 1], may_mul(ratio, fastest));
    }
    return weight != NULL && may_bag_add(end->demands, weight);
}

/* Of a sum that does not oscillate. */
static may_t steady_value(const end_t *end, may_t sum, may_t constants)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = may_vector_push_pair(&pairs, MAY_ONE, may_ode_zero_for_free(sum, constants));
    for (size_t i = 0; going && i < constants->count; i++) {
        going =
            may_vector_push_pair(&pairs, constants->child[i], may_diff(sum, constants->child[i]));
    }
    may_t value = going ? take_finite(end, &pairs) : NULL;
    while (value != NULL && pairs.count > 0) {
        value = cancel_fastest(end, &pairs) ? may_add(value, take_finite(end, &pairs)) : NULL;
    }
    may_vector_clear(&pairs);
    return value;
}

/* A sine or a cosine of a real multiple of x among the factors, or MAY_STAYS. */
static may_t wave_of(may_t term, may_t x)
{
    may_t wave = MAY_STAYS;
    may_line_t line;
    const may_t rest = may_query_take_sinusoid(&wave, term, x);
    return may_found(rest) && may_query_is_line(&line, wave->child[0], x) &&
                   line.offset == MAY_ZERO && may_query_shown(line.slope, MAY_IS_POSITIVE)
               ? wave
               : MAY_STAYS;
}

/* Such waves cannot cancel each other at inf, so the amplitude of each has to tend to 0. */
static may_t without_waves(const end_t *end, may_t sum, may_t constants)
{
    may_t wave = MAY_STAYS;
    for (may_addend_t t = {.of = sum}; wave == MAY_STAYS && may_query_next_term(&t);) {
        wave = wave_of(t.value, end->x);
    }
    if (wave == MAY_STAYS) {
        return sum;
    }
    may_t amplitude = MAY_ZERO;
    may_t rest = MAY_ZERO;
    for (may_addend_t t = {.of = sum}; may_query_next_term(&t);) {
        if (wave_of(t.value, end->x) == wave) {
            amplitude = may_add(amplitude, may_div(t.value, wave));
        } else {
            rest = may_add(rest, t.value);
        }
    }
    const may_t value = steady_value(end, amplitude, constants);
    return value != NULL && rest != NULL && may_bag_add(end->demands, value)
               ? without_waves(end, rest, constants)
               : NULL;
}

may_t may_ode_value_at_end(may_bag_t *demands, may_t family, may_t constants, may_t x, may_t point)
{
    const end_t end = {x, point, demands};
    const may_t slopes =
        constants->count > 0 ? may_jacobian(may_as_list(family), constants) : constants;
    if (slopes == NULL || may_query_holds_any(slopes, constants)) {
        return slopes != NULL ? limit_of(&end, family) : NULL;
    }
    if (may_has(point, MAY_FLAG_INFINITE) && may_query_swell(family) <= MAY_MOST_SWELL) {
        family = without_waves(&end, may_expand(family), constants);
    }
    return family != NULL ? steady_value(&end, family, constants) : NULL;
}

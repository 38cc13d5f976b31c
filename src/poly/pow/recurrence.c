/* Powers by Miller's recurrence (Knuth, volume 2, section 4.7), for sparse polynomials.
 *
 * For g = f^n and any derivation D, f D(g) = n D(f) g. Let D multiply each term by its depth: a
 * linear form in the exponents, measured from the first term, and positive for all the others. Then
 *
 *     depth(k) f_0 g_k = the sum over i > 0 of (n depth(i) - depth(j)) f_i g_j,
 *
 * where the pairs (i, j) are those with the monomial of (0, k), and depth(k) = depth(i) + depth(j).
 */
#include "poly/core/linear.h"
#include "poly/pow/online.h"
#include "poly/pow/pow.h"

/* Writes each term's depth, unless `depths` is NULL. The form is mixed-radix in the leading fields,
 * as many as set the first term apart. False means that n times a depth could reach 2^61. */
static bool find_depths(int64_t *depths, const may_poly_t *a, uint64_t exponent)
{
    const may_layout_t layout = a->layout;
    const may_u128 limit = (UINT64_C(1) << 61) / exponent;
    may_u128 bound = 1;
    for (uint32_t field = 0;; field++) {
        const may_field_t place = may_field_at(layout, field);
        const uint64_t first = may_field_get(place, a->terms);
        uint64_t radix = 1;
        for (size_t index = 1; index < a->length; index++) {
            const uint64_t value = may_field_get(place, may_poly_term(a, index));
            radix = MAY_MAX(radix, (value > first ? value - first : first - value) + 1);
        }
        bound *= radix;
        if (bound > limit) {
            return false;
        }
        for (size_t index = 0; depths != NULL && index < a->length; index++) {
            const uint64_t drop = first - may_field_get(place, may_poly_term(a, index));
            depths[index] = (field > 0 ? depths[index] * (int64_t)radix : 0) + (int64_t)drop;
        }
        if (may_field_get(place, may_poly_term(a, 1)) != first) {
            return true;
        }
    }
}

bool may_recurrence_applies(const may_poly_t *a, uint64_t exponent)
{
    return find_depths(NULL, a, exponent);
}

typedef struct {
    may_online_t online;
    int64_t exponent;
    int64_t *base_depths;
    may_poly_t depths; /* of the power's terms, as the exponent words of a list that can grow */
    may_dot_t sum;
    mpz_t scratch;
} recurrence_t;

/* A coefficient of the base times a weight, valid until the next call. */
static inline may_coeff_t weighted(recurrence_t *state, size_t row, int64_t weight)
{
    const uint64_t word = may_poly_word(state->online.fixed, row);
    int64_t doubled;
    if (word & 1 && !__builtin_mul_overflow((int64_t)word - 1, weight, &doubled)) {
        return (may_coeff_t){(uint64_t)doubled + 1, NULL};
    }
    may_integer_view_t view;
    mpz_mul_si(state->scratch, may_poly_coefficient(&view, state->online.fixed, row), weight);
    return may_coeff_of(state->scratch);
}

MAY_SPECIALISED bool find_terms(may_poly_t *power, recurrence_t *state, size_t words)
{
    may_online_t *online = &state->online;
    const may_poly_t *base = online->fixed;
    may_integer_view_t view;
    mpz_srcptr leading = may_poly_coefficient(&view, base, 0);
    may_online_wake(online, words);
    for (size_t pairs = 0; online->heap.count > 0;) {
        may_monomial_copy(online->current,
                          may_queue_monomial(&online->heap, &online->heap.nodes[1], words), words);
        int64_t depth = 0;
        for (size_t row, column; may_online_take(&row, &column, online, words); pairs++) {
            const int64_t earlier = (int64_t)state->depths.terms[2 * column];
            const int64_t weight = state->exponent * state->base_depths[row] - earlier;
            may_dot_add(&state->sum, weighted(state, row, weight), may_poly_coeff(power, column));
            depth = earlier + state->base_depths[row];
        }
        const size_t length = power->length;
        bool exact = true;
        mpz_mul_si(state->scratch, leading, depth);
        if (!may_poll_after(&pairs) || !may_poly_reserve(power, 1, 0) ||
            !may_poly_reserve(&state->depths, 1, 0) ||
            !may_dot_emit_quotient(power, &exact, &state->sum, state->scratch)) {
            return false;
        }
        if (power->length > length) {
            may_monomial_subtract(power->terms + length * (words + 1), online->current, base->terms,
                                  words);
            state->depths.terms[2 * state->depths.length++] = (uint64_t)depth;
            may_online_wake(online, words);
        }
    }
    return true;
}

/* `ends` has room for two monomials. */
static bool run(may_poly_t *power, recurrence_t *state, const may_poly_t *base, uint64_t *ends)
{
    const size_t words = base->layout.words;
    const uint64_t exponent = (uint64_t)state->exponent;
    for (size_t word = 0; word < words; word++) {
        ends[word] = exponent * base->terms[word];
        ends[words + word] =
            exponent * may_poly_term(base, base->length - 1)[word] + base->terms[word];
    }
    may_integer_view_t view;
    if (!may_online_init(&state->online, base, power, ends + words)) {
        return false;
    }
    const bool done =
        may_integer_power(state->scratch, may_poly_coefficient(&view, base, 0), exponent) &&
        may_poly_push(power, ends, state->scratch) &&
        may_poly_push(&state->depths, &(uint64_t){0}, may_view_small(&view, 1)) &&
        (words == 1 ? find_terms(power, state, 1) : find_terms(power, state, words));
    may_online_clear(&state->online);
    return done;
}

bool may_poly_pow_recurrence(may_poly_t *out, const may_poly_t *a, uint64_t exponent)
{
    may_poly_init(out, a->layout.variables, may_poly_degree(a) * (exponent + 1));
    recurrence_t state = {.exponent = (int64_t)exponent};
    may_poly_init(&state.depths, 0, 0);
    mpz_init(state.scratch);
    may_poly_t spare;
    const may_poly_t *base = may_poly_in_layout(&spare, a, out->layout);
    state.base_depths = may_allocate(a->length + 2 * (size_t)out->layout.words, sizeof(uint64_t));
    const bool done =
        base != NULL && state.base_depths != NULL &&
        (find_depths(state.base_depths, a, exponent) ||
         MAY_FAIL(MAY_ERROR_ARGUMENT, "the recurrence does not apply to this power")) &&
        run(out, &state, base, (uint64_t *)state.base_depths + a->length);
    may_free(state.base_depths);
    may_poly_clear(&spare);
    may_poly_clear(&state.depths);
    may_dot_clear(&state.sum);
    mpz_clear(state.scratch);
    return may_poly_keep_if(out, done) && may_poly_settle(out);
}

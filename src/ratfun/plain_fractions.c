/* A rational function of symbols alone, read as a fraction with a factored denominator. A long sum
 * is added by halves, so that the operands stay balanced, and in parallel. */
#include <stdlib.h>

#include "expr/number/number.h"
#include "ratfun/fraction.h"
#include "ratfun/plain.h"

enum {
    DEEPEST = 100,
    HIGHEST_EXPONENT = 1 << 30,
    PARALLEL_FRACTIONS = 8
};

/* ---- What fits ---- */

typedef struct {
    may_ring_t ring;
    may_map_t sums; /* that have been met; the value is 1 if one has sums within it */
    bool divides;   /* by a sum */
} survey_t;

static bool survey_sum(survey_t *survey, may_t sum, size_t depth);

/* Sets *nested if a factor is a sum. */
static bool survey_monomial(survey_t *survey, bool *nested, may_t monomial, size_t depth)
{
    may_ring_t *ring = &survey->ring;
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    bool going = true;
    for (size_t i = 0; going && ring->fits && i < 2 * factors.count; i += 2) {
        const may_t base = factors.items[i];
        const may_t exponent = factors.items[i + 1];
        ring->fits = may_is_small(exponent) &&
                     llabs(may_small_value(exponent)) < HIGHEST_EXPONENT &&
                     (may_is(base, MAY_NODE_SYMBOL) || may_is_sum(base));
        if (ring->fits && may_is_sum(base)) {
            *nested = true;
            survey->divides |= may_small_value(exponent) < 0;
            going = survey_sum(survey, base, depth + 1);
        } else if (ring->fits && may_map_find(&ring->places, base) == NULL) {
            going = may_ring_gather(ring, base);
        }
    }
    return going;
}

/* Nothing is remembered, so a nested sum that occurs twice does not fit. */
static bool survey_sum(survey_t *survey, may_t sum, size_t depth)
{
    const may_entry_t *known = may_map_find(&survey->sums, sum);
    survey->ring.fits =
        depth < DEEPEST && !may_c_stack_low() && (known == NULL || known->value == 0);
    if (known != NULL) {
        return true;
    }
    const bool packed = may_is(sum, MAY_NODE_PACKED);
    bool nested = false;
    bool going = true;
    for (size_t i = 0; going && survey->ring.fits && i + 1 < sum->count; i += packed ? 1 : 2) {
        survey->ring.fits = packed || may_is_rational(sum->child[i + 1]);
        going = survey_monomial(survey, &nested, sum->child[i], depth);
        survey->divides |= packed && may_is_sum(sum->child[i]) && may_packed_offsets(sum)[i] < 0;
    }
    may_entry_t *entry = going ? may_map_enter(&survey->sums, sum) : NULL;
    if (entry != NULL) {
        entry->value = nested;
    }
    return entry != NULL && may_spend(10 * (size_t)sum->count);
}

/* ---- Reading ---- */

/* Packing may say that it does not fit, which each task learns for itself. */
static bool read_polynomial(may_fraction_t *out, const survey_t *survey, may_t sum,
                            may_pairs_t terms)
{
    may_ring_t ring = survey->ring;
    const bool done =
        sum != NULL ? may_pack(&out->above, &ring, sum) : may_pack_terms(&out->above, &ring, terms);
    out->unsuited = !ring.fits;
    return done;
}

static bool read_sum(may_fraction_t *out, const survey_t *survey, may_t sum);

static bool multiply_by_power(may_fraction_t *product, const survey_t *survey,
                              const may_t factor[2])
{
    may_fraction_t power;
    may_fraction_init(&power);
    const int64_t exponent = may_small_value(factor[1]);
    const bool done = read_sum(&power, survey, factor[0]) &&
                      (exponent > 0 || power.unsuited || power.above.poly.length > 0 ||
                       MAY_FAIL(MAY_ERROR_DIVISION, "division by zero")) &&
                      may_fraction_pow(&power, exponent);
    product->unsuited |= power.unsuited;
    const bool going = done && (product->unsuited || may_fraction_mul(product, &power));
    may_fraction_clear(&power);
    return going;
}

/* The divisors come first, so that each other factor cancels before it is multiplied. */
static bool read_term(may_fraction_t *out, const survey_t *survey, const may_t term[2])
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(term[0], spare);
    bool going =
        read_polynomial(out, survey, NULL, (may_pairs_t){(const may_t[]){MAY_ONE, term[1]}, 1});
    for (size_t round = 0; round < 2; round++) {
        for (size_t i = 0; going && !out->unsuited && i < 2 * factors.count; i += 2) {
            const may_t *factor = factors.items + i;
            const int64_t exponent = may_small_value(factor[1]);
            if ((exponent > 0) != (round == 1)) {
                continue;
            }
            if (may_is_sum(factor[0])) {
                going = multiply_by_power(out, survey, factor);
            } else {
                out->above.offsets[may_ring_place(&survey->ring, factor[0])] += exponent;
            }
        }
    }
    return going;
}

typedef struct {
    may_fraction_t *out;
    const survey_t *survey;
    may_pairs_t terms;
} stretch_t;

static bool has_sum(may_t monomial)
{
    for (size_t i = 0; may_is(monomial, MAY_NODE_MONOMIAL) && i < monomial->count; i += 2) {
        if (may_is_sum(monomial->child[i])) {
            return true;
        }
    }
    return false;
}

static bool add_terms(size_t index, void *data)
{
    const stretch_t *job = (const stretch_t *)data + index;
    const may_pairs_t terms = job->terms;
    size_t fractions = 0;
    for (size_t i = 0; i < terms.count && fractions < PARALLEL_FRACTIONS; i++) {
        fractions += has_sum(terms.items[2 * i]);
    }
    may_use_caches();
    if (fractions == 0 || terms.count == 1) {
        return fractions == 0 ? read_polynomial(job->out, job->survey, NULL, terms)
                              : read_term(job->out, job->survey, terms.items);
    }
    may_fraction_t right;
    may_fraction_init(&right);
    const size_t half = terms.count / 2;
    stretch_t halves[] = {{job->out, job->survey, {terms.items, half}},
                          {&right, job->survey, {terms.items + 2 * half, terms.count - half}}};
    bool going = fractions >= may_threshold(PARALLEL_FRACTIONS, 2)
                     ? may_parallel_for(2, add_terms, halves)
                     : add_terms(0, halves) && add_terms(1, halves);
    job->out->unsuited |= right.unsuited;
    going = going && (job->out->unsuited || may_fraction_add(job->out, &right));
    may_fraction_clear(&right);
    return going;
}

static bool read_sum(may_fraction_t *out, const survey_t *survey, may_t sum)
{
    if (may_map_find(&survey->sums, sum)->value == 0) {
        return read_polynomial(out, survey, sum, (may_pairs_t){NULL, 0});
    }
    may_mark_t mark;
    may_mark(mark);
    may_vector_t terms;
    may_vector_init(&terms);
    const bool done = may_append_terms(&terms, sum) &&
                      add_terms(0, &(stretch_t){out, survey, may_pairs_in(&terms)});
    may_vector_clear(&terms);
    may_release(mark);
    return done;
}

/* Fractions in one symbol are left to dense arithmetic. */
bool may_plain_parts(may_t parts[2], may_t x)
{
    parts[0] = parts[1] = MAY_STAYS;
    if (x == NULL || !may_is_operand(x) || !may_is_rational(may_coefficient_of(x)) ||
        may_modulus() != MAY_ZERO) {
        return x != NULL;
    }
    survey_t survey = {.divides = false};
    may_ring_init(&survey.ring, MAY_RING_FOR_PRODUCTS);
    may_map_init(&survey.sums);
    const may_t term[] = {may_monomial_of(x), may_coefficient_of(x)};
    bool nested = false;
    bool going = survey_monomial(&survey, &nested, term[0], 0);
    if (going && survey.ring.fits && may_ring_size(&survey.ring) > survey.divides) {
        may_fraction_t value;
        may_fraction_init(&value);
        going = may_ring_close(&survey.ring) &&
                (may_is_sum(x) ? read_sum(&value, &survey, x) : read_term(&value, &survey, term)) &&
                (value.unsuited || may_fraction_write(parts, &value, &survey.ring));
        may_fraction_clear(&value);
    }
    may_map_clear(&survey.sums);
    may_ring_clear(&survey.ring);
    return going;
}

/* Reading packed sums: their generators, and their terms as nodes. */
#include "expr/packed/packed.h"

#include "expr/form/batched.h"
#include "expr/form/sum.h"
#include "expr/number/number.h"
#include "expr/packed/listing.h"
#include "poly/core/terms.h"

bool may_is_opaque_base(may_t base)
{
    return may_is_product(base) || may_is(base, MAY_NODE_ROOTOF) ||
           may_has(base, MAY_FLAG_ALGEBRAIC) || base == MAY_ZERO ||
           (may_is_number(base) && may_has(base, MAY_FLAG_INEXACT));
}

bool may_interacts(may_t generator)
{
    if (may_is_number(generator) || may_is_opaque_base(may_generator_base(generator))) {
        return true;
    }
    if (may_generator_base(generator) == MAY_MINUS_ONE && may_has(generator, MAY_FLAG_ASSUMED)) {
        return true;
    }
    const may_t step = may_coefficient_of(may_generator_unit(generator));
    return step != MAY_ONE && may_imaginary_part(step) != MAY_ONE;
}

bool may_any_interacts(size_t count, const may_t *generators)
{
    for (size_t i = 0; i < count; i++) {
        if (may_interacts(generators[i])) {
            return true;
        }
    }
    return false;
}

may_packed_view_t may_view_parts(const may_t *generators, const int64_t *offsets,
                                 const may_poly_t *poly, may_t denominator)
{
    may_packed_view_t view = {generators, offsets, poly, denominator, false, true};
    for (size_t v = 0; v < poly->layout.variables; v++) {
        view.shifted |= offsets[v] != 0;
        view.plain &= may_is_plain_generator(generators[v]);
    }
    return view;
}

/* The factors in one of a term's words, which are at most 64. */
static inline size_t factors_in_word(may_packed_factor_t *out, const may_packed_view_t *view,
                                     uint64_t rest, uint32_t word)
{
    if (rest == 0 && !view->shifted) {
        return 0;
    }
    const may_layout_t layout = view->poly->layout;
    const uint32_t end = MAY_MIN((word + 1) * layout.per_word, layout.variables + 1);
    uint32_t field = word * layout.per_word;
    if (word > 0 && !view->shifted) {
        const uint32_t zeros = (uint32_t)__builtin_clzll(rest) / layout.bits;
        field += zeros;
        rest <<= zeros * layout.bits;
    }
    size_t count = 0;
    for (; field < end && (rest != 0 || view->shifted); field++) {
        const int64_t value = (int64_t)(rest >> (64 - layout.bits));
        rest = rest << (layout.bits - 1) << 1;
        if (field > 0 && value + view->offsets[field - 1] != 0) {
            out[count++] = (may_packed_factor_t){field - 1, value + view->offsets[field - 1]};
        }
    }
    return count;
}

size_t may_packed_factors(may_packed_factor_t *out, const may_packed_view_t *view, size_t index)
{
    const uint64_t *term = may_poly_term(view->poly, index);
    size_t count = 0;
    for (uint32_t word = 0; word < view->poly->layout.words; word++) {
        count += factors_in_word(out + count, view, term[word], word);
    }
    return count;
}

/* Generators of one base are neighbours, and their exponents add up to that of the factor. */
static bool push_factor(may_vector_t *pairs, may_t generator, int64_t power)
{
    const may_t base = may_generator_base(generator);
    const may_t unit = may_generator_unit(generator);
    const may_t times = may_set_si(power);
    const may_t exponent = unit == MAY_ONE ? times : may_mul(times, unit);
    may_t *const end = pairs->items + pairs->count;
    if (pairs->count > 0 && end[-2] == base && !(may_is_rational(base) && may_is_rational(unit))) {
        end[-1] = may_add(end[-1], exponent);
        return end[-1] != NULL;
    }
    return may_vector_push_pair(pairs, base, exponent);
}

bool may_push_factors(may_vector_t *pairs, const may_t *generators,
                      const may_packed_factor_t *factors, size_t count)
{
    if (!may_vector_reserve(pairs, 2 * count)) {
        return false;
    }
    for (const may_packed_factor_t *factor = factors; factor < factors + count; factor++) {
        const may_t generator = generators[factor->generator];
        may_t *const end = pairs->items + pairs->count;
        if (!may_is(generator, MAY_NODE_MONOMIAL) && may_fits_word(factor->exponent) &&
            (pairs->count == 0 || end[-2] != generator)) {
            end[0] = generator;
            end[1] = MAY_SMALL(factor->exponent);
            pairs->count += 2;
        } else if (!push_factor(pairs, generator, factor->exponent)) {
            return false;
        }
    }
    return true;
}

may_t may_unpack_monomial(may_batch_t *batch, const may_packed_view_t *view, const uint64_t *term)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = true;
    for (uint32_t word = 0; going && word < view->poly->layout.words; word++) {
        may_packed_factor_t factors[64];
        const size_t count = factors_in_word(factors, view, term[word], word);
        going = count == 0 || may_push_factors(&pairs, view->generators, factors, count);
    }
    const may_t monomial = going ? may_monomial_in(batch, may_pairs_in(&pairs)) : NULL;
    may_vector_clear(&pairs);
    return monomial;
}

static bool unpack_term(may_batch_t *batch, may_t pair[2], const may_packed_view_t *view,
                        size_t index)
{
    may_integer_view_t views[2];
    mpz_srcptr numerator = may_poly_coefficient(&views[0], view->poly, index);
    mpz_srcptr denominator = may_view_integer(&views[1], view->denominator);
    pair[1] = NULL;
    return may_batch_place(batch, pair,
                           may_unpack_monomial(batch, view, may_poly_term(view->poly, index))) &&
           may_batch_place(batch, pair + 1, may_fraction_in(batch, numerator, denominator));
}

bool may_unpack_term(may_t pair[2], const may_packed_view_t *view, size_t index)
{
    return unpack_term(NULL, pair, view, index);
}

typedef struct {
    const may_packed_view_t *view;
    may_t *pairs;
} unpack_t;

static bool unpack_range(size_t begin, size_t end, void *data)
{
    const unpack_t *job = data;
    may_batch_t batch;
    may_batch_init(&batch);
    for (size_t i = begin; i < end; i++) {
        if (!unpack_term(&batch, job->pairs + 2 * i, job->view, i)) {
            return false;
        }
    }
    return may_batch_flush(&batch);
}

bool may_unpack(may_vector_t *pairs, const may_packed_view_t *view)
{
    const size_t length = view->poly->length;
    may_expect_nodes(view->denominator == MAY_ONE ? length : 2 * length);
    if (!may_vector_reserve(pairs, 2 * length) ||
        !may_parallel_ranges(length, 4 * MAY_TERM_GRAIN, unpack_range,
                             &(unpack_t){view, pairs->items + pairs->count})) {
        return false;
    }
    pairs->count += 2 * length;
    return true;
}

/* Compares a term of the same degree with the one that may_packed_find wants. */
static int compare_fields(const may_packed_view_t *view, const uint64_t *term, uint32_t generator)
{
    const may_layout_t layout = view->poly->layout;
    may_field_t field = may_field_at(layout, 0);
    for (uint32_t v = 0; v < layout.variables; v++) {
        field = may_field_after(layout, field);
        const int64_t exponent = (int64_t)may_field_get(field, term) + view->offsets[v];
        if (exponent != (v == generator)) {
            return exponent > (v == generator) ? 1 : -1;
        }
    }
    return 0;
}

size_t may_packed_find(const may_packed_view_t *view, uint32_t generator)
{
    const may_poly_t *poly = view->poly;
    uint64_t degree = 0;
    for (uint32_t v = 0; v < poly->layout.variables; v++) {
        const int64_t field = (v == generator) - view->offsets[v];
        degree += (uint64_t)field;
        if (field < 0 || degree > may_poly_degree(poly)) {
            return SIZE_MAX;
        }
    }
    for (size_t low = 0, high = poly->length; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const uint64_t *term = may_poly_term(poly, middle);
        const uint64_t own = may_layout_field(poly->layout, term, 0);
        const int order =
            own == degree ? compare_fields(view, term, generator) : (own > degree) - (own < degree);
        if (order == 0) {
            return middle;
        }
        if (order > 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return SIZE_MAX;
}

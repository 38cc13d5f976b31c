/* Reading and rebuilding the nodes of series. */
#include "expr/form/series_node.h"

#include "expr/assume/facts.h"
#include "expr/form/sum.h"
#include "expr/number/number.h"
#include "node/walk.h"

_Atomic(const may_series_hooks_t *) may_series_hooks;

may_t may_series_node(may_t terms, may_t symbol, may_t point, may_t order)
{
    may_vector_t kept;
    may_vector_init(&kept);
    bool going = terms != NULL;
    for (size_t i = 0; going && i < terms->count; i += 2) {
        const may_t coefficient = terms->child[i + 1];
        going = may_check_operand(coefficient) &&
                (!may_has(coefficient, MAY_FLAG_INFINITE) ||
                 MAY_FAIL(MAY_ERROR_ARGUMENT, "the coefficients of a series are finite")) &&
                (may_is_zero(coefficient) || may_vector_append(&kept, 2, terms->child + i));
    }
    const may_t children[] = {going ? may_list(kept.count, kept.items) : NULL, symbol, point,
                              order};
    may_vector_clear(&kept);
    return may_intern(&(may_sketch_t){MAY_NODE_SERIES, .count = 4, .children = children});
}

static uint32_t implied_caveats(may_t series)
{
    const may_t terms = series->child[0];
    for (size_t i = 0; may_has(series->child[2], MAY_FLAG_INFINITE) && i < terms->count; i += 2) {
        if (!may_integer_p(terms->child[i]) || may_occurs(series->child[1], terms->child[i + 1])) {
            return MAY_SERIES_ONE_SIDED;
        }
    }
    return 0;
}

uint32_t may_series_caveats(may_t series)
{
    return series->tag | implied_caveats(series);
}

may_t may_with_caveats(may_t x, uint32_t caveats)
{
    if (!may_is_series(x) || caveats == 0) {
        return x;
    }
    return may_intern(&(may_sketch_t){MAY_NODE_SERIES, (x->tag | caveats) & ~implied_caveats(x),
                                      .count = 4, .children = x->child});
}

may_t may_series_like(may_t series, const may_t *children)
{
    const may_t point = series->child[2];
    if (children[2] != point &&
        (may_has(point, MAY_FLAG_INFINITE) || may_has(children[2], MAY_FLAG_INFINITE))) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "the point of a series cannot move to or from infinity");
    }
    return may_with_caveats(
        atomic_load(&may_series_hooks)->make(children[0], children[1], children[2], children[3]),
        may_series_caveats(series));
}

may_t may_series_power(may_t series, may_t exponent)
{
    const may_t symbol = series->child[1];
    const may_t point = series->child[2];
    return may_has(point, MAY_FLAG_INFINITE)
               ? may_pow(may_mul(may_coefficient_of(point), symbol), may_neg(exponent))
               : may_pow(may_sub(symbol, point), exponent);
}

may_t may_map_coefficients(may_t series, may_t (*function)(may_t, void *), void *data)
{
    may_vector_t terms;
    may_vector_init(&terms);
    const may_t list = series->child[0];
    bool going = true;
    for (size_t i = 0; going && i < list->count; i += 2) {
        going = may_vector_push_pair(&terms, list->child[i], function(list->child[i + 1], data));
    }
    const may_t children[] = {going ? may_list(terms.count, terms.items) : NULL, series->child[1],
                              series->child[2], series->child[3]};
    may_vector_clear(&terms);
    return may_series_like(series, children);
}

may_t may_series_coefficient(may_t series, may_t exponent)
{
    if (!may_check_operand(exponent)) {
        return NULL;
    }
    const may_t terms = series->child[0];
    const may_t point = series->child[2];
    const bool far = may_has(point, MAY_FLAG_INFINITE);
    exponent = may_is_number(exponent) ? may_exact_number(exponent, MAY_AS_MEANT) : exponent;
    exponent = far ? may_neg(exponent) : exponent;
    if (!may_proved(may_sub(series->child[3], exponent), MAY_IS_POSITIVE)) {
        return exponent != NULL
                   ? may_error_set(MAY_ERROR_ARGUMENT, "that coefficient is hidden in the O term")
                   : NULL;
    }
    for (size_t i = 0; i < terms->count; i += 2) {
        const uint32_t signs = may_signs_against(terms->child[i], exponent);
        if (signs == MAY_BE_ZERO) {
            return far ? may_mul(terms->child[i + 1], may_pow(may_coefficient_of(point), exponent))
                       : terms->child[i + 1];
        }
        if (signs & MAY_BE_ZERO) {
            return may_error_set(MAY_ERROR_ARGUMENT,
                                 "it is not known which term has that exponent");
        }
    }
    return MAY_ZERO;
}

/* Reading and rebuilding the nodes of series. */
#include "expr/form/series_node.h"

#include "expr/assume/facts.h"
#include "expr/form/sum.h"
#include "expr/number/number.h"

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
    const may_t result = going ? atomic_load(&may_series_hooks)
                                     ->make(may_list(terms.count, terms.items), series->child[1],
                                            series->child[2], series->child[3])
                               : NULL;
    may_vector_clear(&terms);
    return result;
}

may_t may_series_coefficient(may_t series, may_t exponent)
{
    const may_t terms = series->child[0];
    if (!may_proved(may_sub(series->child[3], exponent), MAY_IS_POSITIVE)) {
        return exponent != NULL
                   ? may_error_set(MAY_ERROR_ARGUMENT, "that coefficient is hidden in the O term")
                   : NULL;
    }
    for (size_t i = 0; i < terms->count; i += 2) {
        if (terms->child[i] == exponent) {
            return terms->child[i + 1];
        }
    }
    return MAY_ZERO;
}

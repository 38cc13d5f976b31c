/* The symbols of an equation, and what all methods do with them. */
#include <stdlib.h>

#include "linalg/matrix.h"
#include "ode/ode.h"

static const char constant_stem[] = "constant";

may_t may_ode_x(void)
{
    return may_ideal_symbol("x", 0);
}

may_t may_ode_jet(size_t order)
{
    return may_ideal_symbol("y", order);
}

may_t may_ode_new_constant(may_ode_t *ode)
{
    return may_ideal_symbol(constant_stem, ode->constants++);
}

bool may_ode_is_constant(may_t symbol)
{
    const char *name = may_symbol_name(symbol);
    const size_t length = strlen(constant_stem);
    return strncmp(name, constant_stem, length) == 0 && name[length] == '\'';
}

may_t may_ode_constants_in(may_t e)
{
    const may_t symbols = may_indets(e);
    may_t list = symbols != NULL ? may_list(0, NULL) : NULL;
    for (size_t i = 0; symbols != NULL && i < symbols->count; i++) {
        list =
            may_ode_is_constant(symbols->child[i]) ? may_list_with(list, symbols->child[i]) : list;
    }
    return list;
}

int64_t may_ode_order_of(may_t e)
{
    const may_t symbols = may_indets(e);
    int64_t order = -1;
    for (size_t i = 0; i < may_nops(symbols); i++) {
        const char *name = may_symbol_name(symbols->child[i]);
        order = strncmp(name, "y'", 2) == 0 ? MAY_MAX(order, strtol(name + 2, NULL, 10)) : order;
    }
    return order;
}

may_t may_ode_derive(may_t e)
{
    may_t sum = may_diff(e, may_ode_x());
    for (int64_t k = may_ode_order_of(e); k >= 0; k--) {
        sum =
            may_add(sum, may_mul(may_diff(e, may_ode_jet((size_t)k)), may_ode_jet((size_t)k + 1)));
    }
    return sum;
}

static may_t with_jets(may_t e, may_t place, may_t value, may_t speed)
{
    may_t olds[MAY_ODE_HIGHEST_ORDER + 2] = {may_ode_x()};
    may_t news[MAY_ODE_HIGHEST_ORDER + 2] = {place};
    const size_t count = (size_t)(may_ode_order_of(e) + 1);
    for (size_t k = 0; k < count; k++) {
        olds[k + 1] = may_ode_jet(k);
        news[k + 1] = k == 0 ? value : may_mul(speed, may_ode_derive(news[k]));
    }
    return may_replace_all(e, count + 1, olds, news);
}

may_t may_ode_with_value(may_t e, may_t value)
{
    return with_jets(e, may_ode_x(), value, MAY_ONE);
}

may_t may_ode_in_new_variable(may_t e, may_t place, may_t speed)
{
    return with_jets(e, place, may_ode_jet(0), speed);
}

may_t may_ode_at(may_t e, may_t x, may_t y)
{
    return may_found(e) ? may_replace_all(e, 2, (const may_t[]){may_ode_x(), may_ode_jet(0)},
                                          (const may_t[]){x, y})
                        : e;
}

static bool is_light(may_t e)
{
    return may_found(e) && may_query_swell(e) <= 10 * MAY_MOST_SWELL;
}

may_t may_ode_tidy(may_t e)
{
    if (!is_light(e) || may_is_number(e)) {
        return e;
    }
    const may_t normal = may_query_shorter_form(e, may_normal(e));
    const bool special = normal != NULL && may_simplify_contents(normal) & MAY_HOLDS_KERNELS;
    return special && may_query_size(normal) < 400 && !may_holds_binder(normal)
               ? may_query_shorter_form(normal, may_simplify(normal))
               : normal;
}

bool may_ode_vanishes(may_t e)
{
    return e == MAY_ZERO || (is_light(e) && may_test_zero(e) == MAY_YES);
}

may_t may_ode_free_of(may_t e, may_t symbol)
{
    if (!may_found(e) || !may_occurs(symbol, e)) {
        return may_tried(e);
    }
    if (!may_ode_vanishes(may_diff(e, symbol))) {
        return may_tried(NULL);
    }
    e = may_tried(may_normal(e));
    e = may_found(e) && may_occurs(symbol, e) ? may_tried(may_simplify(e)) : e;
    return may_found(e) && may_occurs(symbol, e) ? MAY_STAYS : e;
}

/* ---- Integrals ---- */

static bool is_antiderivative(may_t part)
{
    return may_is_tagged(part, MAY_NODE_BINDER, MAY_BINDER_ANTIDERIVATIVE);
}

/* The first small integer at which the integrand has a value. */
static may_t from_fixed_point(may_t f, may_t symbol)
{
    const may_t u = may_fresh_symbol(may_symbol("u", 1), 0, f);
    for (int64_t start = 0; start < 8; start++) {
        const may_t value = may_tried(may_replace(f, symbol, MAY_SMALL(start)));
        if (value != MAY_STAYS) {
            const may_t parts[] = {may_replace(f, symbol, u), u, MAY_SMALL(start), symbol};
            return value != NULL && parts[0] != NULL ? may_binder(MAY_BINDER_INTEGRAL, 4, parts)
                                                     : NULL;
        }
    }
    return may_refuse("an integrand has no value", f);
}

may_t may_ode_integral(may_t f, may_t symbol)
{
    if (!may_found(f)) {
        return f;
    }
    may_t constant;
    const may_t part = may_query_factors_with(&constant, f, symbol);
    const may_t found = part != NULL && !may_holds_binder(part) ? may_antidiff(part, symbol) : part;
    if (found == NULL || (found != part && !may_holds_part(found, is_antiderivative))) {
        return may_mul(constant, found);
    }
    may_t known = MAY_ZERO;
    may_t left = found == part && may_holds_binder(part) ? part : MAY_ZERO;
    for (may_addend_t t = {.of = left == MAY_ZERO ? found : NULL}; may_query_next_term(&t);) {
        const bool stays = may_holds_part(t.value, is_antiderivative);
        known = stays ? known : may_add(known, t.value);
        left = stays ? may_add(left, may_diff(t.value, symbol)) : left;
    }
    return may_mul(constant,
                   left != MAY_ZERO ? may_add(known, from_fixed_point(left, symbol)) : known);
}

/* exp(c log(u)) is u^c by definition. */
may_t may_ode_exp_integral(may_t f, may_t symbol)
{
    const may_t exponent = may_ode_integral(f, symbol);
    if (!may_found(exponent)) {
        return exponent;
    }
    may_t product = MAY_ONE;
    const may_t terms =
        is_light(exponent) && !may_holds_binder(exponent) ? may_expand(exponent) : exponent;
    for (may_addend_t t = {.of = terms}; may_query_next_term(&t);) {
        may_t constant;
        const may_t part = may_query_factors_with(&constant, t.value, symbol);
        product = may_mul(product, part != NULL && may_is_call_of(part, MAY_FUNCTION_LOG)
                                       ? may_pow(part->child[0], constant)
                                       : may_exp(t.value));
    }
    return terms != NULL ? product : NULL;
}

/* ---- Undetermined coefficients ---- */

may_t may_ode_unknowns(size_t count)
{
    may_builder_t list = may_builder_start(MAY_LIST);
    for (size_t i = 0; i < count; i++) {
        may_builder_push(list, may_ideal_symbol("weight", i));
    }
    return may_builder_finish(list);
}

/* Distinct products of generators count as independent, which can only miss a solution. */
may_t may_ode_undetermined(may_t e, may_t unknowns)
{
    const may_t numerator =
        e != NULL && may_query_swell(e) <= 1e6 ? may_expand(may_numer(e)) : NULL;
    if (numerator == NULL || unknowns == NULL) {
        return may_tried(NULL);
    }
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = true;
    for (may_addend_t t = {.of = numerator}; going && may_query_next_term(&t);) {
        may_t rest, constant;
        const may_t in_x = may_query_factors_with(&rest, t.value, may_ode_x());
        const may_t in_y = may_query_factors_with(&constant, rest, may_ode_jet(0));
        going = may_vector_push_pair(&pairs, may_mul(in_x, in_y), constant);
    }
    going = going && may_sort_pairs(pairs.items, pairs.count / 2, may_order);
    size_t count = 0;
    for (size_t i = 0, end = 0; going && i < pairs.count; i = end) {
        may_adder_t sum;
        may_adder_init(&sum);
        for (const may_t key = pairs.items[i]; end < pairs.count && pairs.items[end] == key;
             end += 2) {
            may_adder_push(&sum, MAY_ONE, pairs.items[end + 1]);
        }
        going = (pairs.items[count++] = may_adder_finish(&sum)) != NULL;
    }
    pairs.count = count;
    const may_t equations = may_finish_list(&pairs, going);
    const may_t values =
        may_tried(equations != NULL ? may_matrix_solve(equations, unknowns, NULL) : NULL);
    return may_found(values) && values->count == 0 ? MAY_STAYS : values;
}

may_t may_ode_zero_for_free(may_t e, may_t unknowns)
{
    for (size_t i = 0; may_found(e) && i < unknowns->count; i++) {
        e = may_replace(e, unknowns->child[i], MAY_ZERO);
    }
    return e;
}

/* A polynomial with any coefficients, as one over Q in more symbols. I, a radical and a ROOTOF
 * bring their equations along. */
#include "ideal/ideal.h"

may_t may_ideal_symbol(const char *stem, size_t number)
{
    char name[48];
    return may_symbol(name, (size_t)snprintf(name, sizeof name, "%s'%zu", stem, number));
}

bool may_naming_init(may_naming_t *naming, may_t variables)
{
    naming->variables = variables;
    may_map_init(&naming->columns);
    may_vector_init(&naming->names);
    may_vector_init(&naming->values);
    may_vector_init(&naming->relations);
    for (size_t v = 0; v < variables->count; v++) {
        if (!may_check_symbol(variables->child[v], "a variable") ||
            may_map_enter(&naming->columns, variables->child[v]) == NULL) {
            return false;
        }
    }
    return naming->columns.count == variables->count ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "a variable is listed twice");
}

void may_naming_clear(may_naming_t *naming)
{
    may_map_clear(&naming->columns);
    may_vector_clear(&naming->names);
    may_vector_clear(&naming->values);
    may_vector_clear(&naming->relations);
}

static may_t in_names(may_naming_t *naming, may_t x);

/* What is 0 where the name is the value, or MAY_STAYS. */
static may_t relation_of(may_naming_t *naming, may_t value, may_t name)
{
    if (value == may_i()) {
        return may_add(may_mul(name, name), MAY_ONE);
    }
    if (may_is(value, MAY_NODE_ROOTOF)) {
        may_t relation = may_pow(name, value->child[0]);
        for (size_t i = 2; i < value->count; i += 2) {
            relation = may_sub(relation, may_mul(in_names(naming, value->child[i + 1]),
                                                 may_pow(name, value->child[i])));
        }
        return relation;
    }
    if (may_kind(value) != MAY_POWER || !may_is(value->child[1], MAY_NODE_RATIONAL) ||
        value->child[1]->child[0] != MAY_ONE) {
        return MAY_STAYS;
    }
    return may_sub(may_pow(name, value->child[1]->child[1]), in_names(naming, value->child[0]));
}

static may_t name_of(may_naming_t *naming, may_t value)
{
    if (value == NULL || may_query_holds_any(value, naming->variables)) {
        return may_refuse("the equations are polynomials in the variables", value);
    }
    for (size_t i = 0; i < naming->values.count; i++) {
        if (naming->values.items[i] == value) {
            return naming->names.items[i];
        }
    }
    const may_t name = may_ideal_symbol("name", naming->names.count);
    if (!may_vector_push(&naming->names, name) || !may_vector_push(&naming->values, value)) {
        return NULL;
    }
    const may_t relation = relation_of(naming, value, name);
    return relation == MAY_STAYS || may_vector_push(&naming->relations, may_numer(relation)) ? name
                                                                                             : NULL;
}

static may_t power_in_names(may_naming_t *naming, may_t base, may_t exponent)
{
    if (may_integer_p(exponent)) {
        const bool variable = may_map_find(&naming->columns, base) != NULL;
        return may_pow(variable           ? base
                       : may_is_sum(base) ? in_names(naming, base)
                                          : name_of(naming, base),
                       exponent);
    }
    const may_t times = may_rational_p(may_coefficient_of(exponent))
                            ? may_numerator(may_coefficient_of(exponent))
                            : MAY_ONE;
    const may_t value = may_pow(base, may_div(exponent, times));
    return may_pow(may_kind(value) == MAY_POWER ? name_of(naming, value) : in_names(naming, value),
                   times);
}

typedef struct {
    may_naming_t *naming;
    may_t x;
} step_t;

static may_t in_names_again(void *data)
{
    const step_t *step = data;
    return in_names(step->naming, step->x);
}

/* A fraction over Q. The names and their values stay on the stack. */
static may_t in_names(may_naming_t *naming, may_t x)
{
    if (x != NULL && may_c_stack_low()) {
        return may_on_fresh_stack(in_names_again, &(step_t){naming, x});
    }
    may_adder_t sum;
    may_adder_init(&sum);
    sum.failed = x == NULL;
    for (may_addend_t term = {.of = x}; may_query_next_term(&term);) {
        may_t product = may_real_part(term.number);
        if (product != term.number) {
            product = may_add(product,
                              may_mul(may_imaginary_part(term.number), name_of(naming, may_i())));
        }
        for (may_factor_t p = {.of = term.monomial}; may_query_next_factor(&p);) {
            product = may_mul(product, power_in_names(naming, p.base, p.exponent));
        }
        may_adder_push(&sum, MAY_ONE, product);
    }
    return may_adder_finish(&sum);
}

/* Whether it is packed, and in the variables alone. */
static bool is_ready(const may_naming_t *naming, may_t x)
{
    bool ready = may_is(x, MAY_NODE_PACKED) && !may_has(x, MAY_FLAG_UNEXPANDED);
    for (uint32_t v = 0; ready && v < may_packed_variables(x); v++) {
        ready =
            may_map_find(&naming->columns, x->child[v]) != NULL && may_packed_offsets(x)[v] >= 0;
    }
    return ready;
}

may_t may_naming_polynomial(may_naming_t *naming, may_t x)
{
    x = may_expand_exactly(x);
    if (x == NULL || is_ready(naming, x)) {
        return x;
    }
    const may_t fraction = in_names(naming, x);
    if (fraction == NULL || may_query_holds_any(may_denom(fraction), naming->variables)) {
        return fraction != NULL ? may_refuse("the equations are polynomials in the variables", x)
                                : NULL;
    }
    return may_numer(fraction);
}

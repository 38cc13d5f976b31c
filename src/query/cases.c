/* Values by cases. */
#include "expr/form/binding.h"
#include "query/special.h"

may_t may_query_cases_of(may_t x, may_t context)
{
    const may_function_t *function = may_function_of(x);
    if (function == NULL || function->cases == NULL) {
        return may_is(x, MAY_NODE_PIECEWISE) ? x : MAY_STAYS;
    }
    const bool real =
        may_has_trait(function, MAY_TRAIT_OF_REALS) ||
        !(may_query_signs(may_variable_of(x), MAY_BE_UNREAL, MAY_BY_FORM, context) & MAY_BE_UNREAL);
    return real ? may_formula_at(x, function->cases) : MAY_STAYS;
}

may_t may_query_find_cases(may_t *part, may_t e, may_t symbol, may_t context)
{
    may_vector_t parts;
    may_vector_init(&parts);
    may_t cases = MAY_STAYS;
    if (may_holds_part(e, may_is_stepped) && !may_query_append_parts(&parts, e, symbol, true)) {
        cases = NULL;
    }
    for (size_t i = 0; cases == MAY_STAYS && i < parts.count; i++) {
        *part = parts.items[i];
        cases = may_query_cases_of(*part, context);
        cases = may_found(cases) && !may_is(cases, MAY_NODE_PIECEWISE) ? MAY_STAYS : cases;
    }
    may_vector_clear(&parts);
    return cases;
}

static may_t restrict_item(may_t value, void *condition)
{
    return may_query_only_where(*(const may_t *)condition, value);
}

may_t may_query_only_where(may_t condition, may_t value)
{
    if (value == NULL || may_is_truth(condition, true)) {
        return value;
    }
    if (may_is(value, MAY_NODE_EQUATION)) {
        return may_equation(value->child[0], may_query_only_where(condition, value->child[1]));
    }
    return may_list_p(value) ? may_map(value, restrict_item, &condition)
                             : may_piecewise(2, (const may_t[]){condition, value});
}

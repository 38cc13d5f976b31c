/* The variables that head the columns of an array of exponents. */
#include "terms/terms.h"

static bool is_variable(may_t x)
{
    return may_is_operand(x) && !may_is_number(x) && !may_is_sum(x) && !may_is_product(x) &&
           !may_has(x, MAY_FLAG_INFINITE | MAY_FLAG_OBJECT);
}

bool may_terms_enter_columns(may_map_t *columns, may_t variables)
{
    may_map_init(columns);
    if (!may_list_p(variables)) {
        return variables != NULL && MAY_FAIL(MAY_ERROR_ARGUMENT, "the variables come as a list");
    }
    for (size_t v = 0; v < variables->count; v++) {
        const may_t variable = variables->child[v];
        if (!is_variable(variable) || may_map_find(columns, variable) != NULL) {
            return MAY_FAIL(MAY_ERROR_ARGUMENT, "the variables are distinct symbols or calls");
        }
        may_entry_t *entry = may_map_enter(columns, variable);
        if (entry == NULL) {
            return false;
        }
        entry->value = v;
    }
    return true;
}

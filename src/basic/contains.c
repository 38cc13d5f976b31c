/* Whether an expression has a part, as it stands: a whole operand at any depth, some factors of a
 * product, some terms of a sum, or a function's name. */
#include "basic/basic.h"
#include "expr/form/binding.h"
#include "expr/function/function.h"

static bool is_number_like(may_t x, may_t number)
{
    const bool unit = may_real_part(number) == MAY_ZERO && may_imaginary_part(number) == MAY_ONE;
    return x == number || (unit && may_is(x, MAY_NODE_COMPLEX));
}

/* The part is a number or a product. A factor 1 or an exponent 1 does not count. */
static bool term_has(may_t monomial, may_t coefficient, may_t part)
{
    may_t spare[2];
    if (may_is_number(part)) {
        bool found = is_number_like(coefficient, part) && (part != MAY_ONE || monomial == MAY_ONE);
        const may_pairs_t factors = may_factors_of(monomial, spare);
        for (size_t i = 0; !found && part != MAY_ONE && i < 2 * factors.count; i++) {
            found = is_number_like(factors.items[i], part);
        }
        return found;
    }
    const may_pairs_t factors = may_factors_of(may_monomial_of(part), spare);
    bool found = may_coefficient_of(part) == MAY_ONE || may_coefficient_of(part) == coefficient;
    for (size_t i = 0; found && i < 2 * factors.count; i += 2) {
        found = may_exponent_in(monomial, factors.items[i]) == factors.items[i + 1];
    }
    return found;
}

/* It is true after an error, which ends the search. */
static bool has_in_terms(may_t x, may_t part)
{
    may_mark_t mark;
    may_mark(mark);
    may_vector_t terms;
    may_map_t wanted;
    may_vector_init(&terms);
    may_map_init(&wanted);
    bool found = may_is_sum(part) && !may_append_terms(&terms, part);
    for (size_t i = 0; !found && i < terms.count; i += 2) {
        may_entry_t *entry = may_map_enter(&wanted, terms.items[i]);
        found = entry == NULL;
        if (!found) {
            entry->value = (uintptr_t)terms.items[i + 1];
        }
    }
    terms.count = 0;
    found = found || !may_append_terms(&terms, x);
    for (size_t i = 0, missing = wanted.count; !found && i < terms.count; i += 2) {
        const may_entry_t *entry = may_map_find(&wanted, terms.items[i]);
        missing -= entry != NULL && entry->value == (uintptr_t)terms.items[i + 1];
        found =
            may_is_sum(part) ? missing == 0 : term_has(terms.items[i], terms.items[i + 1], part);
    }
    may_vector_clear(&terms);
    may_map_clear(&wanted);
    may_release(mark);
    return found;
}

static bool has_at_top(may_t x, void *data)
{
    const may_t part = *(const may_t *)data;
    if (may_is_sum(x) || may_is_product(x)) {
        return has_in_terms(x, part);
    }
    bool found = false;
    for (size_t i = 0; !found && may_is_number(part) && i < may_child_count(x); i++) {
        found = is_number_like(x->child[i], part);
    }
    return found;
}

static bool has_square_root(may_t x)
{
    for (size_t i = 1; may_is(x, MAY_NODE_MONOMIAL) && i < x->count; i += 2) {
        if (may_denominator(x->child[i]) == MAY_TWO) {
            return true;
        }
    }
    return false;
}

static bool is_named(may_t x, void *data)
{
    const char *name = may_symbol_name(*(const may_t *)data);
    const may_kind_t kind = may_kind(x);
    if (kind == MAY_FUNCTION || kind == MAY_UNEVALUATED || kind == MAY_PIECEWISE) {
        return strcmp(may_get_name(x), name) == 0;
    }
    const char *own = kind == MAY_DERIVATIVE ? "diff" : "";
    own = kind == MAY_ROOTOF ? "ROOTOF" : own;
    own = may_is_e(x) ? "exp" : own;
    own = has_square_root(x) ? "sqrt" : own;
    return strcmp(own, name) == 0;
}

static bool contains(may_t x, may_t part)
{
    if (may_is_number(x)) {
        return may_is_number(part) && is_number_like(x, part);
    }
    if (may_is_number(part) || may_is_sum(part) || may_is_product(part)) {
        return may_holds_part_with(x, part, has_at_top, &part);
    }
    return may_occurs(part, x) ||
           (may_symbol_p(part) && may_holds_part_with(x, NULL, is_named, &part));
}

may_truth_t may_contains(may_t x, may_t part)
{
    if (x == NULL || part == NULL) {
        return MAY_UNKNOWN;
    }
    const may_error_t earlier = may_error_aside();
    const bool several = may_list_p(part);
    bool found = false;
    for (size_t i = 0; !found && i < (several ? part->count : 1); i++) {
        found = contains(x, several ? part->child[i] : part);
    }
    if (may_error_back(&earlier, may_error_code() == MAY_OK ? x : NULL) == NULL) {
        return MAY_UNKNOWN;
    }
    return found ? MAY_YES : MAY_NO;
}

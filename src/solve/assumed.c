/* Roots against the assumptions on their unknown. */
#include "ratfun/ratfun.h"
#include "solve/solve.h"

/* ---- Real values ---- */

may_t may_solve_real_member(may_t family, may_t n)
{
    const may_t integer = may_assume(n, MAY_IS_INTEGER);
    const may_t imaginary = may_imag(may_solve_with_integers(family));
    if (imaginary == NULL || may_query_shown(imaginary, MAY_IS_NONZERO)) {
        return imaginary != NULL ? MAY_STAYS : NULL;
    }
    may_line_t line;
    if (!may_query_is_line(&line, imaginary, integer) ||
        !may_query_shown(line.slope, MAY_IS_NONZERO)) {
        return family;
    }
    const may_t place = may_expand(may_div(line.offset, may_neg(line.slope)));
    if (may_integer_p(place)) {
        return may_replace(family, n, place);
    }
    return may_query_shown(may_sin(may_mul(may_pi(), place)), MAY_IS_NONZERO) ? MAY_STAYS : family;
}

/* Of the rational multiples of an irrational number, only 0 is rational. */
static may_t rational_member(may_t family, may_t n)
{
    may_line_t line;
    if (!may_query_is_line(&line, family, n) || may_symbols(line.slope) != 0 ||
        may_test(line.slope, MAY_IS_RATIONAL) != MAY_NO) {
        return family;
    }
    const may_t place = may_expand(may_div(line.offset, line.slope));
    if (may_integer_p(place)) {
        return MAY_ZERO;
    }
    return may_rational_p(place) ? MAY_STAYS : family;
}

may_t may_solve_narrowed_root(may_t root, may_t x)
{
    if (x->tag == 0) {
        return root;
    }
    const bool real = may_has(x, MAY_FLAG_REAL);
    const may_t symbols = may_indets(root);
    for (size_t i = 0; real && i < may_nops(symbols) && may_found(root); i++) {
        const may_t n = symbols->child[i];
        if (may_solve_highest_family(n) > 0) {
            root = may_solve_real_member(root, n);
            root =
                may_found(root) && may_proved(x, MAY_IS_RATIONAL) ? rational_member(root, n) : root;
        }
    }
    return may_found(root) && (may_admits(x, root) == MAY_NO || (real && may_is_known_unreal(root)))
               ? MAY_STAYS
               : root;
}

/* ---- Conditions ---- */

static may_t relation_to(may_t a, may_relation_t relation, may_t b)
{
    return may_query_relation(a, relation, b, MAY_BY_ALL_MEANS, NULL);
}

/* For a square root or a lambertw of a real value: a symbol with the real values that it takes, and
 * the condition under which it is real. Or else MAY_STAYS. */
static may_t stand_in_for(may_t *condition, may_t part)
{
    const bool root = may_kind(part) == MAY_POWER && part->child[1] == may_set_si_ui(1, 2);
    const bool lower =
        may_is_call_of(part, MAY_FUNCTION_LAMBERTW_BRANCH) && part->child[1] == MAY_MINUS_ONE;
    if (!(root || lower || may_is_call_of(part, MAY_FUNCTION_LAMBERTW)) ||
        !may_query_shown(part->child[0], MAY_IS_REAL) || may_proved(part, MAY_IS_REAL)) {
        return MAY_STAYS;
    }
    const may_t least = root ? MAY_ZERO : may_neg(may_exp(MAY_MINUS_ONE));
    *condition = relation_to(part->child[0], MAY_AT_LEAST, least);
    if (lower) {
        *condition = may_and(*condition, relation_to(part->child[0], MAY_LESS, MAY_ZERO));
    }
    const may_t symbol = may_symbol("root'", 5);
    return may_assume_that(symbol, may_relation(symbol, lower ? MAY_AT_MOST : MAY_AT_LEAST,
                                                root ? MAY_ZERO : MAY_MINUS_ONE));
}

/* Whether the value, or its inverse, is a real line in the symbol. */
static bool is_real_with(may_t value, may_t symbol)
{
    may_line_t line;
    return may_proved(value, MAY_IS_REAL) &&
           (may_query_is_line(&line, value, symbol) ||
            may_query_is_line(&line, may_div(MAY_ONE, value), symbol)) &&
           may_query_shown(line.slope, MAY_IS_NONZERO);
}

/* Such a part on which the value depends, and which is real just if the value is; or MAY_STAYS. */
static may_t part_to_stand_in(may_t *stand_in, may_t *condition, may_t value)
{
    may_vector_t parts;
    may_vector_init(&parts);
    const may_t symbols = may_indets(value);
    may_t root = MAY_STAYS;
    for (size_t i = 0; i < may_nops(symbols); i++) {
        root = may_query_append_parts(&parts, value, symbols->child[i], false) ? root : NULL;
    }
    for (size_t i = 0; root == MAY_STAYS && i < parts.count; i++) {
        const may_t part = parts.items[i];
        may_t own = NULL;
        *stand_in = stand_in_for(&own, part);
        if (may_found(*stand_in) && is_real_with(may_replace(value, part, *stand_in), *stand_in)) {
            root = part;
            *condition = own;
        }
    }
    may_vector_clear(&parts);
    return root;
}

/* The condition under which a value lies in the range of x. A stand-in shows what signs it has
 * where it is real. */
static may_t is_in_range(may_t value, may_t x)
{
    may_t condition = may_boolean(true);
    may_t stand_in = MAY_STAYS;
    const may_t root = part_to_stand_in(&stand_in, &condition, value);
    value = may_found(root) ? may_replace(value, root, stand_in) : value;
    if (value != NULL && !may_is_known_real(value) && !may_proved(value, MAY_IS_REAL)) {
        condition = relation_to(may_imag(value), MAY_EQUAL, MAY_ZERO);
        /* As in evalf, a part that no precision tells from zero is dropped. */
        if (condition != NULL && may_is(condition, MAY_NODE_RELATION) &&
            may_symbols(condition) == 0 && may_seems_zero_somewhere(may_imag(value))) {
            condition = may_boolean(true);
        }
        value = may_real(value);
    }
    const may_assumed_range_t range = may_range_of(x);
    for (size_t side = 0; side < 2 && !may_is_truth(condition, false); side++) {
        const uint32_t inside =
            (side == 0 ? MAY_GREATER : MAY_LESS) | (range.open[side] ? 0U : MAY_EQUAL);
        if (may_infinite_sign(range.ends[side]) == 0) {
            condition = may_and(condition, relation_to(value, inside, range.ends[side]));
        }
    }
    return may_found(root) ? may_replace(condition, stand_in, root) : condition;
}

/* No condition can say that, so it has to be decided. In its number field an algebraic constant
 * shows whether it is rational. */
static may_t is_rational(may_t value)
{
    const may_t reduced = may_ratfun_is_algebraic_constant(value) ? may_sqrfree(value) : NULL;
    const may_truth_t rational =
        reduced != NULL ? (may_truth_t)may_is_rational(reduced) : may_test(value, MAY_IS_RATIONAL);
    if (rational == MAY_UNKNOWN) {
        may_query_fail_about(MAY_ERROR_LIMIT, "it cannot be decided whether", value, "is rational");
        return NULL;
    }
    return may_boolean(rational == MAY_YES);
}

may_t may_solve_meets_assumptions(may_t value, may_t x)
{
    const may_truth_t admitted = value != NULL ? may_admits(x, value) : MAY_UNKNOWN;
    if (value == NULL || admitted != MAY_UNKNOWN) {
        return value != NULL ? may_boolean(admitted == MAY_YES) : NULL;
    }
    may_t condition = may_has(x, MAY_FLAG_REAL) ? is_in_range(value, x) : may_boolean(true);
    const bool nonzero_by_range = may_proved(x, MAY_IS_POSITIVE) || may_proved(x, MAY_IS_NEGATIVE);
    if (may_proved(x, MAY_IS_NONZERO) && !nonzero_by_range && !may_proved(x, MAY_IS_ODD)) {
        condition = may_and(condition, relation_to(value, MAY_UNEQUAL, MAY_ZERO));
    }
    const uint32_t sorts = x->tag & MAY_ANY_SORT;
    if (may_is_truth(condition, false) || may_proved(value, sorts)) {
        return condition;
    }
    if (!may_proved(x, MAY_IS_INTEGER)) {
        return may_and(condition, is_rational(value));
    }
    const bool odd = may_proved(x, MAY_IS_ODD);
    const may_t step = odd || may_proved(x, MAY_IS_EVEN) ? MAY_TWO : MAY_ONE;
    return may_and(condition, relation_to(may_mod(value, step), MAY_EQUAL, MAY_SMALL(odd)));
}

may_t may_solve_admits(may_t root, may_t x, may_t unknowns)
{
    if (x->tag == 0 || root == x) {
        return root != NULL ? may_boolean(true) : NULL;
    }
    const may_t condition = may_solve_meets_assumptions(may_solve_with_integers(root), x);
    if (!may_is_truth(condition, false) && may_solve_has_plain_parameter(root, unknowns)) {
        return may_tried(condition) != NULL ? may_boolean(true) : NULL;
    }
    return may_solve_without_integers(condition, root);
}

bool may_solve_has_plain_parameter(may_t e, may_t unknowns)
{
    const may_t symbols = may_indets(e);
    for (size_t i = 0; i < may_nops(symbols); i++) {
        const may_t symbol = symbols->child[i];
        if (!may_has(symbol, MAY_FLAG_REAL) && may_solve_highest_family(symbol) == 0 &&
            !may_occurs(symbol, unknowns)) {
            return true;
        }
    }
    return false;
}

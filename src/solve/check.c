/* Telling true roots from false ones, and from points at which an equation is not defined. */
#include <inttypes.h>
#include <stdlib.h>

#include "expr/assume/facts.h"
#include "expr/form/binding.h"
#include "expr/number/number.h"
#include "solve/solve.h"

static const char family_prefix[] = "_n";

/* Whether a value is missing because of a pole, which then is no error. */
static bool met_pole(may_t value)
{
    return value == NULL && may_met_pole() && may_forgive();
}

bool may_solve_decide_zero(bool *zero, may_t e, may_unknown_t unknown)
{
    return may_query_decide_zero(zero, e) &&
           (*zero || unknown.provisos == NULL || may_symbols(e) == 0 ||
            may_vector_push(unknown.provisos, e));
}

/* ---- Conditions ---- */

/* A residual that is 0 for one sign of the real u in an abs(u) vanishes where u has that sign. */
static may_t on_one_side(may_t residual)
{
    may_t part = NULL;
    const may_t symbols = may_indets(residual);
    const may_t cases = may_nops(symbols) > 0
                            ? may_query_find_cases(&part, residual, symbols->child[0], NULL)
                            : NULL;
    for (int side = -1; may_found(cases) && may_is_call_of(part, MAY_FUNCTION_ABS) && side <= 1;
         side += 2) {
        const may_t u = may_mul(MAY_SMALL(side), part->child[0]);
        const may_t other = may_tried(may_replace(residual, part, may_neg(u)));
        if (may_found(other) &&
            may_test_zero(may_tried(may_replace(residual, part, u))) == MAY_YES) {
            return may_or(
                may_relation(part->child[0], side > 0 ? MAY_AT_LEAST : MAY_AT_MOST, MAY_ZERO),
                may_query_shown(may_div(other, u), MAY_IS_NONZERO)
                    ? may_boolean(false)
                    : may_relation(other, MAY_EQUAL, MAY_ZERO));
        }
    }
    return MAY_STAYS;
}

/* That power is 0 or 1. */
static bool outweighs_power_of_zero(may_t residual)
{
    const may_t generators = may_generators(residual);
    bool nonzero = false;
    for (size_t i = 0; !nonzero && i < may_nops(generators); i++) {
        const may_t power = generators->child[i];
        nonzero = may_kind(power) == MAY_POWER && power->child[0] == MAY_ZERO &&
                  may_query_shown(may_replace(residual, power, MAY_ZERO), MAY_IS_NONZERO) &&
                  may_query_shown(may_replace(residual, power, MAY_ONE), MAY_IS_NONZERO);
    }
    return nonzero;
}

may_t may_solve_equality(may_t a, may_t b)
{
    const may_t residual = may_sub(a, b);
    if (residual == NULL) {
        return met_pole(residual) ? may_boolean(false) : NULL;
    }
    if (may_symbols(residual) == 0) {
        bool zero;
        return may_query_decide_zero(&zero, residual) ? may_boolean(zero) : NULL;
    }
    if (may_test(residual, MAY_IS_NONZERO) == MAY_YES || outweighs_power_of_zero(residual)) {
        return may_boolean(false);
    }
    if (may_test_zero(residual) == MAY_YES) {
        return may_boolean(true);
    }
    const may_t sided = on_one_side(residual);
    return sided != MAY_STAYS ? sided : may_relation(a, MAY_EQUAL, b);
}

may_t may_solve_split_root(may_t *condition, may_t root)
{
    const bool restricted = may_is(root, MAY_NODE_PIECEWISE) && root->count == 2;
    *condition = restricted ? root->child[0] : may_boolean(true);
    return restricted ? root->child[1] : root;
}

bool may_solve_restrict(may_vector_t *roots, size_t first, may_t condition, may_unknown_t unknown)
{
    if (condition == NULL || may_is_truth(condition, true) || first == roots->count) {
        return condition != NULL;
    }
    if (unknown.provisos == NULL) {
        return may_query_fail_about(MAY_ERROR_ARGUMENT, "a root holds only where", condition,
                                    "holds");
    }
    size_t kept = first;
    for (size_t i = first; i < roots->count; i++) {
        may_t own;
        const may_t root = may_solve_split_root(&own, roots->items[i]);
        const may_t both = may_and(own, condition);
        if (!may_is_truth(both, false) &&
            (roots->items[kept++] = may_query_only_where(both, root)) == NULL) {
            return false;
        }
    }
    roots->count = kept;
    return true;
}

/* ---- Families ---- */

may_t may_solve_family_symbol(uint64_t index)
{
    char name[32];
    return may_symbol(name,
                      (size_t)snprintf(name, sizeof name, "%s%" PRIu64, family_prefix, index));
}

static uint64_t family_index(may_t symbol)
{
    const char *name = may_symbol_name(symbol);
    const size_t length = strlen(family_prefix);
    char *end = NULL;
    const uint64_t index =
        strncmp(name, family_prefix, length) == 0 ? strtoull(name + length, &end, 10) : 0;
    return index > 0 && index < UINT32_MAX && *end == '\0' && name[length] != '0' ? index : 0;
}

uint64_t may_solve_highest_family(may_t e)
{
    const may_t symbols = may_indets(e);
    uint64_t highest = 0;
    for (size_t i = 0; i < may_nops(symbols); i++) {
        highest = MAY_MAX(highest, family_index(symbols->child[i]));
    }
    return highest;
}

static may_t with_twins(may_t e, may_t source, bool whole)
{
    const may_t symbols = may_indets(source);
    for (size_t i = 0; i < may_nops(symbols); i++) {
        const may_t n = symbols->child[i];
        if (family_index(n) > 0 && n->tag == 0) {
            const may_t twin = may_assume(n, MAY_IS_INTEGER);
            e = whole ? may_replace(e, n, twin) : may_replace(e, twin, n);
        }
    }
    return symbols != NULL ? e : NULL;
}

may_t may_solve_with_integers(may_t e)
{
    return with_twins(e, e, true);
}

may_t may_solve_without_integers(may_t e, may_t root)
{
    return with_twins(e, root, false);
}

/* Whether a value is proved to be no integer, for generic parameters and all integers in it. */
static bool misses_integers(may_t value, may_unknown_t unknown)
{
    const may_t sine = may_sin(may_expand(may_mul(may_pi(), may_solve_with_integers(value))));
    const may_t symbols = may_indets(sine);
    bool generic = false;
    bool family = false;
    for (size_t i = 0; i < may_nops(symbols); i++) {
        const may_t symbol = symbols->child[i];
        family |= family_index(symbol) > 0;
        generic |= !may_proved(symbol, MAY_IS_INTEGER);
    }
    bool zero = true;
    return sine != NULL && (family ? generic || may_query_shown(sine, MAY_IS_NONZERO)
                                   : may_solve_decide_zero(&zero, sine, unknown) && !zero);
}

bool may_solve_check_never_zero(may_t e, may_unknown_t unknown)
{
    const uint64_t index = may_solve_highest_family(e);
    if (index == 0 || may_query_shown(may_solve_with_integers(e), MAY_IS_NONZERO)) {
        return e != NULL;
    }
    may_vector_t zeros;
    may_vector_init(&zeros);
    unknown.x = may_solve_family_symbol(index);
    bool never = unknown.x != NULL && may_solve_append_solutions(&zeros, e, unknown);
    for (size_t i = 0; never && i < zeros.count; i++) {
        may_t ignored;
        never = misses_integers(may_solve_split_root(&ignored, zeros.items[i]), unknown);
    }
    may_vector_clear(&zeros);
    return never || may_query_fail_about(MAY_ERROR_ARGUMENT,
                                         "the roots form a family, with exceptions where", e,
                                         "is zero, which no list can show");
}

/* ---- Guards ---- */

/* A pole that is spared somewhere has a guard that is 1 there. Where the formula of a locus has a
 * pole the function need not, so only its numerator is asked. */
static bool append_guard(may_builder_t guards, may_t zeros, may_t spared)
{
    const may_t guard = may_piecewise(3, (const may_t[]){spared, MAY_ONE, zeros});
    const bool idle = may_symbol_p(guard) ? may_proved(guard, MAY_IS_NONZERO) : guard == MAY_ONE;
    return idle || may_builder_push(guards, guard) == MAY_OK;
}

static bool append_own_guards(may_builder_t guards, may_t part)
{
    if (may_kind(part) == MAY_POWER) {
        const may_t exponent = part->child[1];
        return may_is_e(part->child[0]) ||
               append_guard(guards, part->child[0],
                            may_or(may_relation(may_real(exponent), MAY_GREATER, MAY_ZERO),
                                   may_relation(exponent, MAY_EQUAL, MAY_ZERO)));
    }
    const may_function_t *function = may_function_of(part);
    /* The exponential fails where the part does. */
    if (may_is(part, MAY_NODE_BINDER) || may_is(part, MAY_NODE_PIECEWISE) ||
        (function != NULL && !may_is_holomorphic(function) && function->cases == NULL)) {
        if (may_builder_push(guards, may_exp(part)) != MAY_OK) {
            return false;
        }
    }
    for (size_t i = 0; function != NULL && may_is_locus(function, function->loci + i); i++) {
        const may_locus_t *locus = function->loci + i;
        if (locus->severity == MAY_POLE &&
            !append_guard(guards, may_op(may_comdenom(may_formula_at(part, locus->zeros)), 0),
                          locus->unless != NULL ? may_relation(may_formula_at(part, locus->unless),
                                                               MAY_GREATER, MAY_ZERO)
                                                : may_boolean(false))) {
            return false;
        }
    }
    return true;
}

typedef struct {
    may_walk_t walk;
    may_t x;
    may_builder_t guards;
} guarding_t;

/* Inner parts come first, so that a guard is mostly defined when it is asked. */
static may_t visit_guards(may_walk_t *walk, may_t part)
{
    const guarding_t *job = (const guarding_t *)walk;
    const bool opaque = may_is(part, MAY_NODE_PIECEWISE) || may_is(part, MAY_NODE_BINDER);
    for (size_t i = 0; !opaque && i < may_nops(part); i++) {
        const may_t operand = may_op(part, i);
        if (operand == NULL ||
            (may_query_depends(operand, job->x) && may_walk(walk, operand) == NULL)) {
            return NULL;
        }
    }
    return append_own_guards(job->guards, part) ? MAY_ONE : NULL;
}

may_t may_solve_guards(may_t e, may_t x)
{
    guarding_t job = {.x = x, .guards = may_builder_start(MAY_LIST)};
    may_walk_init(&job.walk, visit_guards);
    const may_t walked = may_walk_once(&job.walk, may_query_depends(e, x) || e == NULL ? e : x);
    const may_t guards = may_builder_finish(job.guards);
    return walked != NULL ? guards : NULL;
}

/* The condition under which the value of a guard, which is NULL after an error, lets a root stand.
 */
static may_t guard_holds(may_t value, may_unknown_t unknown)
{
    if (value == NULL) {
        return met_pole(value) ? may_boolean(false) : NULL;
    }
    if (may_proved(value, MAY_IS_NONZERO)) {
        return may_boolean(true);
    }
    const bool spared =
        may_is(value, MAY_NODE_PIECEWISE) && value->count == 3 && value->child[1] == MAY_ONE;
    if (spared && value->child[2] == MAY_ZERO && unknown.provisos != NULL) {
        return value->child[0];
    }
    /* Whichever members of a family are spared, the others have the last value. */
    const may_t least =
        spared && may_solve_highest_family(value) > 0 && may_query_is_nonzero(value->child[2])
            ? value->child[2]
            : value;
    bool zero;
    if (!may_solve_decide_zero(&zero, least, unknown)) {
        return NULL;
    }
    if (zero || may_solve_check_never_zero(least, unknown)) {
        return may_boolean(!zero);
    }
    if (unknown.provisos == NULL || !may_forgive()) {
        return NULL;
    }
    return may_solve_without_integers(
        may_relation(may_solve_with_integers(value), MAY_UNEQUAL, MAY_ZERO), value);
}

bool may_solve_apply_guards(may_vector_t *roots, size_t first, may_t guards, may_unknown_t unknown)
{
    size_t kept = first;
    for (size_t i = first; guards != NULL && i < roots->count; i++) {
        may_t condition;
        const may_t root = may_solve_split_root(&condition, roots->items[i]);
        for (size_t j = 0;
             j < guards->count && condition != NULL && !may_is_truth(condition, false); j++) {
            condition = may_and(
                condition, guard_holds(may_replace(guards->child[j], unknown.x, root), unknown));
        }
        if (!may_is_truth(condition, false) &&
            (roots->items[kept++] = may_query_only_where(condition, root)) == NULL) {
            return false;
        }
    }
    roots->count = kept;
    return guards != NULL;
}

may_t may_solve_is_defined(may_t equations, may_t unknowns, const may_t *values,
                           may_unknown_t unknown)
{
    const may_t guards = equations->count > 0 ? may_solve_guards(equations, unknown.x) : equations;
    may_t condition = guards != NULL ? may_boolean(true) : NULL;
    for (size_t i = 0; condition != NULL && i < guards->count && !may_is_truth(condition, false);
         i++) {
        const may_t value =
            may_replace_all(guards->child[i], unknowns->count, unknowns->child, values);
        condition = may_and(condition, guard_holds(value, unknown));
        if (value != NULL && may_query_holds_any(value, unknowns)) {
            condition = may_and(condition, may_relation(value, MAY_UNEQUAL, MAY_ZERO));
        }
    }
    return condition;
}

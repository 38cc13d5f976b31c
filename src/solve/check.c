/* Telling true roots from false ones, and from points at which an equation is not defined. */
#include <inttypes.h>
#include <math.h>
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

bool may_solve_check_residual(bool *holds, may_t residual)
{
    *holds = false;
    if (met_pole(residual)) {
        return true;
    }
    if (residual == NULL || may_symbols(residual) == 0) {
        return may_query_decide_zero(holds, residual);
    }
    if (may_test(residual, MAY_IS_NONZERO) == MAY_YES) {
        return true;
    }
    *holds = may_test_zero(residual) == MAY_YES;
    return *holds || may_query_fail_about(MAY_ERROR_ARGUMENT, "a root holds only where", residual,
                                          "is zero, which depends on its symbols");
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

/* Whether a value is proved to be no integer, for generic parameters and all integers in it. */
static bool misses_integers(may_t value)
{
    const may_t symbols = may_indets(value);
    for (size_t i = 0; i < may_nops(symbols); i++) {
        if (family_index(symbols->child[i]) == 0) {
            return true;
        }
    }
    for (size_t i = 0; i < may_nops(symbols); i++) {
        if (!may_integer_p(may_diff(value, symbols->child[i]))) {
            return false;
        }
        value = may_replace(value, symbols->child[i], MAY_ZERO);
    }
    if (value == NULL || may_is_number(value)) {
        return value != NULL && !may_integer_p(value);
    }
    may_complex_t rough;
    return may_constant_value(&rough, value) &&
           (rough.imag != 0 || fabs(rough.real - round(rough.real)) > 1e-12 * fabs(rough.real));
}

bool may_solve_check_never_zero(may_t e, may_unknown_t unknown)
{
    const uint64_t index = may_solve_highest_family(e);
    if (index == 0) {
        return e != NULL;
    }
    may_vector_t zeros;
    may_vector_init(&zeros);
    unknown.x = may_solve_family_symbol(index);
    bool never = unknown.x != NULL && may_solve_append_solutions(&zeros, e, unknown);
    for (size_t i = 0; never && i < zeros.count; i++) {
        never = misses_integers(zeros.items[i]);
    }
    may_vector_clear(&zeros);
    return never || may_query_fail_about(MAY_ERROR_ARGUMENT,
                                         "the roots form a family, with exceptions where", e,
                                         "is zero, which no list can show");
}

/* ---- Guards ---- */

/* A pole that is spared somewhere has a guard that is 1 there. */
static bool append_own_guards(may_vector_t *guards, may_t part)
{
    if (may_kind(part) == MAY_POWER) {
        return may_constant_sign(part->child[1]) != MAY_SIGN_NEGATIVE ||
               may_vector_push(guards, part->child[0]);
    }
    const may_function_t *function = may_function_of(part);
    if (function == NULL) {
        return true;
    }
    bool going = true;
    for (const may_locus_t *locus = function->loci; going && may_is_locus(function, locus);
         locus++) {
        if (locus->severity != MAY_POLE) {
            continue;
        }
        may_t guard = may_formula_at(part, locus->zeros);
        if (locus->unless != NULL) {
            guard =
                may_piecewise(3, (const may_t[]){may_relation(may_formula_at(part, locus->unless),
                                                              MAY_GREATER, MAY_ZERO),
                                                 MAY_ONE, guard});
        }
        going = may_vector_push(guards, guard);
    }
    return going;
}

bool may_solve_append_guards(may_vector_t *guards, may_t e, may_t x)
{
    may_vector_t parts;
    may_vector_init(&parts);
    bool going = may_query_append_parts(&parts, e, x, true);
    /* Inner parts come first, so that a guard is mostly defined when it is asked. */
    for (size_t i = parts.count; going && i-- > 0;) {
        going = append_own_guards(guards, parts.items[i]);
    }
    may_vector_clear(&parts);
    return going;
}

bool may_solve_apply_guards(may_vector_t *roots, size_t first, const may_vector_t *guards,
                            may_unknown_t unknown)
{
    size_t kept = first;
    for (size_t i = first; i < roots->count; i++) {
        bool undefined = false;
        for (size_t j = 0; j < guards->count && !undefined; j++) {
            const may_t value = may_replace(guards->items[j], unknown.x, roots->items[i]);
            undefined = met_pole(value);
            if (!undefined && (!may_query_decide_zero(&undefined, value) ||
                               (!undefined && !may_solve_check_never_zero(value, unknown)))) {
                return false;
            }
        }
        roots->items[kept] = roots->items[i];
        kept += !undefined;
    }
    roots->count = kept;
    return true;
}

/* ---- Assumptions ---- */

/* The member of a family that is real, if its imaginary part singles one out; MAY_STAYS if it shows
 * that none is; or else the family. */
static may_t real_member(may_t family, may_t n)
{
    const may_t integer = may_assume(n, MAY_IS_INTEGER);
    const may_t imaginary = may_imag(may_replace(family, n, integer));
    const may_t slope = may_expand(may_diff(imaginary, integer));
    if (slope == NULL || may_symbols(slope) != 0 || may_test_zero(slope) != MAY_NO) {
        return slope != NULL ? family : NULL;
    }
    const may_t place =
        may_expand(may_div(may_replace(imaginary, integer, MAY_ZERO), may_neg(slope)));
    if (may_integer_p(place)) {
        return may_replace(family, n, place);
    }
    return place != NULL && may_symbols(place) == 0 && misses_integers(place) ? MAY_STAYS : family;
}

/* Whether a root's numeric value proves that it lacks the properties. A family with real periods is
 * as far from the real axis as any of its members. */
static bool is_refuted_by_value(may_t root, uint32_t properties)
{
    const may_t symbols = may_indets(root);
    for (size_t i = 0; i < may_nops(symbols); i++) {
        if (family_index(symbols->child[i]) == 0 ||
            may_constant_sign(may_diff(root, symbols->child[i])) == MAY_SIGN_UNKNOWN) {
            return false;
        }
        root = may_replace(root, symbols->child[i], MAY_ZERO);
    }
    may_complex_t value;
    if (root == NULL || (properties & MAY_IS_REAL) == 0 || !may_constant_value(&value, root)) {
        return false;
    }
    const uint32_t sign = value.real < 0 ? MAY_BE_NEGATIVE : value.real > 0 ? MAY_BE_POSITIVE : 0;
    return value.imag != 0 ||
           (may_nops(symbols) == 0 &&
            ((properties & sign) != 0 ||
             ((properties & MAY_IS_INTEGER) == MAY_IS_INTEGER && misses_integers(root))));
}

may_t may_solve_admitted_root(may_t root, may_t x)
{
    if (x->tag == 0) {
        return root;
    }
    const may_t symbols = may_indets(root);
    for (size_t i = 0; i < may_nops(symbols) && root != MAY_STAYS && root != NULL; i++) {
        if (family_index(symbols->child[i]) > 0 && (x->tag & MAY_IS_REAL) != 0) {
            root = real_member(root, symbols->child[i]);
        }
    }
    return root == MAY_STAYS || may_test(root, x->tag) == MAY_NO ||
                   is_refuted_by_value(root, x->tag)
               ? MAY_STAYS
               : root;
}

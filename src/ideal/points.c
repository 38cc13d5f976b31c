/* Finitely many zeros over Q, from a rational univariate representation.
 *
 * The last variable is tried first. Each failure adds a variable, which is a new linear form of the
 * others, and the squarefree part of the latest minimal polynomial. A generic form shows what is
 * nilpotent, and tells the zeros apart once nothing is. */
#include "ideal/ideal.h"

enum {
    MOST_FORMS = 64
};

static bool are_rational(may_t polynomials, may_t variables, bool *rational)
{
    may_naming_t naming;
    bool going = may_naming_init(&naming, variables);
    for (size_t i = 0; going && i < polynomials->count && naming.names.count == 0; i++) {
        going = may_naming_polynomial(&naming, polynomials->child[i]) != NULL;
    }
    *rational = naming.names.count == 0;
    may_naming_clear(&naming);
    return going;
}

static may_t linear_form(may_t variables, size_t first, size_t count, uint64_t round)
{
    may_adder_t form;
    may_adder_init(&form);
    for (size_t v = 0; v < count; v++) {
        const uint64_t drawn = may_hash_mix(round, v) % (count << (2 * MAY_MIN(round, 12)));
        may_adder_push(&form, MAY_SMALL(round == 0 ? v + 1 : drawn + 1),
                       variables->child[first + v]);
    }
    return may_adder_finish(&form);
}

static may_t distinct_factors(may_t product, may_t t)
{
    may_builder_t list = may_builder_start(MAY_LIST);
    for (may_factor_t p = {.of = product}; may_query_next_factor(&p);) {
        if (may_occurs(t, p.base)) {
            may_builder_push(list, p.base);
        }
    }
    const may_t factors = may_builder_finish(list);
    return product != NULL ? factors : NULL;
}

/* The own variables are `count` of all, from `first` on. */
static may_t write_points(may_points_t *out, may_t result, may_t all, size_t first, size_t count)
{
    out->t = may_ideal_symbol("point", 0);
    if ((result = may_replace(result, all->child[all->count - 1], out->t)) == NULL) {
        return NULL;
    }
    out->factors = distinct_factors(may_factor(result->child[0]), out->t);
    out->denominator = may_diff(result->child[0], out->t);
    may_builder_t numerators = may_builder_start(MAY_LIST);
    for (size_t v = first; v < first + count; v++) {
        const size_t place = all->count - 1 - v;
        may_builder_push(numerators,
                         may_expand(place == 0 ? may_mul(out->t, out->denominator)
                                               : may_sub(all->child[v], result->child[place])));
    }
    out->numerators = may_builder_finish(numerators);
    return out->factors != NULL && out->numerators != NULL ? MAY_ONE : NULL;
}

may_t may_ideal_points(may_points_t *out, may_t polynomials, may_t guard, may_t variables)
{
    const size_t count = variables->count;
    const size_t first = guard != MAY_ONE;
    if (first > 0) {
        const may_t inverse = may_ideal_symbol("inverse", 0);
        polynomials = may_list_with(polynomials, may_sub(may_mul(guard, inverse), MAY_ONE));
        variables = may_join_lists(may_list(1, &inverse), variables);
    }
    bool rational;
    if (polynomials == NULL || variables == NULL ||
        !are_rational(polynomials, variables, &rational)) {
        return NULL;
    }
    for (uint64_t round = 0; rational && round < MOST_FORMS; round++) {
        const may_t result = may_ideal_parametrise(polynomials, variables);
        if (result == NULL || result->count == 0) {
            return result != NULL ? MAY_STAYS : NULL;
        }
        const may_t t = variables->child[variables->count - 1];
        if (result->child[0] == MAY_ONE) {
            *out = (may_points_t){t, may_list(0, NULL), variables, MAY_ONE};
            return out->factors != NULL ? MAY_ONE : NULL;
        }
        const may_t common = may_gcd(result->child[0], may_diff(result->child[0], t));
        if (result->count == variables->count && may_rational_p(common)) {
            return write_points(out, result, variables, first, count);
        }
        if (!may_rational_p(common)) {
            polynomials = may_list_with(polynomials, may_divexact(result->child[0], common));
        }
        const may_t form = may_ideal_symbol("form", round + 1);
        polynomials =
            may_list_with(polynomials, may_sub(form, linear_form(variables, first, count, round)));
        if ((variables = may_list_with(variables, form)) == NULL) {
            return NULL;
        }
    }
    return MAY_STAYS;
}

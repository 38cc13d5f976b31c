/* groebner, reduce, eliminate and minpoly. */
#include "ideal/ideal.h"
#include "linalg/matrix.h"
#include "numeric/certified/exactly.h"

/* The jobs take the list [what is reduced, the polynomials, the variables that are eliminated]. */
static size_t eliminated_of(may_t job)
{
    return job->child[2] == MAY_MINUS_ONE ? MAY_IDEAL_LEX : 0;
}

static may_t find_basis(may_t job, may_t variables)
{
    return may_ideal_basis(job->child[1], variables, eliminated_of(job), NULL);
}

typedef struct {
    may_t basis;
    may_t variables;
    size_t eliminated;
} reduction_t;

static may_t normal_form(may_t x, void *data)
{
    const reduction_t *job = data;
    if (may_has_items(x)) {
        return may_map_items(x, normal_form, data);
    }
    return may_check_finite(x) ? may_ideal_reduce(x, job->basis, job->variables, job->eliminated)
                               : NULL;
}

static may_t find_normal_form(may_t job, may_t variables)
{
    return normal_form(job->child[0],
                       &(reduction_t){find_basis(job, variables), variables, eliminated_of(job)});
}

/* The other symbols are variables too, where the polynomials are that in them. */
static may_t find_eliminants(may_t job, may_t eliminated)
{
    const may_t polynomials = job->child[1];
    const may_t symbols = may_indets(polynomials);
    may_t variables = symbols != NULL ? eliminated : NULL;
    for (size_t v = 0; variables != NULL && v < symbols->count; v++) {
        bool fits = !may_occurs(symbols->child[v], eliminated);
        for (size_t i = 0; fits && i < polynomials->count; i++) {
            fits = may_query_is_polynomial_in(polynomials->child[i], symbols->child[v]);
        }
        variables = fits ? may_join_lists(variables, may_list(1, symbols->child + v)) : variables;
    }
    const may_t basis = may_ideal_basis(polynomials, variables, may_nops(eliminated), NULL);
    size_t count = 0;
    while (count < may_nops(basis) && !may_query_holds_any(basis->child[count], eliminated)) {
        count++;
    }
    return basis != NULL ? may_list(count, basis->child) : NULL;
}

static may_t with_floats(may_exact_job_t *job, may_t x, may_t variables)
{
    if (!may_has(x, MAY_FLAG_INEXACT)) {
        return job(x, variables);
    }
    return may_modulus() == MAY_ZERO
               ? may_run_exactly(job, x, variables, true)
               : may_error_set(MAY_ERROR_ARGUMENT, "floats cannot be used here under a modulus");
}

static may_t basis_with_floats(may_t x, may_t variables)
{
    return with_floats(find_basis, x, variables);
}

static may_t normal_form_with_floats(may_t x, may_t variables)
{
    return with_floats(find_normal_form, x, variables);
}

static may_t eliminants_with_floats(may_t x, may_t variables)
{
    return with_floats(find_eliminants, x, variables);
}

static may_t run(may_symbolic_job_t *job, may_t x, may_t polynomials, may_t variables,
                 may_monomial_order_t order)
{
    may_mark_t mark;
    may_mark(mark);
    variables = may_as_list(variables);
    if (variables != NULL &&
        (variables->count == 0 || (order != MAY_GREVLEX && order != MAY_LEX))) {
        return may_error_set(MAY_ERROR_ARGUMENT, variables->count == 0
                                                     ? "there is at least one variable"
                                                     : "the order is MAY_GREVLEX or MAY_LEX");
    }
    const may_t parts[] = {x, may_matrix_one_sides(polynomials),
                           MAY_SMALL(order == MAY_LEX ? -1 : 0)};
    return may_keep(mark, may_with_stand_ins(job, may_list(3, parts), variables, "a variable"));
}

may_t may_groebner(may_t polynomials, may_t variables, may_monomial_order_t order)
{
    return run(basis_with_floats, MAY_ZERO, polynomials, variables, order);
}

may_t may_reduce(may_t x, may_t polynomials, may_t variables, may_monomial_order_t order)
{
    return run(normal_form_with_floats, x, polynomials, variables, order);
}

may_t may_eliminate(may_t polynomials, may_t variables)
{
    return run(eliminants_with_floats, MAY_ZERO, polynomials, variables, MAY_GREVLEX);
}

/* ---- Minimal polynomials ---- */

/* With a name for each radical, and one for the inverse of the denominator, elimination gives a
 * polynomial that has x among its roots. */
static may_t annihilator(may_t x, may_t symbol)
{
    const may_t inverse = may_ideal_symbol("inverse", 0);
    const may_t own = may_list(2, (const may_t[]){inverse, symbol});
    const may_t parts = may_comdenom(x);
    if (own == NULL || parts == NULL) {
        return NULL;
    }
    may_naming_t naming;
    may_t basis = NULL;
    if (may_naming_init(&naming, own)) {
        const may_t equations[] = {
            may_naming_polynomial(&naming, may_sub(symbol, may_mul(inverse, parts->child[0]))),
            may_naming_polynomial(&naming, may_sub(MAY_ONE, may_mul(inverse, parts->child[1])))};
        basis = may_join_lists(may_list(2, equations),
                               may_list(naming.relations.count, naming.relations.items));
        basis = may_ideal_parametrise(
            basis, may_join_lists(may_list(naming.names.count, naming.names.items), own));
    }
    may_naming_clear(&naming);
    return basis == NULL || basis->count > 0
               ? may_op(basis, 0)
               : may_refuse("minpoly takes a number that is algebraic by its form", x);
}

static may_t minimal_polynomial(may_t x, may_t symbol)
{
    const may_t plain = may_assume(symbol, 0);
    const may_t product = may_factor(annihilator(may_trig2exp(x), plain));
    may_t found = MAY_STAYS;
    size_t candidates = 0;
    for (may_factor_t p = {.of = product}; may_query_next_factor(&p);) {
        may_complex_t value;
        const bool alone = p.index == 1 && may_monomial_of(product) == may_pow(p.base, p.exponent);
        if (alone || !may_constant_value(&value, may_replace(p.base, plain, x)) ||
            (value.real == 0 && value.imag == 0)) {
            found = p.base;
            candidates++;
        }
    }
    if (candidates != 1) {
        return product != NULL ? may_refuse("it cannot be decided which polynomial has the root", x)
                               : NULL;
    }
    return may_replace(found, plain, symbol);
}

may_t may_minpoly(may_t x, may_t symbol)
{
    if (!may_check_finite(x) || !may_check_symbol(symbol, "the variable of minpoly")) {
        return NULL;
    }
    if (may_symbols(x) != 0 || may_has(x, MAY_FLAG_INEXACT)) {
        return may_refuse("minpoly takes an exact number", x);
    }
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, minimal_polynomial(x, symbol));
}

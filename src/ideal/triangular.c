/* Triangular decomposition through lexicographic bases (Wang, On the connection between Ritt
 * characteristic sets and Buchberger-Groebner bases, 2016).
 *
 * A basis with a polynomial that factors is split. In any other, the lowest polynomials for each
 * main variable are a triangular set, whose zeros are the ideal's wherever no leading coefficient
 * vanishes. The zeros at which one does are decomposed in turn. Each step makes the ideal larger.
 */
#include "ideal/ideal.h"

enum {
    MOST_BASES = 1 << 14
};

typedef struct {
    may_t variables;
    may_vector_t *provisos;
    may_vector_t pending; /* pairs of polynomials, and a list of others whose zeros are done with */
    may_vector_t sets;
} decomposition_t;

static size_t main_variable(may_t x, may_t variables)
{
    size_t v = 0;
    while (v < variables->count && !may_query_depends(x, variables->child[v])) {
        v++;
    }
    return v;
}

may_t may_ideal_initial(may_t x, may_t variables)
{
    const may_t variable = variables->child[main_variable(x, variables)];
    return may_formal_coefficient(x, variable, may_formal_degree(x, variable));
}

/* The list of the distinct factors that hold a variable. *whole says that they are x, but for a
 * unit. */
static may_t factors_of(bool *whole, may_t x, may_t variables)
{
    const may_t variable = variables->child[main_variable(x, variables)];
    const bool line = may_formal_degree(x, variable) == MAY_ONE &&
                      !may_query_holds_any(may_ideal_initial(x, variables), variables);
    const may_t product = line ? MAY_STAYS : may_tried(may_factor(may_numer(x)));
    *whole = true;
    if (!may_found(product)) {
        return product != NULL ? may_list(1, &x) : NULL;
    }
    may_builder_t list = may_builder_start(MAY_LIST);
    size_t count = 0;
    for (may_factor_t p = {.of = product}; may_query_next_factor(&p);) {
        if (may_query_holds_any(p.base, variables)) {
            *whole = count++ == 0 && p.exponent == MAY_ONE;
            may_builder_push(list, p.base);
        }
    }
    return may_builder_finish(list);
}

/* A branch for each of the polynomials, which leaves out what the earlier ones have. */
static bool branch(decomposition_t *job, may_t basis, may_t polynomials, may_t done)
{
    for (size_t i = 0; polynomials != NULL && i < polynomials->count; i++) {
        if (!may_vector_push_pair(&job->pending, may_list_with(basis, polynomials->child[i]),
                                  done)) {
            return false;
        }
        done = may_list_with(done, polynomials->child[i]);
    }
    return polynomials != NULL;
}

static bool add_set(decomposition_t *job, may_t basis, may_t done)
{
    const may_t variables = job->variables;
    may_vector_t set, initials;
    may_vector_init(&set);
    may_vector_init(&initials);
    bool going = true;
    for (size_t v = 0; going && v < variables->count; v++) {
        going = may_vector_push(&set, MAY_ZERO);
    }
    for (size_t i = 0; going && i < basis->count; i++) {
        const size_t place = main_variable(basis->child[i], variables);
        may_t *item = set.items + place;
        if (place < set.count && *item == MAY_ZERO) {
            *item = basis->child[i];
            const may_t initial = may_ideal_initial(*item, variables);
            going = initial != NULL && (!may_query_holds_any(initial, variables) ||
                                        may_vector_push(&initials, initial));
        }
    }
    going = going && may_vector_push(&job->sets, may_list(set.count, set.items)) &&
            branch(job, basis, may_list(initials.count, initials.items), done);
    may_vector_clear(&set);
    may_vector_clear(&initials);
    return going;
}

static bool take_branch(decomposition_t *job, may_t polynomials, may_t done)
{
    const may_t basis = may_ideal_basis(polynomials, job->variables, MAY_IDEAL_LEX, job->provisos);
    if (basis == NULL || (basis->count > 0 && basis->child[0] == MAY_ONE)) {
        return basis != NULL;
    }
    for (size_t i = 0; i < done->count; i++) {
        const may_t rest = may_ideal_reduce(done->child[i], basis, job->variables, MAY_IDEAL_LEX);
        if (rest == NULL || rest == MAY_ZERO) {
            return rest != NULL;
        }
    }
    for (size_t i = 0; i < basis->count; i++) {
        bool whole;
        const may_t factors = factors_of(&whole, basis->child[i], job->variables);
        if (factors == NULL || !whole) {
            return branch(job, basis, factors, done);
        }
    }
    return add_set(job, basis, done);
}

may_t may_ideal_decompose(may_t polynomials, may_t variables, may_vector_t *provisos)
{
    decomposition_t job = {.variables = variables, .provisos = provisos};
    may_vector_init(&job.pending);
    may_vector_init(&job.sets);
    bool going = may_vector_push_pair(&job.pending, polynomials, may_list(0, NULL));
    for (size_t i = 0; going && i < job.pending.count; i += 2) {
        going = (i / 2 < MOST_BASES ||
                 MAY_FAIL(MAY_ERROR_LIMIT, "the system falls into more than 2^14 cases")) &&
                take_branch(&job, job.pending.items[i], job.pending.items[i + 1]);
    }
    const may_t sets = going ? may_list(job.sets.count, job.sets.items) : NULL;
    may_vector_clear(&job.pending);
    may_vector_clear(&job.sets);
    return sets;
}

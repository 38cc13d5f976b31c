/* Groebner bases of expressions. Whatever is no variable gets a name, and the names form a last
 * block of the order. Such a basis stays one when the names get their values, if no leading
 * coefficient then vanishes (Kalkbrener 1997). One that does joins the polynomials, and all is done
 * again. */
#include "ideal/ideal.h"

/* ---- Over Q, or modulo a prime ---- */

static bool read_terms(may_gb_terms_t *terms, may_t x, may_t variables)
{
    may_terms_size_t size;
    return may_measure_terms(&size, x, variables) == MAY_OK &&
           may_gb_terms_init(terms, size.count, variables->count, size.width) &&
           may_get_terms(terms->exponents, terms->coefficients, size.width, size.count, x,
                         variables) == MAY_OK;
}

typedef struct {
    const may_gb_system_t *system;
    may_t variables;
    may_t *items;
} writing_t;

static bool write_some(size_t begin, size_t end, void *data)
{
    const writing_t *job = data;
    for (size_t i = begin; i < end; i++) {
        const may_gb_terms_t *terms = job->system->items + i;
        may_mark_t mark;
        may_mark(mark);
        const may_t leading = may_from_terms(may_list(0, NULL), 1, terms->exponents,
                                             terms->coefficients, terms->width);
        const may_t sum = may_from_terms(job->variables, terms->length, terms->exponents,
                                         terms->coefficients, terms->width);
        job->items[i] = may_keep(mark, may_scale_terms(may_number_div(MAY_ONE, leading), sum));
        if (job->items[i] == NULL) {
            return false;
        }
    }
    return true;
}

static may_t write_system(const may_gb_system_t *system, may_t variables)
{
    writing_t job = {system, variables, may_allocate(system->count + 1, sizeof *job.items)};
    const may_t list = job.items != NULL && may_parallel_ranges(system->count, may_threshold(8, 1),
                                                                write_some, &job)
                           ? may_list(system->count, job.items)
                           : NULL;
    may_free(job.items);
    return list;
}

static bool read_prime(uint32_t *prime)
{
    const may_t modulus = may_modulus();
    may_integer_view_t view;
    mpz_srcptr integer = may_view_integer(&view, modulus);
    *prime = (uint32_t)mpz_get_ui(integer);
    return modulus == MAY_ZERO ||
           (mpz_sizeinbase(integer, 2) <= MAY_GB_PRIME_BITS &&
            mpz_probab_prime_p(integer, 25) > 0) ||
           MAY_FAIL(MAY_ERROR_ARGUMENT,
                    "a Groebner basis needs a modulus that is a prime below 2^31");
}

/* The first `own` of the symbols are the variables, and the others names. */
static may_t run(may_gb_job_t *job, may_t polynomials, may_t symbols, size_t own, size_t eliminated)
{
    if (polynomials == NULL || symbols == NULL) {
        return NULL;
    }
    bool *opens = may_allocate(symbols->count + 1, sizeof *opens);
    may_gb_setting_t setting = {symbols->count, opens, 0};
    may_gb_system_t in = {NULL, 0};
    may_gb_system_t out = {NULL, 0};
    bool going =
        opens != NULL && read_prime(&setting.prime) && may_gb_system_init(&in, polynomials->count);
    for (size_t v = 0; going && v < symbols->count; v++) {
        opens[v] = v == own || v == eliminated || (eliminated == MAY_IDEAL_LEX && v < own);
    }
    size_t count = 0;
    for (size_t i = 0; going && i < polynomials->count; i++) {
        const may_t x = may_expand(polynomials->child[i]);
        going = x == MAY_ZERO || read_terms(in.items + count++, x, symbols);
    }
    in.count = count;
    const may_t list = going && job(&out, &in, setting) ? write_system(&out, symbols) : NULL;
    may_gb_system_clear(&in);
    may_gb_system_clear(&out);
    may_free(opens);
    return list;
}

may_t may_ideal_parametrise(may_t polynomials, may_t variables)
{
    return run(may_gb_parametrise, polynomials, variables, SIZE_MAX, 0);
}

/* ---- With names ---- */

static may_t in_names(may_naming_t *naming, may_t polynomials)
{
    may_builder_t list = may_builder_start(MAY_LIST);
    for (size_t i = 0; i < polynomials->count; i++) {
        may_builder_push(list, may_naming_polynomial(naming, polynomials->child[i]));
    }
    const may_t own = may_builder_finish(list);
    return may_join_lists(own, may_list_of(&naming->relations));
}

static may_t with_values(const may_naming_t *naming, may_t x)
{
    return may_replace_all(x, naming->names.count, naming->names.items, naming->values.items);
}

/* Appends what holds a variable to `kept`, with values for the names; or else, if its leading
 * coefficient is 0, that to `lost`. What is free of them and is not 0 is kept too. */
static bool sort_out(may_vector_t *kept, may_vector_t *lost, const may_naming_t *naming, may_t x,
                     size_t eliminated)
{
    may_t monomial = NULL;
    const may_t coefficient = may_ideal_leading(&monomial, x, naming->variables, eliminated);
    const may_t value = may_expand(with_values(naming, coefficient));
    bool zero = value == MAY_ZERO;
    if (!zero &&
        !(may_modulus() != MAY_ZERO ? value != NULL : may_query_decide_zero(&zero, value))) {
        return false;
    }
    return zero ? monomial == MAY_ONE || may_vector_push(lost, coefficient)
                : may_vector_push(kept, may_expand(with_values(naming, x)));
}

/* A coefficient that is known to be 0 only stays in the basis if all its multiples are, so this
 * ends: the ideal in the names grows each time. */
static may_t specialise(const may_naming_t *naming, may_t polynomials, size_t eliminated,
                        may_vector_t *provisos)
{
    const may_t variables = naming->variables;
    const may_t symbols = may_join_lists(variables, may_list_of(&naming->names));
    may_vector_t kept, lost;
    may_vector_init(&kept);
    may_vector_init(&lost);
    do {
        polynomials = run(may_gb_basis, may_join_lists(polynomials, may_list_of(&lost)), symbols,
                          variables->count, eliminated);
        kept.count = lost.count = 0;
        for (size_t i = 0; polynomials != NULL && i < polynomials->count; i++) {
            polynomials = sort_out(&kept, &lost, naming, polynomials->child[i], eliminated)
                              ? polynomials
                              : NULL;
        }
    } while (polynomials != NULL && lost.count > 0);
    const may_t basis = polynomials != NULL ? may_ideal_interreduce(may_list_of(&kept), variables,
                                                                    eliminated, provisos)
                                            : NULL;
    may_vector_clear(&kept);
    may_vector_clear(&lost);
    return basis;
}

may_t may_ideal_basis(may_t polynomials, may_t variables, size_t eliminated, may_vector_t *provisos)
{
    if (polynomials == NULL || variables == NULL) {
        return NULL;
    }
    may_naming_t naming;
    may_t basis = may_naming_init(&naming, variables) ? in_names(&naming, polynomials) : NULL;
    if (basis != NULL) {
        basis = naming.names.count > 0
                    ? specialise(&naming, basis, eliminated, provisos)
                    : run(may_gb_basis, basis, variables, variables->count, eliminated);
    }
    may_naming_clear(&naming);
    return basis;
}

/* With a new greatest variable y, the basis and y - x are a basis. Its reduced one has y less the
 * normal form. */
may_t may_ideal_reduce(may_t x, may_t basis, may_t variables, size_t eliminated)
{
    if (x == NULL || basis == NULL || basis->count == 0 || basis->child[0] == MAY_ONE) {
        return x == NULL || basis == NULL ? NULL : basis->count == 0 ? may_expand(x) : MAY_ZERO;
    }
    const may_t y = may_ideal_symbol("form", 0);
    const may_t symbols = may_join_lists(may_list(1, &y), variables);
    const may_t all = may_join_lists(basis, may_list(1, (const may_t[]){may_sub(y, x)}));
    if (symbols == NULL || all == NULL) {
        return NULL;
    }
    may_naming_t naming;
    may_t form = may_naming_init(&naming, symbols) ? in_names(&naming, all) : NULL;
    if (form != NULL && naming.names.count > 0) {
        form = may_ideal_divide(x, basis, variables, eliminated);
    } else if (form != NULL) {
        form = run(may_gb_interreduce, form, symbols, symbols->count,
                   eliminated == MAY_IDEAL_LEX ? eliminated : 1);
        form = form != NULL ? may_expand(may_sub(y, form->child[form->count - 1])) : NULL;
    }
    may_naming_clear(&naming);
    return form;
}

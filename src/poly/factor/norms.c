/* Factors in one variable over a number field. Where the method of algebraic.c does not suit, they
 * come by Trager's: a factor that occurs once in the norm has an irreducible gcd with the
 * polynomial. */
#include "poly/factor/methods.h"
#include "poly/factor/univariate.h"
#include "poly/gcd/gcd.h"
#include "poly/resultant/resultant.h"

enum {
    LIGHT_NORM = 1 << 14 /* its monomials times the squared degree of the field */
};

bool may_domain_norm(may_poly_t *out, const may_poly_t *a, const may_poly_domain_t *domain)
{
    const uint32_t theta = domain->variables - 1;
    may_poly_t minimal = may_domain_zero(domain), norm;
    const bool done = may_domain_check_power(a, (uint64_t)domain->degree, domain) &&
                      may_domain_set_dense(&minimal, domain->minimal, theta) &&
                      may_poly_put(out, &norm, may_poly_resultant(&norm, &minimal, a, theta, NULL));
    may_poly_drop(&minimal);
    return done;
}

bool may_factor_check_norm(const may_poly_t *a, may_factors_kind_t kind,
                           const may_poly_domain_t *domain)
{
    double size = (double)(domain->degree * domain->degree);
    for (uint32_t v = 0; kind == MAY_FACTORS_LIGHT && v < may_domain_unknowns(domain); v++) {
        size *= (double)(domain->degree * may_poly_degree_in(a, v) + 1);
    }
    return kind != MAY_FACTORS_LIGHT || size <= LIGHT_NORM ||
           MAY_FAIL(MAY_ERROR_LIMIT, "the polynomial is too large to factor");
}

typedef struct {
    may_factors_t *out;
    uint32_t variable;
    may_factors_kind_t kind;
    const may_poly_domain_t *domain;
    may_factors_t found; /* at a prime ideal, */
    may_poly_t product;  /* and their product */
} job_t;

/* ---- At a prime ideal ---- */

static bool take_factor(const fmpz_mat_t matrix, void *data)
{
    job_t *job = data;
    const may_poly_domain_t *domain = job->domain;
    may_poly_t factor;
    may_poly_init(&factor, domain->variables, (uint64_t)(matrix->r + matrix->c));
    const may_layout_t layout = factor.layout;
    uint64_t *monomial = may_allocate(layout.words, sizeof *monomial);
    bool going = monomial != NULL;
    for (slong k = 0; going && k < matrix->r * matrix->c; k++) {
        const slong row = k / matrix->c;
        const slong column = k % matrix->c;
        may_integer_view_t view;
        memset(monomial, 0, layout.words * sizeof *monomial);
        may_monomial_raise(layout, monomial, may_field_at(layout, job->variable + 1),
                           (uint64_t)row);
        may_monomial_raise(layout, monomial, may_field_at(layout, layout.variables),
                           (uint64_t)column);
        going = may_poly_push(&factor, monomial,
                              may_view_fmpz(&view, fmpz_mat_entry(matrix, row, column)));
    }
    may_free(monomial);
    going = going && may_poly_normalise(&factor) && may_domain_normalise(&factor, NULL, domain) &&
            may_domain_mul(&job->product, &job->product, &factor, domain);
    return may_poly_keep_if(&factor, going) && may_factors_add(&job->found, &factor, 1);
}

static bool split_at_ideal(job_t *job, bool *found, const may_poly_t *a)
{
    const may_poly_domain_t *domain = job->domain;
    fmpz_mat_t matrix;
    fmpz_mat_init(matrix, may_poly_degree_in(a, job->variable) + 1, domain->degree);
    for (size_t i = 0; i < a->length; i++) {
        may_integer_view_t view;
        fmpz_set_mpz(fmpz_mat_entry(matrix, (slong)may_poly_exponent(a, i, job->variable),
                                    (slong)may_poly_exponent(a, i, domain->variables - 1)),
                     may_poly_coefficient(&view, a, i));
    }
    bool going = may_domain_set_term(&job->product, 1, 0, 0) &&
                 may_dense_factor_over(found, matrix, domain->minimal, take_factor, job) &&
                 may_domain_normalise(&job->product, NULL, domain);
    *found = going && *found && may_poly_equal(&job->product, a);
    for (size_t i = 0; going && *found && i < job->found.count; i++) {
        going = may_factors_add_copy(job->out, &job->found.items[i].poly, 1);
    }
    may_factors_clear(&job->found);
    fmpz_mat_clear(matrix);
    return going;
}

/* ---- By norms ---- */

/* Puts variable + times * theta for the variable, by Horner's rule. */
static bool shift(may_poly_t *out, const may_poly_t *a, int64_t times, const job_t *job)
{
    const may_poly_domain_t *domain = job->domain;
    may_poly_t line = may_domain_zero(domain), part = line, sum = line;
    bool going = may_domain_set_term(&line, 1, job->variable, 1) &&
                 may_domain_set_term(&part, 1, domain->variables - 1, 1) &&
                 may_domain_add(&line, &line, &part, times, domain);
    for (int64_t k = may_poly_degree_in(a, job->variable); going && k >= 0; k--) {
        may_poly_drop(&part);
        going = may_poly_slice(&part, a, job->variable, (uint64_t)k) &&
                may_domain_mul(&sum, &sum, &line, domain) &&
                may_domain_add(&sum, &sum, &part, 1, domain);
    }
    may_poly_put(out, &sum, going);
    may_poly_drop_all(&line, &part, &sum, NULL);
    return going;
}

/* Factors that one shift does not tell apart get the next; in all but a few shifts their norms are
 * coprime. */
static bool split(job_t *job, const may_poly_t *a, int64_t times)
{
    const may_poly_domain_t *domain = job->domain;
    if (may_poly_degree_in(a, job->variable) == 1) {
        return may_factors_add_copy(job->out, a, 1);
    }
    bool found = false;
    if (!may_factor_check_norm(a, job->kind, domain) || !split_at_ideal(job, &found, a) || found) {
        return found && may_poll();
    }
    may_poly_domain_t rationals = *domain;
    rationals.degree = 0;
    may_poly_t shifted = may_domain_zero(domain), part = shifted;
    may_factors_t norms = {NULL, 0};
    bool going = shift(&shifted, a, times, job) && may_domain_norm(&part, &shifted, domain) &&
                 may_domain_factor(&norms, &part, job->kind, &rationals);
    for (size_t i = 0; going && i < norms.count; i++) {
        going = (norms.count == 1
                     ? may_domain_set(&part, a)
                     : may_domain_gcd(&part, NULL, &shifted, &norms.items[i].poly, domain) &&
                           shift(&part, &part, -times, job) &&
                           may_domain_normalise(&part, NULL, domain)) &&
                (norms.items[i].exponent == 1 ? may_factors_add_copy(job->out, &part, 1)
                                              : split(job, &part, times + 1));
    }
    may_factors_clear(&norms);
    may_poly_drop_all(&shifted, &part, NULL);
    return going;
}

bool may_factor_over_field(may_factors_t *out, const may_poly_t *a, uint32_t variable,
                           may_factors_kind_t kind, const may_poly_domain_t *domain)
{
    job_t job = {out, variable, kind, domain, {NULL, 0}, may_domain_zero(domain)};
    const bool done = split(&job, a, !may_domain_has_theta(a, domain));
    may_poly_drop(&job.product);
    return done;
}

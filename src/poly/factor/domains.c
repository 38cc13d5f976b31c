/* Factors over any domain: monomials, contents and repeated factors, and the choice of a method for
 * what they leave. */
#include <math.h>

#include "poly/factor/lifting.h"
#include "poly/factor/methods.h"
#include "poly/gcd/gcd.h"

enum {
    SHORT_LEADING = 8, /* terms, up to which a leading coefficient is given to every factor */
    MOST_STRETCH = 16  /* of the degree, by a grading that takes it away */
};

typedef struct {
    may_factors_t *out;
    may_factors_kind_t kind;
    const may_poly_domain_t *domain;
    const may_poly_t *unsuited; /* for power sums, or NULL */
    bool regraded;
} job_t;

static bool split(const job_t *job, const may_poly_t *a, uint64_t exponent, uint32_t first);

static bool add(const job_t *job, const may_poly_t *a, uint64_t exponent)
{
    may_poly_t factor = may_poly_borrow(a);
    if (may_domain_normalise(&factor, NULL, job->domain) && may_poly_own(&factor)) {
        return may_factors_add(job->out, &factor, exponent);
    }
    may_poly_drop(&factor);
    return false;
}

/* It clears the list, and takes its factors only if they were made. */
static bool add_all(const job_t *job, may_factors_t *factors, uint64_t exponent, bool made)
{
    bool going = true;
    for (size_t i = 0; going && made && i < factors->count; i++) {
        going = add(job, &factors->items[i].poly, exponent * factors->items[i].exponent);
    }
    may_factors_clear(factors);
    return going;
}

static bool try_power_sums(const job_t *job, bool *found, const may_poly_t *a, uint64_t exponent)
{
    const may_poly_domain_t *domain = job->domain;
    may_factors_t factors = {NULL, 0};
    *found = false;
    if (job->kind == MAY_FACTORS_SQUAREFREE || domain->modulus != NULL || domain->degree > 0 ||
        (job->unsuited != NULL && may_poly_equal(a, job->unsuited))) {
        return true;
    }
    const bool done = may_factor_by_power_sums(&factors, found, a);
    return add_all(job, &factors, exponent, done && *found) && done;
}

/* ---- Squarefree polynomials ---- */

/* What a variable would be as the main one. */
typedef struct {
    uint32_t variable;
    uint64_t degree;
    size_t leading; /* the terms of that degree */
    bool separable; /* the derivative is not 0 */
} main_t;

static main_t survey(const may_poly_t *a, uint32_t variable, const may_poly_domain_t *domain)
{
    const uint64_t prime = domain->modulus != NULL && mpz_size(domain->modulus) == 1
                               ? mpz_get_ui(domain->modulus)
                               : UINT64_MAX;
    const may_field_t field = may_field_at(a->layout, variable + 1);
    main_t main = {variable, 0, 0, false};
    for (size_t i = 0; i < a->length; i++) {
        const uint64_t exponent = may_field_get(field, may_poly_term(a, i));
        main.leading = (exponent > main.degree ? 0 : main.leading) + (exponent >= main.degree);
        main.degree = MAY_MAX(main.degree, exponent);
        main.separable = main.separable || (exponent > 0 && exponent % prime != 0);
    }
    return main;
}

/* One of degree 1, or else the cheapest. It is not separable only if none is. */
static main_t choose_main(const may_poly_t *a, const may_poly_domain_t *domain)
{
    main_t best = {.separable = false};
    for (uint32_t v = 0; v < may_domain_unknowns(domain) && best.degree != 1; v++) {
        const main_t own = survey(a, v, domain);
        if (own.separable && (!best.separable || own.degree == 1 ||
                              own.degree * own.leading < best.degree * best.leading)) {
            best = own;
        }
    }
    return best;
}

/* Puts the weight, less the lowest one, for the exponent of the pivot. */
static bool regrade(may_poly_t *out, const may_poly_t *a, const uint64_t *weights, uint32_t pivot)
{
    may_graded_t graded;
    may_poly_t next = {.length = 0};
    uint64_t *exponents = NULL;
    const uint32_t variables = a->layout.variables;
    bool going = may_graded_init(&graded, a) && may_graded_weigh(&graded, weights);
    if (going) {
        may_poly_init(&next, variables, may_poly_degree(a) + graded.length);
        going =
            (exponents = may_allocate(variables + next.layout.words, sizeof *exponents)) != NULL;
    }
    for (size_t i = 0; going && i < a->length; i++) {
        may_integer_view_t view;
        may_layout_unpack(a->layout, exponents, may_poly_term(a, i));
        exponents[pivot] = graded.length - 1 - graded.levels[i];
        may_layout_pack(next.layout, exponents + variables, exponents);
        going = may_poly_push(&next, exponents + variables, may_poly_coefficient(&view, a, i));
    }
    going = may_poly_put(out, &next, going && may_poly_normalise(&next));
    may_poly_clear(&next);
    may_free(exponents);
    may_graded_clear(&graded);
    return going;
}

/* If the pivot's weight is 1 or -1, regrading is a change of variables that can be undone. It makes
 * the summit the leading coefficient. */
static bool split_regraded(const job_t *job, const may_poly_t *a, uint64_t exponent,
                           uint64_t *weights, uint32_t pivot)
{
    may_factors_t factors = {NULL, 0};
    const job_t inner = {&factors, job->kind, job->domain, NULL, true};
    may_poly_t changed = may_domain_zero(job->domain);
    bool going = regrade(&changed, a, weights, pivot) &&
                 may_domain_normalise(&changed, NULL, job->domain) && split(&inner, &changed, 1, 0);
    may_poly_drop(&changed);
    for (uint32_t v = 0; v < job->domain->variables; v++) {
        weights[v] *= v == pivot ? 1 : -weights[pivot];
    }
    for (size_t i = 0; going && i < factors.count; i++) {
        going = regrade(&factors.items[i].poly, &factors.items[i].poly, weights, pivot);
    }
    return add_all(job, &factors, exponent, going) && going;
}

/* Under a grading, the Newton polytope may show that the polynomial is irreducible; or a long
 * leading coefficient may be avoided. */
static bool try_grading(const job_t *job, bool *found, const may_poly_t *a, uint64_t exponent,
                        main_t main)
{
    const may_poly_domain_t *domain = job->domain;
    uint64_t *weights = may_allocate(domain->variables, sizeof *weights);
    bool *chosen = may_allocate_zeroed(domain->variables, sizeof *chosen);
    for (uint32_t v = 0; chosen != NULL && v < may_domain_unknowns(domain); v++) {
        chosen[v] = true;
    }
    may_parts_t parts = {.parts = NULL};
    may_graded_t graded = {.poly = NULL};
    bool graded_found = false;
    bool possible = true;
    bool going = weights != NULL && (domain->degree == 0 || may_parts_init(&parts, a, chosen)) &&
                 may_graded_init(&graded, domain->degree > 0 ? &parts.monomials : a) &&
                 may_find_grading(weights, &graded_found, &graded, 1, MAY_SHORT_LEVELS) &&
                 (!graded_found || may_factor_by_polygons(&possible, &graded));
    uint32_t pivot = 0;
    while (going && graded_found && pivot < domain->variables &&
           may_magnitude((int64_t)weights[pivot]) != 1) {
        pivot++;
    }
    const bool regrading = graded_found && pivot < domain->variables &&
                           main.leading > may_threshold(SHORT_LEADING, 2) &&
                           graded.length <= MOST_STRETCH * main.degree &&
                           job->kind == MAY_FACTORS_COMPLETE;
    may_graded_clear(&graded);
    may_parts_clear(&parts);
    *found = !possible || regrading;
    going = going && (!*found || (possible ? split_regraded(job, a, exponent, weights, pivot)
                                           : add(job, a, exponent)));
    may_free(weights);
    may_free(chosen);
    return going;
}

/* It is primitive in each of its variables, and coprime to its derivative in the given one. */
static bool split_separable(const job_t *job, const may_poly_t *a, uint64_t exponent,
                            uint32_t variable)
{
    const may_poly_domain_t *domain = job->domain;
    if (may_domain_is_constant(a, domain)) {
        return true;
    }
    const main_t main = survey(a, variable, domain);
    if (job->kind == MAY_FACTORS_SQUAREFREE || main.degree == 1) {
        return add(job, a, exponent);
    }
    const bool univariate = may_domain_only_variable(a, domain) == variable;
    bool found = false;
    if (!try_power_sums(job, &found, a, exponent) ||
        (!found && !univariate && !job->regraded && !try_grading(job, &found, a, exponent, main))) {
        return false;
    }
    may_factors_t factors = {NULL, 0};
    const bool done = found || (univariate ? may_factor_over_field : may_factor_by_planes)(
                                   &factors, a, variable, job->kind, domain);
    return add_all(job, &factors, exponent, done) && done;
}

/* ---- Repeated factors ---- */

/* With a' / a = u / w in lowest terms, the factors that occur k times are those of gcd(w, u - k w')
 * (Wang and Trager 1979). That holds unless two multiplicities differ by the characteristic. */
static bool split_by_residues(const job_t *job, may_poly_t parts[2], uint64_t exponent,
                              uint32_t variable)
{
    const may_poly_domain_t *domain = job->domain;
    may_poly_t slope = may_domain_zero(domain), factor = slope;
    may_poly_t *left = parts;
    bool going = may_domain_derivative(&slope, left, variable, domain);
    for (uint64_t k = 1; going && !may_domain_is_constant(left, domain); k++) {
        going =
            may_domain_add(parts + 1, parts + 1, &slope, -1, domain) &&
            may_domain_common_factor(&factor, NULL, left, parts[1].length > 0 ? parts + 1 : left,
                                     domain) &&
            (may_poly_is_one(&factor) || (may_domain_cofactor(left, left, &factor, domain) &&
                                          split_separable(job, &factor, k * exponent, variable)));
    }
    may_poly_drop_all(&slope, &factor, NULL);
    return going;
}

/* Musser's algorithm. It leaves in `repeated` the factors of which a's derivative has as high a
 * power as a. */
static bool split_by_steps(const job_t *job, may_poly_t *distinct, may_poly_t *repeated,
                           uint64_t exponent, uint32_t variable)
{
    const may_poly_domain_t *domain = job->domain;
    may_poly_t later = may_domain_zero(domain);
    may_poly_t rests[] = {later, later};
    bool going = true;
    for (uint64_t k = 1; going && !may_domain_is_constant(distinct, domain); k++) {
        going = may_domain_gcd(&later, rests, distinct, repeated, domain) &&
                may_domain_normalise(rests, NULL, domain) &&
                split_separable(job, rests, k * exponent, variable);
        may_poly_put(distinct, &later, going);
        may_poly_put(repeated, rests + 1, going);
    }
    may_poly_drop_all(&later, rests, rests + 1, NULL);
    return going && may_domain_normalise(repeated, NULL, domain) &&
           split(job, repeated, exponent, domain->variables);
}

/* All exponents are multiples of the prime, and each coefficient is its own root. */
static bool split_power(const job_t *job, const may_poly_t *a, uint64_t exponent)
{
    const may_poly_domain_t *domain = job->domain;
    const uint64_t prime = mpz_get_ui(domain->modulus);
    uint64_t *strides = may_allocate(domain->variables, sizeof *strides);
    for (uint32_t v = 0; strides != NULL && v < domain->variables; v++) {
        strides[v] = prime;
    }
    may_graded_t graded;
    may_poly_t root = may_domain_zero(domain);
    const bool done = may_graded_init(&graded, a) && strides != NULL &&
                      may_graded_deflate(&root, &graded, strides) &&
                      split(job, &root, exponent * prime, domain->variables);
    may_graded_clear(&graded);
    may_poly_drop(&root);
    may_free(strides);
    return done;
}

/* It is primitive in each of its variables. */
static bool split_repeats(const job_t *job, const may_poly_t *a, uint64_t exponent)
{
    const may_poly_domain_t *domain = job->domain;
    const main_t main = choose_main(a, domain);
    if (!main.separable || main.degree == 1) {
        return main.separable ? add(job, a, exponent) : split_power(job, a, exponent);
    }
    may_poly_t repeated = may_domain_zero(domain);
    may_poly_t parts[] = {repeated, repeated};
    bool going = may_domain_derivative(parts + 1, a, main.variable, domain) &&
                 may_domain_common_factor(&repeated, parts, a, parts + 1, domain);
    if (going && may_poly_is_one(&repeated)) {
        going = split_separable(job, a, exponent, main.variable);
    } else if (going) {
        going = domain->modulus != NULL && mpz_cmp_ui(domain->modulus, main.degree) <= 0
                    ? split_by_steps(job, parts, &repeated, exponent, main.variable)
                    : split_by_residues(job, parts, exponent, main.variable);
    }
    may_poly_drop_all(&repeated, parts, parts + 1, NULL);
    return going;
}

/* ---- Contents ---- */

/* For a normalised polynomial without a monomial divisor, and without a content in the variables
 * before the first. */
static bool split(const job_t *job, const may_poly_t *a, uint64_t exponent, uint32_t first)
{
    const may_poly_domain_t *domain = job->domain;
    if (may_domain_is_constant(a, domain)) {
        return true;
    }
    may_factors_t factors = {NULL, 0};
    bool found = false;
    bool going = domain->degree > 0 ||
                 may_factor_on_line(&factors, &found, a, job->kind != MAY_FACTORS_SQUAREFREE,
                                    domain->modulus);
    going = add_all(job, &factors, exponent, going && found) && going;
    may_poly_t content = may_domain_zero(domain), rest = content;
    for (uint32_t v = first; going && !found && v < may_domain_unknowns(domain); v++) {
        const main_t own = survey(a, v, domain);
        if (own.degree == 0 || own.leading == 1) {
            continue;
        }
        may_poly_drop(&content);
        going = may_domain_content(&content, a, v, domain);
        found = going && !may_poly_is_one(&content);
        going = going && (!found || (may_domain_cofactor(&rest, a, &content, domain) &&
                                     split(job, &content, exponent, v + 1) &&
                                     split(job, &rest, exponent, v + 1)));
    }
    may_poly_drop_all(&content, &rest, NULL);
    return going && (found || split_repeats(job, a, exponent));
}

/* ---- The whole ---- */

/* Its norm is a power, so a polynomial over Q is factored there first. */
static bool split_rational(const job_t *job, const may_poly_t *a)
{
    may_poly_domain_t rationals = *job->domain;
    rationals.degree = 0;
    may_factors_t factors = {NULL, 0};
    bool going = may_domain_factor(&factors, a, job->kind, &rationals);
    for (size_t i = 0; going && i < factors.count; i++) {
        const struct may_factor *factor = factors.items + i;
        going = split_separable(job, &factor->poly, factor->exponent,
                                choose_main(&factor->poly, job->domain).variable);
    }
    may_factors_clear(&factors);
    return going;
}

static bool join_equal_powers(may_factors_t *factors, const may_poly_domain_t *domain)
{
    bool going = true;
    for (size_t i = factors->count; going && i-- > 0;) {
        struct may_factor *own = factors->items + i;
        struct may_factor *first = factors->items;
        while (first->exponent != own->exponent) {
            first++;
        }
        if (first != own) {
            going = may_domain_mul(&first->poly, &first->poly, &own->poly, domain) &&
                    may_domain_normalise(&first->poly, NULL, domain);
            may_poly_clear(&own->poly);
            *own = factors->items[--factors->count];
        }
    }
    return going;
}

/* Checks the degrees, and adds the variables that divide. */
static bool take_monomial(const job_t *job, may_poly_t *a)
{
    const may_poly_domain_t *domain = job->domain;
    uint64_t *lowest = may_allocate(2 * (size_t)domain->variables, sizeof *lowest);
    if (lowest == NULL) {
        return false;
    }
    uint64_t *spans = lowest + domain->variables;
    may_poly_t variable = may_domain_zero(domain);
    bool going = may_poly_ranges(lowest, spans, a);
    for (uint32_t v = 0; going && v < may_domain_unknowns(domain); v++) {
        spans[v] -= lowest[v];
        going = lowest[v] == 0 ||
                (may_domain_set_term(&variable, 1, v, 1) && add(job, &variable, lowest[v]));
    }
    long most = may_factors_degree(job->kind);
    if (domain->degree > 0) {
        most = may_factors_degree(MAY_FACTORS_COMPLETE) /
               (job->kind == MAY_FACTORS_SQUAREFREE ? 1 : domain->degree);
    }
    going = going && may_domain_check_degrees(spans, (uint64_t)most, domain) &&
            may_domain_strip(a, domain);
    may_poly_drop(&variable);
    may_free(lowest);
    return going;
}

bool may_domain_factor(may_factors_t *out, const may_poly_t *a, may_factors_kind_t kind,
                       const may_poly_domain_t *domain)
{
    if (may_domain_is_constant(a, domain)) {
        return true;
    }
    may_use_caches();
    may_poly_domain_t own = *domain;
    own.degree = domain->degree > 1 ? domain->degree : 0;
    job_t job = {out, kind, &own, NULL, false};
    may_poly_t rest = may_poly_borrow(a);
    bool found = false;
    bool going = (kind == MAY_FACTORS_COMPLETE || take_monomial(&job, &rest)) &&
                 (rest.length == 1 || try_power_sums(&job, &found, &rest, 1)) &&
                 (found || kind != MAY_FACTORS_COMPLETE || take_monomial(&job, &rest));
    job.unsuited = &rest;
    if (going && !found) {
        going =
            own.degree > 0 && kind != MAY_FACTORS_SQUAREFREE && !may_domain_has_theta(&rest, &own)
                ? split_rational(&job, &rest)
                : split(&job, &rest, 1, 0);
    }
    may_poly_drop(&rest);
    return going && (domain->degree == 0 || kind != MAY_FACTORS_SQUAREFREE ||
                     join_equal_powers(out, domain));
}

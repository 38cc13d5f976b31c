/* Petkovsek's algorithm (1992). A hypergeometric solution of a recurrence has the ratio
 * z A(n) C(n + 1) / (B(n) C(n)), where A divides the first coefficient and B, once shifted, the
 * last, and C is a polynomial solution of another recurrence.
 *
 * Far out that ratio is z n^d (1 + s / n). The leading terms of the recurrence allow few z and s
 * for each d. Those give the degree of C, and most pairs A, B fail as that is no natural number. */
#include "calculus/sum/recurrence.h"
#include "linalg/matrix.h"
#include "spectral/spectral.h"

enum {
    MOST_DIVISORS = 256,
    MOST_TRIES = 64,    /* of pairs whose C is looked for */
    HIGHEST_DEGREE = 64 /* of C */
};

/* The terms of a list of polynomials that weigh most, if the j-th has its degree less j * lighter:
 * the list of their coefficients, with 0 for the others. */
static may_t heaviest(may_t polynomials, may_t n, int64_t lighter)
{
    may_t most = NULL;
    for (size_t j = 0; j < may_nops(polynomials); j++) {
        if (polynomials->child[j] != MAY_ZERO) {
            const may_t weight =
                may_sub(may_degree(polynomials->child[j], n), MAY_SMALL((int64_t)j * lighter));
            most = most != NULL ? may_max(most, weight) : weight;
        }
    }
    may_t list = most != NULL ? may_list(0, NULL) : NULL;
    for (size_t j = 0; list != NULL && j < polynomials->count; j++) {
        const may_t degree = may_add(most, MAY_SMALL((int64_t)j * lighter));
        list = may_list_with(list, may_coeff(polynomials->child[j], n, degree));
    }
    return list;
}

/* ---- Polynomial solutions ---- */

/* The coefficients of the differences, where c has those of the shifts. */
static may_t of_differences(may_t c, may_t z)
{
    const may_t whole = may_expand(may_query_polynomial_of(c, may_add(z, MAY_ONE)));
    may_t list = may_list(0, NULL);
    for (size_t j = 0; j < c->count; j++) {
        list = may_list_with(list, may_normal(may_coeff(whole, z, MAY_SMALL(j))));
    }
    return list;
}

/* The list of the s for which the leading terms cancel in the image of n^s. */
static may_t exponents_of(may_t c, may_t n)
{
    const may_t leading = c != NULL ? heaviest(of_differences(c, may_matrix_symbol()), n, 1) : NULL;
    may_t indicial = leading != NULL ? MAY_ZERO : NULL;
    for (size_t j = 0; indicial != NULL && j < leading->count; j++) {
        const may_t falling = may_rising(may_sub(n, MAY_SMALL((int64_t)j - 1)), (int64_t)j);
        indicial = may_add(indicial, may_mul(leading->child[j], falling));
    }
    return may_solve(indicial, n);
}

/* A basis of those up to a degree. */
static may_t polynomial_solutions(may_t c, may_t n, int64_t degree)
{
    may_t images = may_list(0, NULL);
    may_t tallest = MAY_ZERO;
    for (int64_t d = 0; d <= degree; d++) {
        const may_t image = may_expand(may_sum_applied(c, may_pow_si(n, d), n));
        tallest = image != MAY_ZERO ? may_max(tallest, may_degree(image, n)) : tallest;
        images = may_list_with(images, image);
    }
    if (images == NULL || tallest == NULL) {
        return NULL;
    }
    may_t rows = may_list(0, NULL);
    for (int64_t i = 0; i <= may_small_value(tallest); i++) {
        may_t row = may_list(0, NULL);
        for (size_t d = 0; d < images->count; d++) {
            row = may_list_with(row, may_coeff(images->child[d], n, MAY_SMALL(i)));
        }
        rows = may_list_with(rows, row);
    }
    const may_t vectors = rows != NULL ? may_matrix_null_vectors(rows, NULL) : NULL;
    may_t basis = vectors != NULL ? may_list(0, NULL) : NULL;
    for (size_t i = 0; basis != NULL && i < vectors->count; i++) {
        basis = may_list_with(basis, may_query_polynomial_of(vectors->child[i], n));
    }
    return basis;
}

/* ---- The search ---- */

typedef struct {
    may_t c; /* polynomials */
    may_t n;
    may_t divisors[2]; /* for A and for B, each as [itself, its degree, its second coefficient] */
    may_t found;
    may_t casoratian; /* a row for each of those, over its term */
    int tries;
} search_t;

static bool is_complete(const search_t *search)
{
    return search->found->count + 1 == search->c->count;
}

/* It is kept if it is no combination of the earlier ones. */
static bool add_solution(search_t *search, may_t ratio, may_t polynomial)
{
    const may_t n = search->n;
    may_t row = may_list(0, NULL);
    may_t growth = MAY_ONE;
    for (int64_t i = 0; i + 1 < (int64_t)search->c->count; i++) {
        row = may_list_with(row, may_mul(growth, may_sum_shifted(polynomial, n, MAY_SMALL(i))));
        growth = may_mul(growth, may_sum_shifted(ratio, n, MAY_SMALL(i)));
    }
    const may_t rows = may_list_with(search->casoratian, row);
    const may_t relations =
        rows != NULL ? may_matrix_null_vectors(may_transpose(rows), NULL) : NULL;
    if (relations != NULL && relations->count == 0) {
        search->casoratian = rows;
        search->found =
            may_list_with(search->found, may_list(2, (const may_t[]){ratio, polynomial}));
    }
    return relations != NULL && search->found != NULL;
}

/* The roots but 0 that need no more than a square root. */
static may_t plain_roots(may_t polynomial, may_t z)
{
    const may_t factors =
        may_occurs(z, polynomial) ? may_spectral_factors(polynomial, z) : may_list(0, NULL);
    may_t roots = factors != NULL ? may_list(0, NULL) : NULL;
    for (size_t i = 0; roots != NULL && i < factors->count; i++) {
        const may_t factor = factors->child[i]->child[0];
        if (factor != z && may_query_form_in(factor, z).degree <= 2) {
            roots = may_join_lists(roots, may_spectral_roots(factor, z));
        }
    }
    return roots;
}

/* The polynomial coefficients for y(n) over a term with the ratio a / b. */
static may_t over_term(const search_t *search, may_t a, may_t b)
{
    may_t c = may_list(0, NULL);
    for (size_t i = 0; i < search->c->count; i++) {
        may_t product = search->c->child[i];
        for (size_t j = 0; j + 1 < search->c->count; j++) {
            product = may_mul(product, may_sum_shifted(j < i ? a : b, search->n, MAY_SMALL(j)));
        }
        c = may_list_with(c, may_expand(product));
    }
    return c;
}

static bool try_pair(search_t *search, may_t a, may_t b, int64_t degree)
{
    const may_t c = over_term(search, a, b);
    const may_t basis = c != NULL ? polynomial_solutions(c, search->n, degree) : NULL;
    bool going = basis != NULL;
    for (size_t j = 0; going && j < basis->count && !is_complete(search); j++) {
        going = add_solution(search, may_div(a, b), basis->child[j]);
    }
    return going;
}

static bool try_pairs(search_t *search, int64_t d, may_t z, may_t exponents)
{
    const size_t count = search->divisors[0]->count;
    bool going = exponents != NULL;
    for (size_t i = 0; going && i < count * search->divisors[1]->count && !is_complete(search);
         i++) {
        const may_t *a = search->divisors[0]->child[i % count]->child;
        const may_t *b = search->divisors[1]->child[i / count]->child;
        int64_t highest = -1;
        for (size_t j = 0; may_sub(a[1], b[1]) == MAY_SMALL(d) && j < exponents->count; j++) {
            int64_t degree = -1;
            may_sum_is_short_integer(&degree,
                                     may_normal(may_add(exponents->child[j], may_sub(b[2], a[2]))),
                                     HIGHEST_DEGREE);
            highest = MAY_MAX(highest, degree);
        }
        if (highest >= 0 &&
            !may_query_depends(may_gcd(may_numer(a[0]), may_numer(b[0])), search->n)) {
            going =
                search->tries++ < MOST_TRIES && try_pair(search, may_mul(z, a[0]), b[0], highest);
        }
    }
    return going;
}

static bool try_growth(search_t *search, int64_t d)
{
    const may_t n = search->n;
    const may_t z = may_matrix_symbol();
    const may_t c = over_term(search, may_pow_si(n, MAY_MAX(d, 0)), may_pow_si(n, MAY_MAX(-d, 0)));
    const may_t leading = may_expand(may_query_polynomial_of(heaviest(c, n, 0), z));
    const may_t roots = leading != NULL ? plain_roots(leading, z) : NULL;
    bool going = roots != NULL;
    for (size_t i = 0; going && i < roots->count && !is_complete(search); i++) {
        const may_t root = roots->child[i];
        going = try_pairs(search, d, root, exponents_of(may_sum_weighed(c, root, n), n));
    }
    return going;
}

static may_t described(may_t monic, void *n)
{
    const may_t degree = may_degree(monic, *(const may_t *)n);
    const may_t second = may_coeff(monic, *(const may_t *)n, may_sub(degree, MAY_ONE));
    return may_list(3, (const may_t[]){monic, degree, second});
}

static may_t monic_divisors(may_t polynomial, may_t n)
{
    const may_t factored = may_factor(polynomial);
    may_t list = factored != NULL ? may_as_list(MAY_ONE) : NULL;
    for (may_factor_t p = {.of = factored}; list != NULL && may_query_next_factor(&p);) {
        may_t multiples = list;
        for (int64_t i = 0; may_occurs(n, p.base) && i < may_small_value(p.exponent); i++) {
            multiples = may_matrix_mul(may_sum_monic_in(p.base, n), multiples);
            list = may_nops(list) <= MOST_DIVISORS / 2 ? may_join_lists(list, multiples) : NULL;
        }
    }
    return may_map(list, described, &n);
}

may_t may_sum_hypergeometric_solutions(may_t c, may_t n)
{
    may_t common = MAY_ONE;
    for (size_t i = 0; i < c->count; i++) {
        common = may_lcm(common, may_denom(c->child[i]));
    }
    const may_t none = may_list(0, NULL);
    search_t search = {may_normal(may_matrix_mul(common, c)), n, .found = none, .casoratian = none};
    const int64_t order = (int64_t)c->count - 1;
    const may_t ends[] = {may_op(search.c, 0), may_sum_shifted(may_op(search.c, (size_t)order), n,
                                                               MAY_SMALL(1 - order))};
    int64_t degrees[2] = {0, 0};
    bool going = none != NULL;
    for (size_t side = 0; going && side < 2; side++) {
        going =
            may_sum_is_short_integer(degrees + side, may_degree(ends[side], n), HIGHEST_DEGREE) &&
            (search.divisors[side] = monic_divisors(ends[side], n)) != NULL;
    }
    for (int64_t d = -degrees[1]; going && d <= degrees[0] && !is_complete(&search); d++) {
        going = try_growth(&search, d);
    }
    return going ? search.found : may_tried(NULL);
}
